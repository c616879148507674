package dev.kernelfit.diagnosis.evidence;

import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.diagnosis.symptoms.Symptom.Kind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The libraries that a text's complaints of one kind name, and what supplies them.
 *
 * @param complaints all of them, as a loader often misses several libraries at once
 */
public record NamedLibraries(Clues complaints, Evidence evidence) {
  private static final Set<Kind> MISSING =
      Set.of(Kind.MISSING_LIBRARY, Kind.LIBRARY_NOT_LOADED, Kind.LIBRARY_SKIPPED);
  private static final int MOST_NAMES = 20;
  private static final Pattern OF_WINDOWS =
      Pattern.compile("(?i)\\.dll$|-windows-|64_\\d|^nvcuda$");

  public static NamedLibraries of(Symptom symptom, Evidence evidence) {
    Set<Kind> kinds = MISSING.contains(symptom.kind()) ? MISSING : Set.of(symptom.kind());
    return new NamedLibraries(
        evidence.clues().where(each -> kinds.contains(each.kind())), evidence);
  }

  /** Returns the names as the text spells them, without one that another only adds to. */
  private List<String> files() {
    List<String> all = complaints.all(Detail.LIBRARY).stream().limit(MOST_NAMES).toList();
    return all.stream()
        .filter(name -> all.stream().noneMatch(other -> other.startsWith(name + ".")))
        .toList();
  }

  public Optional<String> names() {
    return list(files());
  }

  /** Returns the products, such as "cuDNN and cuBLAS". */
  public Optional<String> products() {
    return list(
        wanted().stream().flatMap(it -> known(it).stream()).map(GpuLibrary::product).toList());
  }

  /** The names count for more than a path in the text, which under WSL may be Windows's. */
  public boolean isOnWindows() {
    return files().stream().noneMatch(name -> name.contains(".so"))
        && (evidence.clues().mentions("Windows")
            || files().stream().anyMatch(name -> OF_WINDOWS.matcher(name).find()));
  }

  public boolean areDylibs() {
    return files().stream().anyMatch(name -> name.endsWith(".dylib"));
  }

  /** Returns whether a name lacks its version, as only a link for developers does. */
  public boolean areLinks() {
    return complaints.all(Detail.NEEDS).isEmpty()
        && files().stream().anyMatch(name -> name.endsWith(".so") && known(name).isPresent());
  }

  /** Returns each product with its files, its CUDA version and its packages. */
  public Optional<String> supply() {
    Map<String, List<String>> byProduct = new LinkedHashMap<>();
    for (String file : wanted()) {
      String product = source(file).map(LibrarySource::title).orElse(file);
      byProduct.computeIfAbsent(product, absent -> new ArrayList<>()).add(file);
    }
    return list(byProduct.values().stream().map(this::supply).toList());
  }

  private List<String> wanted() {
    List<List<String>> needs = complaints.all(Detail.NEEDS);
    return needs.isEmpty() ? files() : needs.stream().flatMap(List::stream).distinct().toList();
  }

  private String supply(List<String> files) {
    String named = Words.list(files.stream().filter(it -> it.contains(".")).toList());
    return source(files.get(0))
        .map(
            it ->
                it.title()
                    + (named.isEmpty() ? "" : ", which has " + named)
                    + it.packages(installers()))
        .orElse("the package that has " + named);
  }

  private Optional<LibrarySource> source(String file) {
    return known(file).map(library -> LibrarySource.of(library, cuda()));
  }

  /** Returns those that this program's user has at hand, the likeliest first. */
  private List<String> installers() {
    Clues clues = evidence.clues();
    List<String> installers =
        clues.mentions("JavaCPP")
            ? List.of("maven", "apt", "conda")
            : clues.mentions("Python")
                ? List.of("pip", "conda", "apt")
                : List.of("apt", "debian", "conda", "pip");
    return installers.stream()
        .filter(each -> !areDylibs() && !(isOnWindows() && each.matches("apt|debian")))
        .toList();
  }

  /** Returns the program's CUDA version, which the name of another library may give away. */
  public Optional<Toolkit> cuda() {
    return complaints
        .only(Detail.WANTED_CUDA)
        .or(
            () ->
                files().stream()
                    .flatMap(file -> known(file).flatMap(LibrarySource::onlyCuda).stream())
                    .findFirst())
        .or(evidence::toolkit);
  }

  private static Optional<GpuLibrary> known(String file) {
    return GpuLibrary.spelled(file);
  }

  private static Optional<String> list(List<String> items) {
    List<String> distinct = items.stream().distinct().toList();
    return distinct.isEmpty() ? Optional.empty() : Optional.of(Words.list(distinct));
  }
}
