package dev.kernelfit.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Tsv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The command still gives the statuses and JSON fields that each release gave, as {@code
 * tools/release/record-answers} recorded them.
 *
 * <p>{@code corrections.tsv} lists the answers that were wrong. A row applies to each line that has
 * all the words of its {@code where}, in a run whose arguments have those of its {@code run}. It
 * gives the JSON that one field has now, or with the field {@code line} says that the line is
 * {@code gone} or {@code new}.
 */
class ReleasedAnswersTest {
  private static final Map<String, Path> FOLDERS =
      Map.of(
          "{binaries}", Needs.project("parsers/binary/src/test/resources"),
          "{oracle}", Needs.project("sdk/src/test/resources/oracle"),
          "{reports}", Needs.project("parsers/devices/src/test/resources/reports"),
          "{clusters}", Needs.project("parsers/devices/src/test/resources/clusters"),
          "{applications}", Needs.project("tools/cli/src/test/resources/applications"),
          "{examples}", Needs.project("examples"));

  /** Stands for sentences, which may be reworded. */
  private static final JsonElement ANY_TEXT = JsonParser.parseString("'...'");

  @TestFactory
  List<DynamicTest> answersOfTheFirstReleaseAreUnchanged() throws IOException {
    return testsOf("0.1.0");
  }

  @TestFactory
  List<DynamicTest> answersOfTheSecondReleaseAreUnchanged() throws IOException {
    return testsOf("0.2.0");
  }

  private static List<DynamicTest> testsOf(String version) throws IOException {
    Path release = Needs.project("tools/cli/src/test/resources/release-" + version);
    Map<String, Path> folders = new LinkedHashMap<>(FOLDERS);
    folders.put("{release}", release);
    List<Map<String, String>> corrections = Tsv.rows(release.resolve("corrections.tsv"));
    List<Run> runs = new ArrayList<>();
    for (String text : Files.readAllLines(release.resolve("answers.jsonl"))) {
      JsonObject line = JsonParser.parseString(text).getAsJsonObject();
      if (line.has("arguments")) {
        runs.add(new Run(line, new ArrayList<>(), folders, corrections));
      } else {
        Iterables.getLast(runs).lines().add(line);
      }
    }
    return runs.stream()
        .map(run -> dynamicTest(Ascii.truncate(run.head().toString(), 150, "..."), run::compare))
        .toList();
  }

  private record Run(
      JsonObject head,
      List<JsonObject> lines,
      Map<String, Path> folders,
      List<Map<String, String>> corrections) {
    void compare() {
      Cli run = again();
      List<JsonObject> expected =
          lines.stream().filter(it -> !is("gone", it)).map(this::corrected).toList();
      List<JsonObject> actual = run.json().stream().filter(it -> !is("new", it)).toList();

      assertThat(run.status()).as("status").isEqualTo(corrected(head).get("status").getAsInt());
      assertThat(actual)
          .map(Run::subject)
          .containsExactlyElementsOf(expected.stream().map(Run::subject).toList());
      List<String> differences = new ArrayList<>();
      for (int i = 0; i < actual.size(); i++) {
        for (Map.Entry<String, JsonElement> field : expected.get(i).entrySet()) {
          JsonElement now = asRecorded(actual.get(i).get(field.getKey()), field.getValue());
          if (!field.getValue().equals(now)) {
            differences.add("%s: %s is now %s%n".formatted(subject(actual.get(i)), field, now));
          }
        }
      }
      assertThat(differences).isEmpty();
    }

    private Cli again() {
      List<String> arguments = new ArrayList<>();
      head.getAsJsonArray("arguments").forEach(word -> arguments.add(word.getAsString()));
      folders.forEach(
          (name, path) -> arguments.replaceAll(it -> it.replace(name, path.toString())));
      arguments.add("--json");
      Cli run = Cli.run(arguments.toArray());
      String out = run.out();
      for (Map.Entry<String, Path> folder : folders.entrySet()) {
        out = out.replace(folder.getValue().toString(), folder.getKey());
      }
      return new Cli(run.status(), out, run.err());
    }

    private static String subject(JsonObject line) {
      return line.get("binary") + " on " + line.get("device");
    }

    private Stream<Map<String, String>> correctionsOf(JsonObject line) {
      return corrections.stream()
          .filter(it -> has(head, it.getOrDefault("run", "")) && has(line, it.get("where")));
    }

    private static boolean has(JsonObject line, String words) {
      return Splitter.on(' ').splitToStream(words).allMatch(line.toString()::contains);
    }

    private boolean is(String state, JsonObject line) {
      return correctionsOf(line)
          .anyMatch(it -> it.get("field").equals("line") && it.get("now").equals(state));
    }

    private JsonObject corrected(JsonObject line) {
      JsonObject now = line.deepCopy();
      correctionsOf(line)
          .filter(it -> line.has(it.get("field")))
          .forEach(it -> now.add(it.get("field"), JsonParser.parseString(it.get("now"))));
      // A field that starts with ~ is a pattern, for a value deep within many lines.
      String text = now.toString();
      for (Map<String, String> correction :
          correctionsOf(line).filter(it -> it.get("field").startsWith("~")).toList()) {
        text = text.replaceAll(correction.get("field").substring(1), correction.get("now"));
      }
      return JsonParser.parseString(text).getAsJsonObject();
    }
  }

  /** Returns today's value without its sentences, and without the fields that it has gained. */
  private static JsonElement asRecorded(JsonElement now, JsonElement recorded) {
    if (now != null && recorded.equals(ANY_TEXT)) {
      return ANY_TEXT;
    }
    if (now instanceof JsonObject object && recorded instanceof JsonObject before) {
      object.keySet().retainAll(before.keySet());
      object
          .entrySet()
          .forEach(it -> it.setValue(asRecorded(it.getValue(), before.get(it.getKey()))));
    } else if (now instanceof JsonArray array && recorded instanceof JsonArray before) {
      for (int i = 0; i < Math.min(array.size(), before.size()); i++) {
        array.set(i, asRecorded(array.get(i), before.get(i)));
      }
    }
    return now;
  }
}
