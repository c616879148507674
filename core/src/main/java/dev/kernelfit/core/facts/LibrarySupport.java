package dev.kernelfit.core.facts;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableList;
import dev.kernelfit.core.ComputeCapability;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The GPUs that NVIDIA supports a release of one of its libraries on.
 *
 * @param product the library's name for people, such as cuDNN
 * @param since the first version to which this applies
 * @param lowest the lowest capability that is supported
 * @param highest the highest, if the library refuses GPUs that it does not know
 */
public record LibrarySupport(
    String product, String since, ComputeCapability lowest, Optional<ComputeCapability> highest) {
  private static final List<Table.Row> ROWS = Table.load("library-support.tsv");
  private static final List<String> STEMS =
      ROWS.stream().map(row -> LibraryName.stemOf(row.get("library"))).distinct().toList();
  private static final Comparator<Iterable<Integer>> VERSION_ORDER =
      Comparators.lexicographical(Comparator.<Integer>naturalOrder());

  /**
   * Looks a library up by its soname or its file's name. {@code libcudnn.so.9} gives what holds for
   * all of cuDNN 9, and {@code libcudnn_ops.so.9.12.0} what holds for that release.
   */
  public static Optional<LibrarySupport> of(String fileName) {
    return LibraryName.parse(fileName).flatMap(LibrarySupport::of);
  }

  /**
   * Like {@link #of}, for a library that this file needs. A path such as {@code tensorrt-8.6.jar}
   * tells the release that the file was built for.
   */
  public static Optional<LibrarySupport> neededBy(String path, String soname) {
    return GpuLibrary.named(soname)
        .flatMap(
            library ->
                Pattern.compile(
                        "(?i)" + Pattern.quote(library.product()) + "\\w*-(\\d+(?:\\.\\d+)+)")
                    .matcher(path)
                    .results()
                    .map(
                        it ->
                            new LibraryName(
                                library.name().stem(), LibraryName.numbers(it.group(1)), false))
                    .filter(
                        it ->
                            !library.name().version().isEmpty()
                                && it.hasVersion(library.name().version()))
                    .findFirst()
                    .or(() -> Optional.of(library.name()))
                    .flatMap(LibrarySupport::of));
  }

  private static Optional<LibrarySupport> of(LibraryName name) {
    List<Integer> latest =
        ImmutableList.<Integer>builder().addAll(name.version()).add(Integer.MAX_VALUE).build();
    return row(name.stem(), name.version())
        .map(
            row ->
                new LibrarySupport(
                    row.get("product"),
                    row.get("from"),
                    ComputeCapability.parse(row.get("lowest")),
                    row(name.stem(), latest)
                        .flatMap(it -> it.find("highest"))
                        .map(ComputeCapability::parse)));
  }

  /** Returns false, quickly, for most names of which no release is listed. */
  public static boolean mayList(String fileName) {
    return STEMS.stream().anyMatch(fileName.toLowerCase(Locale.ROOT)::contains);
  }

  private static Optional<Table.Row> row(String stem, List<Integer> version) {
    return ROWS.stream()
        .filter(row -> (stem + "_").startsWith(row.get("library").toLowerCase(Locale.ROOT) + "_"))
        .filter(
            row -> {
              List<Integer> from = LibraryName.numbers(row.get("from"));
              // A library that never left version 0 needs no number to be placed.
              return from.equals(List.of(0)) || VERSION_ORDER.compare(from, version) <= 0;
            })
        .reduce((older, newer) -> newer);
  }

  /** Returns false if this holds for every release of the library. */
  public boolean hasOlderReleases() {
    return !since.equals("0");
  }

  /** Returns whether this release is for other GPUs only. */
  public boolean excludes(ComputeCapability gpu) {
    return gpu.compareTo(lowest) < 0 || predates(gpu);
  }

  /** Returns whether this release is for older GPUs only. */
  public boolean predates(ComputeCapability gpu) {
    return highest.filter(it -> it.compareTo(gpu) < 0).isPresent();
  }
}
