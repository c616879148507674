package dev.kernelfit.parsers.errors;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A framework's library that needs the GPU vendor's, by bindings.tsv.
 *
 * @param cuda the version that its name or its folder gives
 */
record Binding(String tool, List<String> needs, Optional<Toolkit> cuda) {
  private static final Map<Table.Row, Pattern> ALL =
      Maps.toMap(
          Table.read(Binding.class.getResourceAsStream("bindings.tsv")),
          row -> Pattern.compile(row.get("name")));
  private static final Pattern NOT_OF_THE_NAME = Pattern.compile("^lib|\\.(?:so|dll|dylib).*");
  // JavaCPP unpacks into a folder named after the jar, such as
  // nd4j-cuda-11.6-1.0.0-linux-x86_64.jar.
  private static final Pattern FOLDER = Pattern.compile("[/\\\\-]cuda-(\\d{1,2}\\.\\d)[-.]");

  static Optional<Binding> of(LoaderComplaint complaint) {
    String name = NOT_OF_THE_NAME.matcher(Log.fold(complaint.file())).replaceAll("");
    for (Table.Row row : ALL.keySet()) {
      Matcher match = requireNonNull(ALL.get(row)).matcher(name);
      if (match.matches()) {
        Optional<String> version =
            row.get("name").contains("<cuda>")
                ? Optional.ofNullable(match.group("cuda"))
                : FOLDER.matcher(complaint.path()).results().map(it -> it.group(1)).findFirst();
        return Optional.of(
            new Binding(
                row.get("tool"),
                row.get("needs").equals("=") ? List.of(match.group("library")) : row.list("needs"),
                Toolkit.known().stream()
                    .filter(cuda -> version.equals(Optional.of(cuda.toString())))
                    .findFirst()));
      }
    }
    return Optional.empty();
  }
}
