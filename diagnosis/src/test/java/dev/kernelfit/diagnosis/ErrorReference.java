package dev.kernelfit.diagnosis;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import com.google.common.collect.Iterables;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.diagnosis.symptoms.Symptom.Kind;
import dev.kernelfit.diagnosis.symptoms.Symptom.Role;
import dev.kernelfit.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Writes docs/error-reference.md from the tables of errors, messages and suspects. */
final class ErrorReference {
  private static final String DIAGNOSIS =
      "diagnosis/src/main/resources/dev/kernelfit/diagnosis/suspects/";
  static final String SUSPECTS = DIAGNOSIS + "suspects.tsv";
  private static final String PARSER = "diagnosis/src/main/resources/dev/kernelfit/parsers/errors/";
  static final String MESSAGES = PARSER + "messages.tsv";

  /** The kinds that a loader's complaint can have, by the library that it names. */
  static final Set<Kind> OF_LOADERS =
      Set.of(
          Kind.MISSING_LIBRARY,
          Kind.LIBRARY_NOT_LOADED,
          Kind.LIBRARY_UNUSABLE,
          Kind.DLL_DID_NOT_START,
          Kind.OTHER_LIBRARY_MISSING,
          Kind.OTHER_LIBRARY_FAILED,
          Kind.GLIBC_TOO_OLD,
          Kind.LIBRARY_SKIPPED,
          Kind.TENSORRT_SKIPPED,
          Kind.BINDING_NOT_LOADED,
          Kind.OUTDATED_LIBRARY,
          Kind.NO_DRIVER,
          Kind.JIT_MISSING,
          Kind.DRIVER_LINK_MISSING,
          Kind.DRIVER_PART_MISSING,
          Kind.DRIVER_LACKS_FUNCTION);

  private static final String HEAD =
      """
      <!-- Generated from the tables by ErrorReference, in the diagnosis module's tests. Do not edit. -->
      # Error reference

      Every error that `kernelfit explain` knows, [by number](#by-number) and [by message](#by-message), with its causes
      when it comes alone. [The guide](errors.md) says how the rest of a log confirms a cause or rules it out.

      CUDA 10.1 renumbered the runtime's errors, so a runtime number is read in both numberings, today's first.
      `{name}` stands for a value and `…` for up to 200 characters. Messages marked † were written from memory and not checked.
      A cause with conditions replaces a later row for the same cause when they hold. The head of
      [suspects.tsv](../%s) explains the conditions.
      """
          .formatted(SUSPECTS);

  private final List<Table.Row> codes = Table.load("error-codes.tsv");
  private final List<Table.Row> messages = table(MESSAGES);
  private final List<Table.Row> complaints = table(PARSER + "loader-complaints.tsv");
  private final List<Table.Row> suspects = table(SUSPECTS);
  private final List<Table.Row> advice = table(DIAGNOSIS + "advice.tsv");
  private final List<Table.Row> commands = table(DIAGNOSIS + "commands.tsv");
  private final List<Kind> errors =
      Arrays.stream(Kind.values()).filter(kind -> kind.role() != Role.CONTEXT).toList();

  ErrorReference() throws IOException {}

  static List<Table.Row> table(String file) throws IOException {
    return Table.read(Files.newInputStream(Needs.project(file)));
  }

  private static List<Table.Row> where(List<Table.Row> rows, String column, Object value) {
    return rows.stream().filter(row -> row.list(column).contains(value.toString())).toList();
  }

  String page() {
    return HEAD + numbers() + loaders() + sections();
  }

  private String numbers() {
    StringBuilder out = new StringBuilder("\n## By number\n\n");
    out.append("| number | before CUDA 10.1 | names | see |\n| --- | --- | --- | --- |\n");
    for (Table.Row code : codes) {
      if (!code.get("kind").equals(Kind.OTHER_ERROR.name())) {
        String names =
            Stream.of("runtime", "driver", "hip")
                .flatMap(column -> code.find(column).stream())
                .map(ErrorReference::code)
                .collect(joining(", "));
        String title = title(code.get("kind"));
        String link = "[" + title + "](#" + title.toLowerCase(Locale.ROOT).replace(' ', '-') + ")";
        out.append(row(code.get("number"), code.get("old_number"), names, link));
      }
    }
    return out.append("\nEvery other CUDA or HIP error is an [other error](#other-error).\n")
        .toString();
  }

