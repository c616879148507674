package dev.kernelfit.plugins;

import dev.kernelfit.Inventories;
import dev.kernelfit.ScanCache;
import dev.kernelfit.ScanOptions;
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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  /**
   * Returns why the build fails, if it does.
   *
   * @param files those that the build names, each of which must have GPU code
   * @param artifacts the project's own, and its dependencies
   */
  public Optional<String> run(List<File> files, List<ArtifactFile> artifacts) throws IOException {
    // What can be refused is refused before the scan, which may be long.
    Files.createDirectories(output.folder());
    List<ArtifactFile> earlier = baseline.map(BuildCheck::fetch).orElse(List.of());
    fleet.ifPresent(it -> it.warnings().forEach(line -> output.log().accept(Level.WARNING, line)));
    Gate gate = gate();
    List<Inventory> named = new ArrayList<>();
    for (File file : files) {
      named.addAll(scan(file, file.getName()));
    }
    List<Inventory> own = scan(artifacts.stream().filter(ArtifactFile::isOwn).toList());
    List<Inventory> others = scan(artifacts.stream().filter(it -> !it.isOwn()).toList());
    List<Inventory> found = Stream.concat(own.stream(), others.stream()).toList();
    List<Inventory> all = Stream.concat(named.stream(), found.stream()).toList();

    List<String> errors = new ArrayList<>();
    if (fleet.isPresent()) {
      GateResult result = gate.withArtifacts(own).withDependencies(others).check(named);
      Report report = Report.of(result).withPaths(name -> output.paths().of(name, files));
      errors.addAll(publish(report, REPORTS, result.status()));
    }
    if (baseline.isPresent()) {
      Diff diff =
          baseline.get() instanceof Baseline.OfFile saved
              ? gate.diff(scan(saved.file(), saved.file().getName()), all)
              : gate.diff(scan(earlier), found);
      errors.addAll(publish(Report.of(diff), DIFF_REPORTS, diff.status()));
    }
    if (errors.isEmpty() && !all.isEmpty()) {
      Inventories.save(all, output.folder().resolve("kernelfit.inventory"));
    }
    return errors.stream()
        .findFirst()
        .map(first -> first + (errors.size() > 1 ? " The rest is above." : ""));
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

  private List<Inventory> scan(List<ArtifactFile> files) throws IOException {
    Map<String, Inventory.Builder> artifacts = new LinkedHashMap<>();
    for (ArtifactFile file : files) {
      if (!ScannedFiles.mayHoldCode(file.file().toPath())) {
        continue;
      }
      Inventory.Builder variants = artifacts.computeIfAbsent(file.artifact(), Inventory::builder);
      scan(file.file(), file.name()).forEach(variants::from);
      variants.name(file.artifact());
    }
    return artifacts.values().stream().map(Inventory.Builder::build).toList();
  }

  private List<Inventory> scan(File file, String name) throws IOException {
    // A jar that is not judged may still supply a library.
    if (policy.excludes(name) && !libraries.selfContained()) {
      return List.of(
          Inventory.of(Unread.of(Location.of(name), Unread.Kind.NOT_EXAMINED, "is skipped")));
    }
    return Inventories.scanAll(file.toPath(), options.withName(name));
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
