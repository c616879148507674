package dev.kernelfit;

import static java.util.Comparator.comparing;

import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.Toolkits;
import dev.kernelfit.core.paths.MemberPaths;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.files.IoErrors;
import dev.kernelfit.rules.ApplicationVerdict;
import dev.kernelfit.rules.InProcess;
import dev.kernelfit.rules.Outcome;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Says whether a native library would load and run in this JVM, before {@code System.load} tries.
 *
 * <pre>{@code
 * Preflight here = Preflight.here();
 * Path library = here.best(List.of(cuda13, cuda12)).orElse(cpuOnly);
 * System.load(library.toAbsolutePath().toString());
 * }</pre>
 *
 * <p>It judges for the GPUs that this process can see, with its JIT variables, the libraries that
 * it has loaded, and those that the system's loader would find. It loads no native code. Bad input
 * is never thrown: a library that cannot be read is {@link Outcome#UNKNOWN}.
 *
 * <p>Immutable. An interrupt ends a call with a {@link CancellationException}.
 */
public final class Preflight {
  private static final String NO_GPU = "has no GPU to run on";

  private final Machine machine;
  private final ClassLoader classes;

  private Preflight(Machine machine, ClassLoader classes) {
    this.machine = machine;
    this.classes = classes;
  }

  /**
   * Probes this machine's GPUs once, as {@link Devices#localReport} describes. Libraries are looked
   * for at each check, and resources with this thread's context class loader.
   */
  public static Preflight here() {
    return new Preflight(
        VisibleGpus.of(Fleets.local().machines().get(0), System.getenv()),
        Objects.requireNonNullElseGet(
            Thread.currentThread().getContextClassLoader(), ClassLoader::getSystemClassLoader));
  }

  /** Returns a copy that finds resources with this class loader. */
  public Preflight withClassLoader(ClassLoader loader) {
    return new Preflight(machine, loader);
  }

  /**
   * Judges a library where it lies. Of several visible GPUs, the one on which it does worst
   * decides. Without a GPU it {@link Outcome#FAILS}.
   */
  public ApplicationVerdict check(Path library) {
    Path file = SystemLoader.real(library);
    if (machine.devices().isEmpty()) {
      return unreadable(file.toString(), NO_GPU);
    }
    try {
      return check(
          Inventories.scan(file), Optional.ofNullable(file.getParent()), name -> Optional.empty());
    } catch (IOException e) {
      return unreadable(file.toString(), IoErrors.cause(e));
    }
  }

  /**
   * Judges a library on the class path, such as {@code natives/linux/libk.so}. The libraries that
   * it needs and that lie in the same folder of the class path are taken to be unpacked and loaded
   * with it.
   */
  public ApplicationVerdict checkResource(String name) {
    String path = name.startsWith("/") ? name : "/" + name;
    if (machine.devices().isEmpty()) {
      return unreadable(path, NO_GPU);
    }
    try {
      Optional<Inventory> library = ClassPathLibraries.read(classes, path);
      return library.isEmpty()
          ? unreadable(path, "is not on the class path")
          : check(
              library.get(),
              Optional.empty(),
              it -> ClassPathLibraries.read(classes, MemberPaths.folder(path) + it));
    } catch (IOException e) {
      return unreadable(path, IoErrors.cause(e));
    }
  }

  /**
   * Returns the best of the builds that are known to load: machine code before JIT, then the newer
   * CUDA, then the earlier in the list.
   */
  public Optional<Path> best(List<Path> variants) {
    return best(variants, this::check);
  }

  /** Does for resources what {@link #best} does for files. */
  public Optional<String> bestResource(List<String> variants) {
    return best(variants, this::checkResource);
  }

  /**
   * Returns only if the library is known to load.
   *
   * @throws UnsatisfiedLinkError otherwise, with the cause and the fix as its message
   */
  public void require(Path library) {
    require(check(library));
  }

  /** Does for a resource what {@link #require(Path)} does for a file. */
  public void requireResource(String name) {
    require(checkResource(name));
  }

  /**
   * For build tools: stores the inventories of the GPU libraries on a class path, so that {@link
   * #checkResource} need not unpack them. One is used only for a library of the same size and
   * checksum.
   *
   * @param classPath jars and folders of resources
   * @param resources a folder that goes into the jar. Its {@code META-INF/kernelfit} is replaced.
   */
  public static void storeInventories(List<Path> classPath, Path resources, ScanOptions options)
      throws IOException {
    ClassPathLibraries.store(classPath, resources, options);
  }

  private static void require(ApplicationVerdict verdict) {
    if (!verdict.loads()) {
      throw new UnsatisfiedLinkError(
          verdict.explanation()
              + verdict.fixes().stream().findFirst().map(it -> " Fix: " + it).orElse(""));
    }
  }

  private ApplicationVerdict check(
      Inventory library, Optional<Path> folder, FoundLibraries.Neighbours neighbours)
      throws IOException {
    FoundLibraries found = new FoundLibraries(library, folder, neighbours, machine);
    Cancellation.stopIfInterrupted();
    return InProcess.check(library, found.inventory(), found.machine());
  }

  private ApplicationVerdict unreadable(String name, String reason) {
    Cancellation.stopIfInterrupted();
    return InProcess.check(
        Inventory.of(Unread.of(Location.of(name), Unread.Kind.BAD_INPUT, reason)),
        Inventory.builder("").build(),
        machine);
  }

  private static <T> Optional<T> best(List<T> variants, Function<T, ApplicationVerdict> check) {
    Comparator<ApplicationVerdict> order =
        comparing(ApplicationVerdict::outcome, Outcome.BY_SEVERITY)
            .thenComparing(Preflight::cuda, Comparator.reverseOrder());
    return variants.stream()
        .map(it -> Map.entry(it, check.apply(it)))
        .filter(it -> it.getValue().loads())
        .min(Map.Entry.comparingByValue(order))
        .map(Map.Entry::getKey);
  }

  /** A library without kernels shows its CUDA by the libraries that it needs. */
  private static Toolkit cuda(ApplicationVerdict verdict) {
    return verdict.verdicts().stream()
        .flatMap(
            it ->
                Stream.concat(
                    Toolkits.newestIn(it.binary()).stream(),
                    it.needs().stream().flatMap(need -> need.minimumCuda().stream())))
        .max(Comparator.naturalOrder())
        .orElse(Toolkit.of(1, 0));
  }
}
