package dev.kernelfit.rules.fixes;

import static java.util.Comparator.comparing;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.engine.Engine;
import dev.kernelfit.rules.libraries.Packages;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds another build of a package, such as PyTorch's cu126 for its cu130, from {@code
 * sibling-builds.tsv}.
 */
public final class SiblingBuilds {
  private static final List<Table.Row> ROWS = Table.load("sibling-builds.tsv");
  private static final Pattern RELEASE = Pattern.compile("\\d+(?:\\.\\d+)*(?=$|\\+)");

  private SiblingBuilds() {}

  /** Install a build that the table knows. */
  public record Sibling(String build, String command) implements Fix {
    @Override
    public String id() {
      return JointFixes.OTHER_BUILD;
    }

    @Override
    public String toString() {
      return "Install " + build + " (" + command + ").";
    }
  }

  /**
   * Returns the build that loads on all these devices, as the engine judges its targets and its
   * toolkit.
   *
   * @param installed a package that does not load, of which the kind, the name and the version are
   *     enough
   * @param cuda the CUDA that it is for, if that is known
   */
  public static Optional<Fix> fitting(
      SoftwarePackage installed, Optional<Toolkit> cuda, List<Device> devices) {
    Matcher release = RELEASE.matcher(installed.version());
    if (!release.lookingAt() || devices.isEmpty()) {
      return Optional.empty();
    }
    String name = Packages.normal(installed.name());
    String version = release.group();
    BiFunction<Table.Row, String, String> text =
        (row, column) -> row.get(column).replace("{name}", name).replace("{version}", version);
    List<Table.Row> builds =
        ROWS.stream()
            .filter(
                it ->
                    it.get("installer").equals(Words.id(installed.kind()))
                        && it.list("packages").contains(name))
            .filter(
                it ->
                    it.list("versions").stream()
                        .anyMatch(
                            known -> known.equals("*") || (version + ".").startsWith(known + ".")))
            .toList();
    String label = Packages.normal(installed + " " + installed.variant().orElse(""));
    List<Table.Row> own =
        builds.stream()
            .filter(it -> label.contains(Packages.normal(text.apply(it, "build"))))
            .toList();
    if (own.isEmpty()) {
      own =
          builds.stream()
              .filter(
                  it ->
                      !it.get("versions").equals("*")
                          && cuda.filter(built -> built.major() == toolkit(it).major()).isPresent())
              .toList();
    }
    // If the installed build should load too, the table does not know what is wrong.
    if (!own.isEmpty() && own.stream().allMatch(it -> outcome(it, devices).loads())) {
      return Optional.empty();
    }
    return builds.stream()
        .min(comparing(it -> outcome(it, devices), Outcome.BY_SEVERITY))
        .filter(it -> outcome(it, devices).loads())
        .map(it -> new Sibling(text.apply(it, "build"), text.apply(it, "install")));
  }

  /** Returns the build to take in place of this file's package. The table is of one platform. */
  public static Optional<Fix> inPlaceOf(
      GpuBinary file, SoftwarePackage owner, List<Device> devices) {
    return file.os().equals(Optional.of(HostOs.LINUX))
            && file.cpu().equals(Optional.of(HostCpu.X86_64))
        ? fitting(owner, file.runtime(), devices)
        : Optional.empty();
  }

  private static Toolkit toolkit(Table.Row build) {
    return Toolkit.parse(build.get("cuda"));
  }

  private static Outcome outcome(Table.Row build, List<Device> devices) {
    Container.Builder code = Container.builder();
    build
        .list("targets")
        .forEach(it -> code.addImages(Image.of((GencodeTarget) Target.parse(it), toolkit(build))));
    GpuBinary file =
        GpuBinary.builder(Location.of(build.get("build")))
            .addContainers(code.build())
            .runtime(toolkit(build))
            .os(HostOs.LINUX)
            .cpu(HostCpu.X86_64)
            .build();
    return devices.stream()
        .map(it -> Engine.alone(file, it).outcome())
        .reduce(Outcome.NATIVE, Outcome::worst);
  }
}
