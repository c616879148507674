package dev.kernelfit.reports.releases;

import static java.util.Objects.requireNonNull;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.FamiliarReleases;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Matrix;
import dev.kernelfit.gate.Support;
import dev.kernelfit.reports.format.Grid;
import dev.kernelfit.reports.format.Grid.Label;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.rules.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A matrix as grids of architectures against NVIDIA's drivers and ROCm's releases. */
final class MatrixGrids {
  private record Column(Label label, Matrix matrix) {}

  /** All that architectures must share to share a row. */
  private record Answers(
      Optional<String> driver,
      Optional<Cause> cause,
      List<Location> limits,
      List<Outcome> outcomes) {}

  private final Matrix matrix;
  private final boolean verbose;

  MatrixGrids(Matrix matrix, boolean verbose) {
    this.matrix = matrix;
    this.verbose = verbose;
  }

  List<Grid> of(List<String> platforms) {
    List<Architecture> all = List.copyOf(matrix.rows().keySet());
    List<Architecture> amd = all.stream().filter(it -> it.vendor() == Vendor.AMD).toList();
    List<Architecture> common = all.stream().filter(MatrixGrids::takesCommonDrivers).toList();
    List<Architecture> rest =
        all.stream().filter(it -> !amd.contains(it) && !common.contains(it)).toList();
    List<Column> drivers = common.isEmpty() ? List.of() : drivers(common);
    List<Column> releases = amd.isEmpty() ? List.of() : rocmReleases();
    List<Column> newest = List.of(new Column(Label.of("no driver given"), matrix));
    List<Grid> grids = new ArrayList<>();
    for (String platform : platforms) {
      String where = platform.equals(MatrixContent.WHOLE) ? "" : " on " + platform;
      String title = where.isEmpty() && amd.isEmpty() ? "" : "NVIDIA" + where;
      grids.add(grid(title, common, platform, drivers));
      grids.add(grid("AMD" + where, amd, platform, releases));
      grids.add(grid("Jetson and rare architectures" + where, rest, platform, newest));
    }
    return grids;
  }

  /** Jetson has drivers of its own. */
  private static boolean takesCommonDrivers(Architecture architecture) {
    return architecture instanceof ComputeCapability cuda
        && !cuda.isTegra()
        && !Matrix.familiarGpus(cuda).isEmpty();
  }

  /** Beside the common branches, each from which one of these starts to work. */
  private List<Column> drivers(List<Architecture> architectures) {
    Set<Integer> branches = new TreeSet<>();
    FamiliarReleases.drivers().forEach(driver -> branches.add(driver.branch()));
    for (Architecture architecture : architectures) {
      for (Support part : requireNonNull(matrix.rows().get(architecture)).byPlatform().values()) {
        part.minimumDriver().ifPresent(driver -> branches.add(driver.branch()));
      }
    }
    return branches.stream()
        .map(branch -> DriverVersion.parse(branch.toString()))
        .map(
            it -> new Column(new Label("driver " + it, "CUDA " + it.cuda()), matrix.withDriver(it)))
        .toList();
  }

  private List<Column> rocmReleases() {
    return FamiliarReleases.rocm().stream()
        .map(it -> new Column(Label.of("ROCm " + it), matrix.withRocm(it)))
        .toList();
  }

  private Grid grid(String title, List<Architecture> all, String platform, List<Column> columns) {
    Map<Architecture, Support> newest = MatrixContent.part(matrix, platform);
    List<Map<Architecture, Support>> parts =
        columns.stream().map(it -> MatrixContent.part(it.matrix(), platform)).toList();
    List<Architecture> architectures =
        all.stream()
            .filter(
                it ->
                    newest.containsKey(it) && parts.stream().allMatch(part -> part.containsKey(it)))
            .toList();
    boolean hasOneLimit = newest.values().stream().map(Labels::limits).distinct().count() == 1;
    List<Grid.Row> rows = new ArrayList<>();
    for (List<Architecture> group :
        Groups.by(architectures, it -> verbose ? it : answers(it, newest, parts))) {
      Architecture shown = Labels.bestKnown(group);
      Support first = requireNonNull(newest.get(shown));
      String limit =
          Words.joined(
              ", ",
              Labels.limits(first).stream()
                  .map(it -> Labels.shortName(it, matrix.result()))
                  .toList());
      List<Grid.Cell> cells = new ArrayList<>();
      for (Map<Architecture, Support> part : parts) {
        String where =
            shown
                + Matrix.familiarGpus(shown).stream()
                    .findFirst()
                    .map(it -> " (" + it + ")")
                    .orElse("")
                + " with "
                + columns.get(cells.size()).label().text();
        cells.add(Labels.cell(requireNonNull(part.get(shown)), "", where));
      }
      List<Label> labels = new ArrayList<>();
      labels.add(
          new Label(
              Labels.ranges(
                  group, takesCommonDrivers(shown) ? all : List.copyOf(matrix.rows().keySet())),
              Labels.gpus(group)));
      labels.add(new Label(Labels.minimumDriver(first).orElse("none"), hasOneLimit ? "" : limit));
      rows.add(new Grid.Row(labels, cells));
    }
    return new Grid(
        title,
        List.of("ARCHITECTURE", "MINIMUM DRIVER"),
        columns.stream().map(Column::label).toList(),
        rows);
  }

  private static Answers answers(
      Architecture architecture,
      Map<Architecture, Support> newest,
      List<Map<Architecture, Support>> parts) {
    Support support = requireNonNull(newest.get(architecture));
    return new Answers(
        Labels.minimumDriver(support),
        Labels.deepestCause(support),
        Labels.limits(support),
        parts.stream().map(part -> requireNonNull(part.get(architecture)).outcome()).toList());
  }
}
