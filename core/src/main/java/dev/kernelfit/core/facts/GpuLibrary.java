package dev.kernelfit.core.facts;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Streams;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the tables know of a GPU library's name: its product, CUDA versions and packages. */
public final class GpuLibrary {
  private static final Map<String, Table.Row> PRODUCTS = new HashMap<>();
  private static final Map<String, List<Table.Row>> RELEASES =
      Table.load("library-releases.tsv").stream().collect(groupingBy(row -> row.get("product")));

  static {
    for (Table.Row row : Table.load("library-products.tsv")) {
      row.list("names").forEach(name -> PRODUCTS.put(LibraryName.stemOf(name), row));
    }
  }

  private final LibraryName name;
  private final Table.Row product;
  private final List<Table.Row> releases;
  private final List<Toolkit> cudas;

  private GpuLibrary(LibraryName name, Table.Row product) {
    this.name = name;
    this.product = product;
    List<Table.Row> all = RELEASES.getOrDefault(product.get("product"), List.of());
    // libcublas.so.10.0 is of CUDA 10.0, and libcublas.so.10 of a later one.
    int longest = all.stream().mapToInt(this::numbersInCommon).max().orElse(0);
    this.releases =
        all.stream().filter(row -> numbersInCommon(row) == Math.max(longest, 0)).toList();
    this.cudas =
        releases.stream().flatMap(row -> row.find("cuda").stream()).map(Toolkit::parse).toList();
  }

  /** Returns how many numbers a row's version has if the name's begins with them, and else -1. */
  private int numbersInCommon(Table.Row row) {
    Optional<String> version =
        row.get("version").equals("*")
            ? Optional.of("")
            : row.find(name.isDll() ? "dll" : "version");
    return version.map(LibraryName::numbers).filter(name::hasVersion).map(List::size).orElse(-1);
  }

  /** Returns the library with this SONAME, DLL name or path, also in a version not yet listed. */
  public static Optional<GpuLibrary> named(String soname) {
    return LibraryName.parse(soname)
        .flatMap(
            name ->
                Optional.ofNullable(PRODUCTS.get(name.stem()))
                    .map(product -> new GpuLibrary(name, product)));
  }

  /** Like {@link #named}, for a name as a message spells it: "cudart", or "libcublas.so.*". */
  public static Optional<GpuLibrary> spelled(String name) {
    String file = name.replaceFirst("\\.?[*\\[].*", "").replaceFirst("([.\\d]*)\\.dylib$", ".so$1");
    return named(file).or(() -> named(file + (file.contains("64_") ? ".dll" : ".so")));
  }

  /** Returns the SONAMEs that the library with this stem has for a CUDA major, oldest first. */
  public static List<String> sonames(String stem, Toolkit cuda) {
    return Stream.ofNullable(PRODUCTS.get(LibraryName.stemOf(stem)))
        .flatMap(product -> RELEASES.getOrDefault(product.get("product"), List.of()).stream())
        .filter(
            row -> major(row.find("cuda").map(Toolkit::parse)).equals(Optional.of(cuda.major())))
        .map(row -> "lib" + stem + ".so." + row.get("version"))
        .toList();
  }

  public LibraryName name() {
    return name;
  }

  /** Returns "cuDNN". */
  public String product() {
    return product.get("product");
  }

  /** Returns "cuDNN 9", or "cuFFT for CUDA 12" where the name tells the CUDA version. */
  public String title() {
    List<Toolkit> cudas = cudas();
    if (cudas.size() == 1) {
      int major = cudas.get(0).major();
      return product() + (product().startsWith("CUDA") ? " " : " for CUDA ") + major;
    }
    return product()
        + name.major()
            .filter(it -> it > 0 && vendor().isPresent() && !isFromDriver() && !isAnyVersion())
            .map(it -> " " + it)
            .orElse("");
  }

  /** The number in such a SONAME is not that of the product's release. */
  private boolean isAnyVersion() {
    return releases.stream().anyMatch(row -> row.get("version").equals("*"));
  }

  /** Returns true if the host's driver supplies it, as AMD's does the HIP runtime on Windows. */
  public boolean isFromDriver() {
    return product.get("origin").equals("driver") || (name.isDll() && name.stem().equals("amdhip"));
  }

  /** Returns true for libcuda, through which all of CUDA runs. */
  public boolean isCudaDriver() {
    return isFromDriver() && name.stem().matches("(?:nv)?cuda");
  }

  /** Returns the GPU vendor that makes it, or empty for a framework's library. */
  public Optional<Vendor> vendor() {
    return switch (product.get("origin")) {
      case "nvidia", "driver" -> Optional.of(Vendor.NVIDIA);
      case "amd" -> Optional.of(Vendor.AMD);
      default -> Optional.empty();
    };
  }

  /** Returns true if it holds or compiles kernels. */
  public boolean hasGpuCode() {
    return product.isYes("gpu_code");
  }

  /** Returns the first release of each CUDA major that has a library of this name, oldest first. */
  public List<Toolkit> cudas() {
    return cudas;
  }

  /**
   * Returns its packages by installer: {@code pip}, {@code conda}, {@code apt} for the vendor's
   * repository, {@code debian} and {@code maven}. Where the name serves several CUDA majors, they
   * are for this one, or else for the newest.
   */
  public Map<String, String> packages(Optional<Toolkit> cuda) {
    Optional<Table.Row> release =
        releases.stream()
            .filter(row -> major(row.find("cuda").map(Toolkit::parse)).equals(major(cuda)))
            .findFirst()
            .or(() -> releases.stream().reduce((older, newer) -> newer));
    Map<String, String> packages = new LinkedHashMap<>();
    release.ifPresent(
        row -> {
          row.find("pip").ifPresent(it -> packages.put("pip", it));
          row.find("conda").ifPresent(it -> packages.put("conda", it));
          if (!name.isDll()) {
            Streams.forEachPair(
                Stream.of("apt", "apt from ROCm 7.14"),
                row.list("vendor_apt").stream(),
                packages::put);
            row.find("debian").ifPresent(it -> packages.put("debian", it));
          }
          row.find("maven").ifPresent(it -> packages.put("maven", it));
        });
    return Collections.unmodifiableMap(packages);
  }

  /** Returns whether a package of this name has some release of it. */
  public boolean isIn(String packageName) {
    return productIn(packageName).equals(Optional.of(product()));
  }

  /** Returns the product that a package supplies, in any version. */
  public static Optional<String> productIn(String packageName) {
    return Optional.ofNullable(Suppliers.PRODUCTS.get(unversioned(packageName)));
  }

  private static String unversioned(String packageName) {
    return packageName
        .toLowerCase(Locale.ROOT)
        .replace('_', '-')
        .replaceAll("-(?:cu|cuda-?)\\d+x?$|[-.*\\d]+$", "");
  }

  /** Made when it is first needed, which a check of one file never does. */
  private static final class Suppliers {
    static final Map<String, String> PRODUCTS = new HashMap<>();

    static {
      RELEASES.forEach(
          (product, rows) ->
              rows.stream()
                  .flatMap(
                      row ->
                          Stream.of("pip", "conda", "vendor_apt", "debian")
                              .flatMap(it -> row.list(it).stream()))
                  .forEach(name -> PRODUCTS.putIfAbsent(unversioned(name), product)));
    }
  }

  private static Optional<Integer> major(Optional<Toolkit> cuda) {
    return cuda.map(Toolkit::major);
  }
}
