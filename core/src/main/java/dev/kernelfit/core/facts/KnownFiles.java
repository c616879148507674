package dev.kernelfit.core.facts;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a file's path alone tells. */
public final class KnownFiles {
  private static final int LONGEST_PATH = 4096;
  private static final Map<String, List<Pattern>> BY_ROLE =
      Table.load("known-files.tsv").stream()
          .collect(
              groupingBy(
                  row -> row.get("role"),
                  mapping(row -> Pattern.compile(row.get("pattern")), toList())));

  private KnownFiles() {}

  private static Optional<MatchResult> match(String role, String path) {
    String slashed = path.substring(Math.max(0, path.length() - LONGEST_PATH)).replace('\\', '/');
    for (Pattern pattern : BY_ROLE.getOrDefault(role, List.of())) {
      Matcher match = pattern.matcher(slashed).useTransparentBounds(true).useAnchoringBounds(false);
      // Only where a name starts, which is much faster than a search.
      int start = 0;
      do {
        if (match.region(start, slashed.length()).matches()) {
          return Optional.of(match);
        }
        start = slashed.indexOf('/', start) + 1;
      } while (start > 0);
    }
    return Optional.empty();
  }

  /** Returns whether an inventory keeps this file's name, though it is no binary. */
  public static boolean isDataFile(String path) {
    // A scan asks about every file, and these patterns reach no higher than a file's own folder.
    String tail = path.substring(path.lastIndexOf('/', path.lastIndexOf('/') - 1) + 1);
    return Stream.of("rocblas", "installed", "cache-sign")
        .anyMatch(role -> match(role, tail).isPresent());
  }

  /** Returns whether this is a part that its application does without. */
  public static boolean isOptional(String path) {
    return match("optional", path).isPresent();
  }

  /** Returns whether this is GPU code that its library loads only where it fits. */
  public static boolean isPerProcessor(String path) {
    return match("per-processor", path).isPresent();
  }

  /** Returns whether this lies in a cache of kernels or of packages, as far as its path tells. */
  public static boolean isCached(String path) {
    return match("cache", path).isPresent();
  }

  /** Returns how the names start in the cache that this file is a sign of. */
  public static Optional<String> cacheAround(String path) {
    return folderOf("cache-sign", path);
  }

  /** Returns whether this comes with the host's driver. */
  public static boolean isOfDriver(String path) {
    return match("driver", path).isPresent();
  }

  /** Returns whether a kernel of this name marks a profiler or debugger of NVIDIA's. */
  public static boolean isKernelOfTool(String kernel) {
    return match("tool-kernel", kernel).isPresent();
  }

  /** Returns whether a program reads this file as it runs, and could keep a module in it. */
  public static boolean isScript(String path) {
    return match("script", path).isPresent();
  }

  /** Returns whether GPU code that is quoted in this file is only there to be read or compiled. */
  public static boolean isIllustration(String path) {
    return match("illustration", path).isPresent();
  }

  /** Returns whether a language's runtime would load this, though nothing links to it. */
  public static boolean isModule(String path) {
    return match("module", path).isPresent();
  }

  /** Returns whether a package of this name brings or needs a GPU vendor's libraries. */
  public static boolean isGpuPackage(String name) {
    return match("gpu-package", name).isPresent() || GpuLibrary.productIn(name).isPresent();
  }

  /** Returns whether a folder on this path is named as tests' folders are. */
  public static boolean isAmongTests(String path) {
    return match("tests", path).isPresent();
  }

  /**
   * Returns whether this is test data of a language, which is often installed without a package.
   */
  public static boolean isOfLanguagesTests(String path) {
    return match("language-tests", path).isPresent();
  }

  /** Returns whether this is a package manager's list of packages. */
  public static boolean isIndex(String path) {
    return match("index", path).isPresent();
  }

  /** Returns whether a container gets a file of the host's driver at this path. */
  public static boolean isMounted(String path) {
    return match("mounted", path).isPresent();
  }

  /** Returns whether this program only runs the command that follows it. */
  public static boolean isLauncher(String path) {
    return match("launcher", path).isPresent();
  }

  /** Returns whether this is a library to link against, which cannot be run. */
  public static boolean isStub(String path) {
    return match("stub", path).isPresent();
  }

  /** Returns true for ptxas, NVVM and nvJitLink. */
  public static boolean isCompiler(String path) {
    return match("compiler", path).isPresent();
  }

  /** Returns whether a library of this name comes with the system, or with a language's runtime. */
  public static boolean isOfSystem(String soname) {
    return match("system", soname).or(() -> match("host", soname)).isPresent();
  }

  /** Returns whether a container gets a library of this name from its host. */
  public static boolean isOfHost(String soname) {
    return match("host", soname).isPresent() || isOfDriver(soname);
  }

  /** Returns the processor that this file of rocBLAS is for, or "" if it is for all. */
  public static Optional<String> rocblasProcessor(String path) {
    return match("rocblas", path).map(it -> it.group(1) == null ? "" : it.group(1));
  }

  /** Returns whether this lies among the files of a library that names them as rocBLAS does. */
  public static boolean isOfOtherTensileUser(String path) {
    return match("not-rocblas", path).isPresent();
  }

  /** Returns how the names start in the installation of packages that this file is a sign of. */
  public static Optional<String> installation(String path) {
    return folderOf("installed", path);
  }

  private static Optional<String> folderOf(String role, String path) {
    return match(role, path).map(it -> path.substring(0, path.length() - it.group().length()));
  }

  /** Returns the name of the package that a file is in. */
  public static Optional<String> packageOf(String path) {
    return match("package", path).map(it -> it.group(1));
  }

  /** Returns the path up to the end of that name. */
  public static Optional<String> packageRootOf(String path) {
    return match("package", path)
        .map(it -> path.substring(0, path.length() - it.end() + it.end(1)));
  }
}
