package dev.kernelfit.cli;

import com.google.common.base.Splitter;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.rules.ContainerMode;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;

/** The options that say how the inputs are run, and where needed libraries come from. */
final class LibraryOptions {
  private LibraryOptions() {}

  static void describe(CommandSpec spec) {
    spec.addOption(
            Arguments.toggle(
                "--self-contained",
                "Fail if a needed GPU library is neither in the inputs nor on the library path."))
        .addOption(
            Arguments.repeated(
                "--library-path",
                "DIR",
                "A folder that supplies libraries, or several as in LD_LIBRARY_PATH."))
        .addOption(
            Arguments.repeated(
                "--package",
                "NAME",
                "Judge only this package, its dependencies and what they link to."))
        .addOption(
            Arguments.repeated(
                "--entry", "PATH", "Judge only what this program loads, in the loader's order."))
        .addOption(
            Arguments.single(
                "--container-mode",
                "legacy|cdi",
                "How the machines give containers NVIDIA GPUs. Only legacy checks NVIDIA_REQUIRE_*."));
  }

  /** Scans the library path, so it comes after all else that may be refused. */
  static Gate apply(Gate plain, Arguments arguments, Inputs inputs) throws IOException {
    Gate gate = arguments.has("--self-contained") ? plain.selfContained() : plain;
    for (String name : arguments.values("--package")) {
      gate = gate.withPackage(name);
    }
    for (String program : arguments.values("--entry")) {
      gate = gate.withEntry(program);
    }
    gate =
        arguments
            .value("--container-mode")
            .map(ContainerMode::parse)
            .map(gate::withContainerMode)
            .orElse(gate);
    List<Inventory> folders = new ArrayList<>();
    for (String path : arguments.values("--library-path")) {
      for (String folder : Splitter.on(File.pathSeparator).omitEmptyStrings().split(path)) {
        folders.addAll(inputs.scanAll(folder, ScanOptions.defaults()));
      }
    }
    return gate.withLibraryPath(folders);
  }
}
