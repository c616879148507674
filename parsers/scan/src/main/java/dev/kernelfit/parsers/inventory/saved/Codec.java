package dev.kernelfit.parsers.inventory.saved;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.parsers.files.IoErrors;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;

/** Writes one kind of value as JSON, and reads it back. */
record Codec<T>(Writer<T> writer, Reader<T> reader) {
  @FunctionalInterface
  interface Writer<T> {
    void write(JsonWriter json, T value) throws IOException;
  }

  @FunctionalInterface
  interface Reader<T> {
    T read(JsonReader json) throws IOException;
  }

  static final Codec<String> TEXT = new Codec<>(JsonWriter::value, JsonReader::nextString);
  static final Codec<Integer> INT = new Codec<>(JsonWriter::value, JsonReader::nextInt);
  static final Codec<Long> LONG = new Codec<>(JsonWriter::value, JsonReader::nextLong);
  static final Codec<Boolean> BOOLEAN = new Codec<>(JsonWriter::value, JsonReader::nextBoolean);

  /** For a value whose {@code toString} gives what {@code parse} takes. */
  static <T> Codec<T> spelled(Function<String, T> parse) {
    return new Codec<>(
        (json, value) -> json.value(String.valueOf(value)), json -> parse.apply(json.nextString()));
  }

  /** For constants, which are spelled as in the command's JSON: "bad-input". */
  static <E extends Enum<E>> Codec<E> oneOf(E[] constants) {
    Map<String, E> byId = new HashMap<>();
    for (E constant : constants) {
      byId.put(Words.id(constant), constant);
    }
    return new Codec<>(
        (json, value) -> json.value(Words.id(value)), json -> known(byId, json.nextString()));
  }

  /** For a value that holds others of its own kind. */
  static <T> Codec<T> later(Supplier<Codec<T>> codec) {
    return new Codec<>(
        (json, value) -> codec.get().write(json, value), json -> codec.get().read(json));
  }

  /** To pass over what a later release added might change a verdict, so it is refused. */
  static <T> T known(Map<String, T> values, String name) {
    T value = values.get(name);
    if (value == null) {
      throw new InvalidInputException("'" + name + "' is unknown");
    }
    return value;
  }

  void write(JsonWriter json, T value) throws IOException {
    writer.write(json, value);
  }

  T read(JsonReader json) throws IOException {
    return reader.read(json);
  }

  Codec<Map<String, T>> byName() {
    return inMap(it -> it, it -> it);
  }

  Codec<List<T>> inList() {
    return new Codec<>(
        (json, values) -> {
          json.beginArray();
          for (T value : values) {
            IoErrors.stopIfInterrupted();
            write(json, value);
          }
          json.endArray();
        },
        json -> {
          List<T> values = new ArrayList<>();
          json.beginArray();
          while (json.hasNext()) {
            IoErrors.stopIfInterrupted();
            values.add(read(json));
          }
          json.endArray();
          return values;
        });
  }

  <K> Codec<Map<K, T>> inMap(Function<String, K> key, Function<K, String> spell) {
    return new Codec<>(
        (json, values) -> {
          json.beginObject();
          for (Map.Entry<K, T> entry : values.entrySet()) {
            write(json.name(spell.apply(entry.getKey())), entry.getValue());
          }
          json.endObject();
        },
        json -> {
          Map<K, T> values = new LinkedHashMap<>();
          json.beginObject();
          while (json.hasNext()) {
            values.put(key.apply(json.nextName()), read(json));
          }
          json.endObject();
          return values;
        });
  }

  /** For a map whose keys are no texts: each value is followed by a run of keys that share it. */
  <K> Codec<Map<K, T>> sharedBy(Codec<K> key) {
    return new Codec<>(
        (json, values) -> {
          json.beginArray();
          List<Map.Entry<K, T>> entries = List.copyOf(values.entrySet());
          for (int at = 0; at < entries.size(); ) {
            T value = entries.get(at).getValue();
            write(json, value);
            json.beginArray();
            while (at < entries.size() && entries.get(at).getValue().equals(value)) {
              key.write(json, entries.get(at++).getKey());
            }
            json.endArray();
          }
          json.endArray();
        },
        json -> {
          Map<K, T> values = new LinkedHashMap<>();
          json.beginArray();
          while (json.hasNext()) {
            T value = read(json);
            key.inList().read(json).forEach(it -> values.put(it, value));
          }
          json.endArray();
          return values;
        });
  }
}
