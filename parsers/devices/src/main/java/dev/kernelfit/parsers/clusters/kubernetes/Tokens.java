package dev.kernelfit.parsers.clusters.kubernetes;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import dev.kernelfit.parsers.clusters.kubernetes.Kubernetes.Damage;
import java.io.EOFException;
import java.io.IOException;
import java.io.LineNumberReader;
import java.io.Reader;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.parser.Parser;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/** Feeds the tokens of JSON or YAML documents to {@link ObjectTrees}, one at a time. */
final class Tokens {
  private static final Pattern GSON_LINE = Pattern.compile("at line (\\d{1,9})");

  private Tokens() {}

  static Optional<Damage> readJson(Reader text, ObjectTrees trees) throws IOException {
    JsonReader json = new JsonReader(text);
    json.setStrictness(Strictness.LENIENT); // jq prints one document after another
    try {
      for (JsonToken token = json.peek(); token != JsonToken.END_DOCUMENT; token = json.peek()) {
        feed(token, json, trees);
        if (trees.problem().isPresent()) {
          return trees.problem().map(problem -> new Damage(lineOf(json), problem));
        }
      }
      return Optional.empty();
    } catch (MalformedJsonException | EOFException e) {
      return Optional.of(new Damage(lineOf(json), damaged("JSON")));
    }
  }

  private static void feed(JsonToken token, JsonReader json, ObjectTrees trees) throws IOException {
    switch (token) {
      case BEGIN_OBJECT -> {
        json.beginObject();
        trees.open(true);
      }
      case BEGIN_ARRAY -> {
        json.beginArray();
        trees.open(false);
      }
      case END_OBJECT -> {
        json.endObject();
        trees.close();
      }
      case END_ARRAY -> {
        json.endArray();
        trees.close();
      }
      case NAME -> trees.scalar(json.nextName());
      case STRING, NUMBER -> trees.scalar(json.nextString());
      case BOOLEAN -> trees.scalar(String.valueOf(json.nextBoolean()));
      default -> {
        json.skipValue();
        trees.scalar("");
      }
    }
  }

  /** Gson tells its place only in words. */
  private static int lineOf(JsonReader json) {
    Matcher line = GSON_LINE.matcher(json.toString());
    return line.find() ? Integer.parseInt(line.group(1)) : 1;
  }

  static Optional<Damage> readYaml(Reader text, ObjectTrees trees) throws IOException {
    // Events build no objects and expand no aliases, so the length needs no limit.
    LoadSettings settings = LoadSettings.builder().setCodePointLimit(Integer.MAX_VALUE).build();
    LineNumberReader counted = new LineNumberReader(text);
    try {
      Parser parser = new ParserImpl(settings, new StreamReader(settings, counted));
      while (parser.hasNext()) {
        Event event = parser.next();
        switch (event.getEventId()) {
          case MappingStart -> trees.open(true);
          case SequenceStart -> trees.open(false);
          case MappingEnd, SequenceEnd -> trees.close();
          case Scalar -> trees.scalar(((ScalarEvent) event).getValue());
          case Alias -> trees.alias();
          default -> {}
        }
        if (trees.problem().isPresent()) {
          return trees.problem().map(why -> new Damage(lineOf(event.getStartMark(), counted), why));
        }
      }
      return Optional.empty();
    } catch (YamlEngineException e) {
      if (e.getCause() instanceof IOException unreadable) {
        throw unreadable;
      }
      Optional<Mark> mark =
          e instanceof MarkedYamlEngineException marked
              ? marked.getProblemMark()
              : Optional.empty();
      return Optional.of(new Damage(lineOf(mark, counted), damaged("YAML")));
    }
  }

  private static int lineOf(Optional<Mark> mark, LineNumberReader text) {
    return mark.map(Mark::getLine).orElse(text.getLineNumber()) + 1;
  }

  private static String damaged(String format) {
    return "the " + format + " is cut short or damaged; only the nodes above are read";
  }
}
