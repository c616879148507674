package dev.kernelfit.rules.libraries;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Maps;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.facts.LibraryName;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.rules.loader.Loader;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds the compiler that a package such as Triton would use, by {@code compiling-packages.tsv}.
 */
public final class Compilers {
  private static final Pattern PACKAGES =
      Pattern.compile("(?i)(?:(?<=/)lib/(?:python[^/]*/)?)?(?:site|dist)-packages/");
  private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,3})");
  private static final Map<Table.Row, Pattern> ROWS =
      Maps.toMap(
          Table.load("compiling-packages.tsv"),
          row -> Pattern.compile("(?:^|/)" + row.get("file") + "$"));

  /** What a package asks of its compiler. */
  public enum Output {
    CUBIN,
    CAPPED_CUBIN,
    PTX
  }

  /**
   * How a package compiles: with the compiler of this name, whose output goes to the driver.
   *
   * @param fedBy the release of the compiler whose output it takes, or else its own
   * @param variable what names another one
   */
  public record Compilation(
      String name, Toolkit release, Output output, Toolkit fedBy, Optional<String> variable) {}

  private final Loader loader;
  private final Packages packages;
  private final List<GpuBinary> compilers;

  Compilers(Loader loader, Packages packages, List<GpuBinary> files) {
    this.loader = loader;
    this.packages = packages;
    this.compilers =
        files.stream()
            .filter(
                it ->
                    it.compilerRelease().isPresent()
                        || it.location().fileName().contains("nvrtc-builtins"))
            .toList();
  }

  /**
   * Returns whether this file stands for such a package, and there is a compiler that it may use.
   */
  public boolean mayServe(GpuBinary file) {
    return rowsOf(file).findAny().isPresent();
  }

  private Stream<Table.Row> rowsOf(GpuBinary file) {
    return compilers.isEmpty()
        ? Stream.empty()
        : ROWS.entrySet().stream()
            .filter(it -> it.getValue().matcher(path(file)).find())
            .map(Map.Entry::getKey);
  }

  /** Returns nothing if the file compiles nothing, or if the inputs do not say with what. */
  public Optional<Compilation> of(
      GpuBinary file, Application application, ComputeCapability gpu, Device device) {
    Map<String, String> variables = variables(application, device);
    return applying(file, gpu, variables)
        .flatMap(row -> compiler(row, file, application, variables).stream())
        .findFirst();
  }

  /**
   * Returns the program that a file needs for this GPU, if the inputs have another in its place.
   */
  public Optional<String> wantedProgram(
      GpuBinary file, Application application, ComputeCapability gpu, Device device) {
    return applying(file, gpu, variables(application, device))
        .findFirst()
        .filter(row -> row.find("variable").isPresent() && inUsualPlace("ptxas", file).isPresent())
        .map(row -> row.get("compiler") + " or what " + row.get("variable") + " names");
  }

  private static Map<String, String> variables(Application application, Device device) {
    Map<String, String> variables = new HashMap<>(device.environment());
    application.image().ifPresent(it -> variables.putAll(it.environment()));
    return variables;
  }

  private Stream<Table.Row> applying(
      GpuBinary file, ComputeCapability gpu, Map<String, String> variables) {
    return rowsOf(file)
        .filter(row -> isWithin(Optional.of(gpu.toString()), row.list("gpus")))
        .filter(
            row ->
                isWithin(
                    row.find("package")
                        .map(it -> packages.beside(file, it))
                        .orElseGet(() -> packages.of(file))
                        .map(SoftwarePackage::version),
                    row.list("versions")))
        .filter(
            row ->
                row.list("unless").stream()
                    .allMatch(
                        it ->
                            variables.getOrDefault(it, "0").matches("0?")
                                && packages.beside(file, it).isEmpty()));
  }

  private Optional<Compilation> compiler(
      Table.Row row, GpuBinary file, Application application, Map<String, String> variables) {
    String name = row.get("compiler");
    Optional<String> named = row.find("variable").map(variables::get).filter(it -> !it.isEmpty());
    Optional<Toolkit> release =
        named.isPresent()
            ? application
                .image()
                .map(image -> loader.program(image, named.get()))
                .orElseGet(() -> loader.file(named.get()))
                .flatMap(GpuBinary::compilerRelease)
            : inUsualPlace(name, file).or(() -> nearest(name, file, application));
    Optional<Toolkit> fedBy =
        row.find("fed_by").map(it -> nearest(it, file, application)).orElse(release);
    return release.flatMap(
        it ->
            fedBy.map(
                first ->
                    new Compilation(
                        name, it, Output.valueOf(row.get("gets")), first, row.find("variable"))));
  }

  /** A program is in Triton's own folder or in the environment's, where it may be a link. */
  private Optional<Toolkit> inUsualPlace(String name, GpuBinary user) {
    return Stream.of(
            path(user).replaceFirst("_C/[^/]+$", "backends/nvidia/bin/"),
            PACKAGES.split(path(user), 2)[0] + "bin/")
        .flatMap(folder -> loader.file(folder + name).flatMap(GpuBinary::compilerRelease).stream())
        .findFirst();
  }

  /**
   * Takes the one that shares most folders with its user, then the least deep, if that settles it.
   */
  private Optional<Toolkit> nearest(String name, GpuBinary user, Application application) {
    // NVRTC's own name lacks the minor version.
    String stem = name.equals("NVRTC") ? "nvrtc-builtins" : name;
    Pattern named =
        Pattern.compile("(?i)(?:lib)?" + stem + "(?:\\.exe|(?:64)?_[\\d_]+\\.dll|\\.so[.\\d]*)?");
    Optional<Integer> major =
        packages
            .of(user)
            .map(SoftwarePackage::name)
            .filter(it -> it.matches(".*-cuda\\d\\dx"))
            .map(it -> Integer.valueOf(it.replaceAll("\\D", "")));
    Comparator<GpuBinary> byDistance =
        Comparator.<GpuBinary>comparingInt(it -> -depth(Strings.commonPrefix(path(it), path(user))))
            .thenComparingInt(it -> depth(path(it)));
    List<GpuBinary> found =
        compilers.stream()
            .filter(it -> named.matcher(it.location().fileName()).matches())
            .filter(it -> it.os().equals(user.os()) && it.cpu().equals(user.cpu()))
            .filter(it -> major.isEmpty() || release(it).map(Toolkit::major).equals(major))
            .filter(it -> !isInOtherEnvironment(it, user, application))
            .sorted(byDistance)
            .toList();
    List<Toolkit> releases =
        found.stream()
            .filter(it -> byDistance.compare(it, found.get(0)) == 0)
            .flatMap(it -> release(it).stream())
            .distinct()
            .toList();
    return releases.size() == 1 ? Optional.of(releases.get(0)) : Optional.empty();
  }

  private static boolean isInOtherEnvironment(
      GpuBinary compiler, GpuBinary user, Application application) {
    Matcher python = PACKAGES.matcher(path(compiler));
    Stream<String> around =
        Stream.concat(
            python.find() ? Stream.of(path(compiler).substring(0, python.start())) : Stream.empty(),
            application.dataFiles().stream()
                .flatMap(it -> KnownFiles.installation(it).stream())
                .filter(compiler.name()::startsWith));
    // Packages that are not installed yet lie in archives of their own, and are meant to meet.
    boolean isApart =
        compiler.location().parts().size() > 1
            && !compiler.location().parts().get(0).equals(user.location().parts().get(0));
    return !isApart && around.anyMatch(it -> !path(user).startsWith(it.replace('\\', '/')));
  }

  /** The name of NVRTC's built-ins has the minor version: .so.12.9, or 64_129.dll. */
  public static Optional<Toolkit> release(GpuBinary compiler) {
    return compiler
        .compilerRelease()
        .or(
            () ->
                DeclaredNeeds.nameOf(compiler)
                    .map(LibraryName::version)
                    .filter(version -> !version.isEmpty())
                    .map(it -> it.size() > 1 ? 10 * it.get(0) + it.get(1) : it.get(0))
                    .flatMap(
                        number ->
                            Toolkit.known().stream()
                                .filter(it -> 10 * it.major() + it.minor() == number)
                                .findFirst()));
  }

  private static boolean isWithin(Optional<String> version, List<String> range) {
    return range.isEmpty()
        || version
            .map(Compilers::rank)
            .filter(it -> it >= rank(range.get(0)) && it < rank(range.get(1)))
            .isPresent();
  }

  private static int rank(String version) {
    Matcher numbers = VERSION.matcher(version);
    return numbers.lookingAt()
        ? 1000 * Integer.parseInt(numbers.group(1)) + Integer.parseInt(numbers.group(2))
        : -1;
  }

  /**
   * Returns whether the file's package compiles kernels, and is there only because PyTorch brings
   * it.
   */
  public boolean isOnlyForPyTorch(GpuBinary file) {
    return mayServe(file) && packages.isOnlyFor(file, Set.of("torch", "pytorch"));
  }

  private static String path(GpuBinary file) {
    return file.name().replace('\\', '/');
  }

  private static int depth(String path) {
    return CharMatcher.is('/').countIn(path);
  }
}
