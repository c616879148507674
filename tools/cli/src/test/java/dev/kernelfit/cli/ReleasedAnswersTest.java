package dev.kernelfit.cli;

import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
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
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * The command still gives the statuses and JSON fields that each release gave, as {@code
 * tools/release/record-answers} recorded them.
 *
 * <p>{@code corrections.tsv} lists the answers that were wrong. A row applies to each recorded line
 * that has all the words of its {@code where}, and gives the JSON that one field has now.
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
    List<DynamicTest> tests = new ArrayList<>();
    List<JsonObject> lines = new ArrayList<>();

    for (String text : Files.readAllLines(release.resolve("answers.jsonl"))) {
      JsonObject line = JsonParser.parseString(text).getAsJsonObject();
      if (line.has("arguments")) {
        String arguments = line.get("arguments").toString();
        List<JsonObject> expected = new ArrayList<>();
        tests.add(
            dynamicTest(
                Ascii.truncate(arguments, 90, "..."), () -> compare(line, expected, folders)));
        lines = expected;
      } else {
        lines.add(line);
      }
      for (Map<String, String> correction : corrections) {
        if (line.has(correction.get("field"))
            && Splitter.on(' ').splitToStream(correction.get("where")).allMatch(text::contains)) {
          line.add(correction.get("field"), JsonParser.parseString(correction.get("now")));
        }
      }
    }
    return tests;
  }

  private static void compare(
      JsonObject recorded, List<JsonObject> expected, Map<String, Path> folders) {
    List<String> arguments = new ArrayList<>();
    for (JsonElement word : recorded.getAsJsonArray("arguments")) {
      String argument = word.getAsString();
      for (Map.Entry<String, Path> folder : folders.entrySet()) {
        argument = argument.replace(folder.getKey(), folder.getValue().toString());
      }
      arguments.add(argument);
    }
    arguments.add("--json");
    Cli run = Cli.run(arguments.toArray());
    String out = run.out();
    for (Map.Entry<String, Path> folder : folders.entrySet()) {
      out = out.replace(folder.getValue().toString(), folder.getKey());
    }
    List<JsonObject> actual = new Cli(run.status(), out, run.err()).json();

    SoftAssertions softly = new SoftAssertions();
    softly.assertThat(run.status()).as("status").isEqualTo(recorded.get("status").getAsInt());
    softly.assertThat(actual.size()).as("lines").isEqualTo(expected.size());
    for (int i = 0; i < Math.min(actual.size(), expected.size()); i++) {
      JsonObject line = expected.get(i);
      for (String field : line.keySet()) {
        softly
            .assertThat(asRecorded(actual.get(i).get(field), line.get(field)))
            .as("%s of %s", field, Ascii.truncate(line.toString(), 160, "..."))
            .isEqualTo(line.get(field));
      }
    }
    softly.assertAll();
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
