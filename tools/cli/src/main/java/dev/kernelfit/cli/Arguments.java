package dev.kernelfit.cli;

import dev.kernelfit.FlagOptions;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Toolkit;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** Declares options, and reads what was given for them. */
final class Arguments {
  private final ParseResult parsed;

  Arguments(ParseResult parsed) {
    this.parsed = parsed;
  }

  static OptionSpec toggle(String name, String description) {
    return OptionSpec.builder(name).type(boolean.class).arity("0").description(description).build();
  }

  static OptionSpec single(String name, String label, String description) {
    return OptionSpec.builder(name)
        .type(String.class)
        .paramLabel(label)
        .description(description)
        .build();
  }

  static OptionSpec repeated(String name, String label, String description) {
    return list(name, label, description).build();
  }

  private static OptionSpec.Builder list(String name, String label, String description) {
    return OptionSpec.builder(name)
        .type(List.class)
        .auxiliaryTypes(String.class)
        .paramLabel(label)
        .description(description);
  }

  static PositionalParamSpec files(String arity, String description) {
    return PositionalParamSpec.builder()
        .arity(arity)
        .type(List.class)
        .auxiliaryTypes(String.class)
        .paramLabel("FILE")
        .description(description)
        .build();
  }

  static OptionSpec deviceOption(String arity, String whenAbsent) {
    return list(
            "--device",
            "D",
            "A report, a cluster's listing, a fleet file or a folder of reports; or a name,"
                + " instance type or architecture with an optional driver:%n"
                + "\"Tesla V100\", T4@535, g5.xlarge, 8.6, gfx90a:xnack-, 7.5@cuda12.2.%nRepeatable. "
                + whenAbsent)
        .arity(arity)
        .build();
  }

  static OptionSpec flagsOption() {
    return single(
        "--flags", "TEXT", "A compile line or build setting, such as \"nvcc -arch=sm_80\".");
  }

  static OptionSpec buildOption() {
    return repeated(
        "--build",
        "PATH",
        "A build file such as CMakeLists.txt, or a folder that CMake has configured.");
  }

  static OptionSpec defineOption() {
    return repeated(
        "--define", "NAME=VALUE", "A variable that the build is given, as with CMake's -D.");
  }

  static OptionSpec toolkitOption(String description) {
    return single("--toolkit", "VERSION", description);
  }

  String command() {
    return parsed.commandSpec().name();
  }

  boolean has(String option) {
    return parsed.hasMatchedOption(option);
  }

  Optional<String> value(String option) {
    return values(option).stream().findFirst();
  }

  List<String> values(String option) {
    return has(option) ? parsed.matchedOption(option).stringValues() : List.of();
  }

  List<String> files() {
    return parsed.hasMatchedPositional(0) ? parsed.matchedPositional(0).stringValues() : List.of();
  }

  ScanOptions scanOptions() {
    ScanOptions options = ScanOptions.defaults();
    options = toolkit().map(options::withToolkit).orElse(options);
    return has("--kernels") ? options.withKernels() : options;
  }

  FlagOptions flagOptions() {
    FlagOptions options = FlagOptions.defaults().withFolder(Path.of(""));
    for (Map.Entry<String, String> definition : assignments("--define").entrySet()) {
      options = options.withDefinition(definition.getKey(), definition.getValue());
    }
    return toolkit().map(options::withToolkit).orElse(options);
  }

  /** Returns how many of the arguments that name an input are "-". */
  long readsOfStandardInput() {
    return Stream.concat(
            files().stream(),
            Stream.of("--device", "--flags", "--binary", "--library-path")
                .flatMap(it -> values(it).stream()))
        .filter(Inputs.STANDARD_INPUT::equals)
        .count();
  }

  /** Returns the values of a repeated option that takes NAME=VALUE. */
  Map<String, String> assignments(String option) {
    Map<String, String> assignments = new LinkedHashMap<>();
    for (String setting : values(option)) {
      int equals = setting.indexOf('=');
      if (equals < 1) {
        throw new InvalidInputException(option + " takes NAME=VALUE, not '" + setting + "'");
      }
      assignments.put(setting.substring(0, equals), setting.substring(equals + 1));
    }
    return assignments;
  }

  Optional<Toolkit> toolkit() {
    return value("--toolkit").map(Toolkit::parse);
  }
}
