package dev.kernelfit.plugins;

import com.google.common.collect.Iterables;
import dev.kernelfit.Fleets;
import dev.kernelfit.Inventories;
import dev.kernelfit.Preflight;
import dev.kernelfit.ScanCache;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.gate.Diff;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report;
import dev.kernelfit.reports.Report.Level;
import dev.kernelfit.rules.ContainerMode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * One run of a build plugin: it scans, calls the gate, logs, and saves the reports. Without a fleet
 * it only compares with the baseline, on every architecture.
 */
public record BuildCheck(
    Optional<Fleet> fleet,
    Optional<Baseline> baseline,
    Policy policy,
    ExpectedCode expected,
    Libraries libraries,
    ScanOptions options,
    Output output) {

  /** What is run, and where the libraries that it needs come from. */
  public record Libraries(
      List<String> packages,
      List<String> entries,
      boolean selfContained,
      List<File> path,
      Optional<ContainerMode> containerMode) {}

  /** Where the results go. */
  public record Output(
      BiConsumer<Level, String> log, boolean verbose, Path folder, ProjectPaths paths) {}

  private static final List<String> REPORTS =
      List.of(
          "kernelfit.json", "kernelfit.sarif", "kernelfit.xml", "kernelfit.md", "kernelfit.html");
  private static final List<String> DIFF_REPORTS =
      List.of("kernelfit-diff.json", "kernelfit-diff.md", "kernelfit-diff.html");

  /** Returns how a build scans: with the cache in its folder, or else with the user's. */
  public static ScanOptions options(
      Optional<File> cacheFolder, boolean kernels, Consumer<String> log) {
    ScanCache cache = cacheFolder.map(File::toPath).map(ScanCache::in).orElseGet(ScanCache::ofUser);
    ScanOptions options = ScanOptions.defaults().withCache(cache.withLog(log));
    return kernels ? options.withKernels() : options;
  }

  /** Stores the inventories for Preflight of what is on a class path, among its resources. */
  public static void storeInventories(
      Collection<File> classPath, File resources, ScanOptions options) throws IOException {
    List<Path> scanned = new ArrayList<>();
    for (File file : classPath) {
      if (ScannedFiles.mayHoldCode(file.toPath())) {
        scanned.add(file.toPath());
      }
    }
    Preflight.storeInventories(scanned, resources.toPath(), options);
  }

  /**
   * Reads the devices. A file that is not in the first of these folders may be in a later one, as a
   * parent's fleet file is.
   */
  public static Fleet fleet(List<String> devices, List<File> folders) {
    Path own = folders.get(0).toPath();
    return Fleets.resolve(
        devices.stream()
            .map(
                device ->
                    folders.stream()
                        .filter(folder -> !device.isBlank() && new File(folder, device).exists())
                        .findFirst()
                        .filter(folder -> !folder.equals(folders.get(0)))
                        .map(folder -> own.relativize(folder.toPath().resolve(device)).toString())
                        .orElse(device))
            .toList(),
        own);
  }

  /**
   * Returns why the build fails, if it does.
   *
   * @param files those that the build names, each of which must have GPU code
   * @param modules the artifacts and the dependencies of each module that is judged
   */
  public Optional<String> run(List<File> files, List<List<ArtifactFile>> modules)
      throws IOException {
    // What can be refused is refused before the scan, which may be long.
    Files.createDirectories(output.folder());
    for (String report : Iterables.concat(REPORTS, DIFF_REPORTS)) {
      if (isInput(report, files)) {
        throw new InvalidInputException(
            output.folder().resolve(report)
                + ": is an input, and a report would replace it; move it, or the reports");
      }
    }
    List<ArtifactFile> earlier = baseline.map(BuildCheck::fetch).orElse(List.of());
    fleet.ifPresent(it -> it.warnings().forEach(line -> output.log().accept(Level.WARNING, line)));
    Gate gate = gate();
    List<Inventory> named = new ArrayList<>();
    for (File file : files) {
      named.addAll(scan(file, file.getName()));
    }
    ClassPaths classPaths = new ClassPaths(modules, this::scan);
    List<Inventory> found = classPaths.inventories(any -> true);
    List<Inventory> all = Stream.concat(named.stream(), found.stream()).toList();

    List<String> errors = new ArrayList<>(expected.unmet(found));
    errors.forEach(line -> output.log().accept(Level.ERROR, line));
    if (fleet.isPresent()) {
      boolean isNarrowed = !libraries.packages().isEmpty() || !libraries.entries().isEmpty();
      errors.addAll(publish(classPaths.check(gate, named, isNarrowed), files));
    }
    if (baseline.isPresent()) {
      Diff diff =
          baseline.get() instanceof Baseline.OfFile saved
              ? gate.diff(scan(saved.file(), saved.file().getName()), all)
              : // A published version does not bring what was provided to it.
              gate.diff(
                  new ClassPaths(List.of(earlier), this::scan).inventories(any -> true),
                  classPaths.inventories(it -> !it.isProvided()));
      errors.addAll(publish(Report.of(diff), DIFF_REPORTS, diff.status()));
    }
    if (errors.isEmpty() && !all.isEmpty() && !isInput("kernelfit.inventory", files)) {
      Inventories.save(all, output.folder().resolve("kernelfit.inventory"));
    }
    return errors.stream()
        .findFirst()
        .map(first -> first + (errors.size() > 1 ? " The rest is above." : ""));
  }

  private boolean isInput(String outputName, List<File> files) throws IOException {
    Path target = output.folder().resolve(outputName);
    List<Path> inputs = new ArrayList<>(fleet.map(Fleet::files).orElse(List.of()));
    Iterables.concat(files, libraries.path()).forEach(file -> inputs.add(file.toPath()));
    if (baseline.orElse(null) instanceof Baseline.OfFile saved) {
      inputs.add(saved.file().toPath());
    }
    for (Path input : inputs) {
      if (Files.exists(target) && Files.exists(input) && Files.isSameFile(input, target)) {
        return true;
      }
    }
    return false;
  }

  private static List<ArtifactFile> fetch(Baseline baseline) {
    if (baseline instanceof Baseline.OfFile saved && !saved.file().exists()) {
      throw new InvalidInputException(saved.file() + ": no such file, for the baseline");
    }
    return baseline instanceof Baseline.OfVersion version ? version.files().get() : List.of();
  }

  private Gate gate() throws IOException {
    List<Inventory> folders = new ArrayList<>();
    for (File folder : libraries.path()) {
      folders.addAll(Inventories.scanAll(folder.toPath(), ScanOptions.defaults()));
    }
    Gate gate = fleet.map(Gate::forFleet).orElseGet(Gate::forEveryArchitecture).withPolicy(policy);
    for (String name : libraries.packages()) {
      gate = gate.withPackage(name);
    }
    for (String program : libraries.entries()) {
      gate = gate.withEntry(program);
    }
    gate = libraries.containerMode().map(gate::withContainerMode).orElse(gate);
    return (libraries.selfContained() ? gate.selfContained() : gate).withLibraryPath(folders);
  }

  private List<Inventory> scan(File file, String name) throws IOException {
    // A jar that is not judged may still supply a library.
    if (policy.excludes(name) && !libraries.selfContained()) {
      return List.of(
          Inventory.of(Unread.of(Location.of(name), Unread.Kind.NOT_EXAMINED, "is skipped")));
    }
    return Inventories.scanAll(file.toPath(), options.withName(name));
  }

  private List<String> publish(GateResult result, List<File> files) throws IOException {
    if (result.foundNothingToCheck()
        && !expected.isRequired()
        && !result.fleet().devices().isEmpty()) {
      output.log().accept(Level.INFO, "This module has no GPU code.");
      for (String outdated : REPORTS) {
        Files.deleteIfExists(output.folder().resolve(outdated));
      }
      return List.of();
    }
    Report report = Report.of(result).withPaths(name -> output.paths().of(name, files));
    List<String> errors = publish(report, REPORTS, result.status());
    // A policy that accepts what is unknown does not accept that there is nothing.
    return errors.isEmpty()
            && expected.isRequired()
            && result.rows().stream()
                .allMatch(it -> it.verdict().causes().contains(Cause.NO_GPU_CODE))
        ? List.of("Found no GPU code to check.")
        : errors;
  }

  /** Logs and saves a report, and returns its errors unless it passed. */
  private List<String> publish(Report brief, List<String> names, Status status) throws IOException {
    Report report = output.verbose() ? brief.verbose() : brief;
    List<String> errors = new ArrayList<>();
    report.print(
        (level, line) -> {
          output.log().accept(level, line);
          if (level == Level.ERROR || level == Level.BAD_INPUT) {
            errors.add(line);
          }
        });
    for (String name : names) {
      report.save(output.folder().resolve(name));
    }
    if (status == Status.PASSED) {
      return List.of();
    }
    return errors.isEmpty() ? List.of("The status is " + status + ".") : errors;
  }
}
