package dev.kernelfit.cli;

import dev.kernelfit.Builds;
import dev.kernelfit.FlagOptions;
import dev.kernelfit.Flags;
import dev.kernelfit.Inventories;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.remote.Remote;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** The arguments by which a command is told what to read. */
record Subjects(List<Inventory> spelled, List<Path> builds, Arguments arguments) {

  static void describe(CommandSpec spec) {
    spec.addPositional(
            Arguments.files(
                "0..*",
                "A program, library, object, fatbin, cubin, PTX file, archive, jar, wheel, package,"
                    + " container image, folder, compile_commands.json or saved inventory. - is standard input."
                    + " Or a name: docker://HOST/NAME:TAG, maven:GROUP:ARTIFACT:VERSION[:CLASSIFIER], pip:NAME==VERSION, https://..."))
        .addOption(
            Arguments.single(
                "--targets", "LIST", "One container's targets, such as \"sm_80 compute_80\"."))
        .addOption(
            Arguments.single("--pid", "N", "A running process, for what it has loaded so far."))
        .addOption(Arguments.flagsOption())
        .addOption(Arguments.buildOption())
        .addOption(Arguments.defineOption())
        .addOption(
            Arguments.toolkitOption(
                "The CUDA toolkit for targets, flags or a build file. Default: each that accepts them."));
  }

  /** Refuses bad usage, and parses what the arguments themselves spell. It scans no file. */
  static Subjects of(Arguments arguments, Inputs inputs, Output output) {
    boolean hasSource = arguments.has("--build") || arguments.has("--flags");
    if (arguments.has("--define") && !hasSource) {
      throw new InvalidInputException("--define needs --build or --flags");
    }
    if (!hasSource && !arguments.has("--targets")) {
      if (arguments.files().isEmpty() && !arguments.has("--pid")) {
        String others = arguments.command().equals("inspect") ? "" : " --targets,";
        throw new InvalidInputException(
            "give a FILE,"
                + others
                + " --flags or --build (see kernelfit "
                + arguments.command()
                + " --help)");
      }
      if (arguments.has("--toolkit")
          && arguments.files().stream().noneMatch(Inventories::isCompileCommands)) {
        output.warning("--toolkit is ignored: a binary says itself what built it");
      }
    }
    List<Path> builds = arguments.values("--build").stream().map(Inputs::path).toList();
    for (Path build : builds) {
      if (Builds.isConfiguredFolder(build)
          && (arguments.has("--define") || arguments.has("--toolkit"))) {
        output.warning(
            build
                + " is configured already, so its own variables and toolkit win over --define and --toolkit");
      }
    }
    FlagOptions options = arguments.flagOptions();
    List<Inventory> spelled = new ArrayList<>();
    arguments
        .value("--targets")
        .ifPresent(list -> spelled.add(Inventory.of(Flags.parseTargets(list, options))));
    arguments.value("--flags").ifPresent(flags -> spelled.add(inputs.flags(flags, options)));
    return new Subjects(spelled, builds, arguments);
  }

  /** Returns true if all flags are rejected and all files are missing. */
  boolean isHopeless() {
    return spelled.stream().allMatch(it -> it.subjects().isEmpty())
        && !arguments.has("--pid")
        && builds.stream().noneMatch(Files::exists)
        && arguments.files().stream()
            .noneMatch(
                it ->
                    it.equals(Inputs.STANDARD_INPUT) || Remote.isName(it) || new File(it).exists());
  }

  List<Inventory> scan(Inputs inputs) throws IOException {
    List<Inventory> inventories = new ArrayList<>(spelled);
    for (Path build : builds) {
      inventories.add(Builds.scan(build, arguments.flagOptions()));
    }
    for (String file : arguments.files()) {
      inventories.addAll(inputs.scanAll(file, arguments.scanOptions()));
    }
    for (String pid : arguments.values("--pid")) {
      if (!pid.matches("\\d{1,18}")) {
        throw new InvalidInputException("--pid takes the number of a process, not '" + pid + "'");
      }
      inventories.add(Inventories.scanProcess(Long.parseLong(pid), arguments.scanOptions()));
    }
    inventories.forEach(inputs.files()::add);
    return inventories;
  }
}
