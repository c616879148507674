package dev.kernelfit.parsers.inventory.saved;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Describes a value {@code T} as a JSON object, which is read into a builder {@code B}. What is
 * empty is left out, and a field that is left out keeps what the builder starts with.
 */
final class Fields<T, B> {
  private record Field<T, B, V>(
      Codec<V> codec, Function<T, V> getter, BiFunction<B, V, B> setter, Predicate<T> isEmpty) {
    void write(JsonWriter json, String name, T value) throws IOException {
      if (!isEmpty.test(value)) {
        codec.write(json.name(name), getter.apply(value));
      }
    }

    B read(JsonReader json, B builder) throws IOException {
      return setter.apply(builder, codec.read(json));
    }
  }

  private final Supplier<B> start;
  private final Function<B, T> build;
  private final Map<String, Field<T, B, ?>> fields = new LinkedHashMap<>();

  private Fields(Supplier<B> start, Function<B, T> build) {
    this.start = start;
    this.build = build;
  }

  static <T, B> Fields<T, B> of(Supplier<B> start, Function<B, T> build) {
    return new Fields<>(start, build);
  }

  <V> Fields<T, B> one(String name, Codec<V> codec, Function<T, V> get, BiFunction<B, V, B> set) {
    return add(name, new Field<>(codec, get, set, value -> false));
  }

  <V> Fields<T, B> optional(
      String name, Codec<V> codec, Function<T, Optional<V>> get, BiFunction<B, V, B> set) {
    return add(
        name,
        new Field<>(codec, it -> get.apply(it).orElseThrow(), set, it -> get.apply(it).isEmpty()));
  }

  <V> Fields<T, B> list(
      String name, Codec<V> codec, Function<T, List<V>> get, BiFunction<B, List<V>, B> set) {
    return add(name, new Field<>(codec.inList(), get, set, it -> get.apply(it).isEmpty()));
  }

  <K, V> Fields<T, B> map(
      String name,
      Codec<Map<K, V>> codec,
      Function<T, Map<K, V>> get,
      BiFunction<B, Map<K, V>, B> set) {
    return add(name, new Field<>(codec, get, set, it -> get.apply(it).isEmpty()));
  }

  Codec<T> codec() {
    return new Codec<>(this::write, this::read);
  }

  private Fields<T, B> add(String name, Field<T, B, ?> field) {
    fields.put(name, field);
    return this;
  }

  private void write(JsonWriter json, T value) throws IOException {
    json.beginObject();
    for (Map.Entry<String, Field<T, B, ?>> field : fields.entrySet()) {
      field.getValue().write(json, field.getKey(), value);
    }
    json.endObject();
  }

  private T read(JsonReader json) throws IOException {
    B builder = start.get();
    json.beginObject();
    while (json.hasNext()) {
      builder = Codec.known(fields, json.nextName()).read(json, builder);
    }
    json.endObject();
    return build.apply(builder);
  }
}