  private String loaders() {
    StringBuilder out = new StringBuilder("\n## Loaders' complaints\n\n");
    out.append("These count when they name a GPU library, or a library that one needs. So do");
    out.append(
        " `undefined symbol` and `procedure entry point` with a GPU library's function.\n\n");
    out.append("| message | printed by |\n| --- | --- |\n");
    for (Table.Row each : complaints) {
      String form = each.get("name").equals("before") ? "{library} %s" : "%s {library}";
      if (!each.get("says").equals("needer")) {
        out.append(row(code(form.formatted(each.get("phrase"))), each.get("who")));
      }
    }
    return out.toString();
  }

  private String sections() {
    StringBuilder out = new StringBuilder("\n## By message\n");
    for (Kind kind : errors) {
      out.append("\n### ").append(title(kind.name())).append("\n\n").append(messagesOf(kind));
      out.append(suspectsOf(kind.name()));
    }
    out.append("\n## When the targets fit\n\nThese replace the suspicion that code is missing.\n");
    return out.append(suspectsOf("TARGETS_FIT")).toString();
  }

  private String messagesOf(Kind kind) {
    List<String> lines = new ArrayList<>();
    String texts =
        where(codes, "kind", kind).stream()
            .filter(row -> kind != Kind.OTHER_ERROR)
            .flatMap(
                row ->
                    row
                        .find("text")
                        .map(text -> code(text) + " (" + row.get("number") + ")")
                        .stream())
            .collect(joining(", "));
    if (!texts.isEmpty()) {
      lines.add("- CUDA and HIP: " + texts + "\n");
    }
    if (OF_LOADERS.contains(kind)) {
      lines.add("- a [loader's complaint](#loaders-complaints) about such a library\n");
    }
    where(messages, "kind", kind).stream()
        .collect(
            groupingBy(
                row -> row.get("tool"),
                LinkedHashMap::new,
                mapping(
                    row -> code(row.get("message")) + (row.get("seen").equals("recall") ? "†" : ""),
                    joining(", "))))
        .forEach((tool, list) -> lines.add("- " + tool + ": " + list + "\n"));
    return String.join("", lines);
  }

  private String suspectsOf(String symptom) {
    StringBuilder out = new StringBuilder("\n| cause | meaning | what to do | to find out |\n");
    out.append("| --- | --- | --- | --- |\n");
    for (Table.Row suspect : where(suspects, "symptom", symptom)) {
      String only =
          suspect.find("vendor").map(vendor -> " (" + vendor + " only)").orElse("")
              + conditions(suspect);
      out.append(
          row(
              code(suspect.get("cause")) + ", " + suspect.get("certainty") + only,
              suspect
                  .get("explanation")
                  .replaceAll("(?<=\\.) \\{[a-z-]+}$", "")
                  .replace("__", "\\_\\_"),
              suspect.list("advice").stream()
                  .flatMap(
                      id -> advice.stream().filter(row -> row.get("id").matches(id + "(/.*)?")))
                  .map(row -> row.get("text").replace("__", "\\_\\_") + conditions(row))
                  .collect(joining(" ")),
              suspect.list("command").stream()
                  .map(id -> code(text(commands, id)))
                  .collect(joining(" or "))));
    }
    return out.toString();
  }

  private static String conditions(Table.Row row) {
    return row.find("when").map(when -> " (if " + code(when) + ")").orElse("");
  }

  private static Table.Row entry(List<Table.Row> table, String id) {
    return Iterables.getOnlyElement(where(table, "id", id));
  }

  private static String text(List<Table.Row> table, String id) {
    return entry(table, id).get("text");
  }

  private static String title(String kind) {
    String words = kind.toLowerCase(Locale.ROOT).replace('_', ' ');
    for (String initials : List.of("GPU", "CPU", "PTX", "JIT")) {
      words = words.replace(initials.toLowerCase(Locale.ROOT), initials);
    }
    return Character.toUpperCase(words.charAt(0)) + words.substring(1);
  }

  private static String code(String text) {
    return "`" + text + "`";
  }

  private static String row(String... cells) {
    return Stream.of(cells)
        .map(cell -> cell.replace("|", "\\|"))
        .collect(joining(" | ", "| ", " |\n"));
  }
}
