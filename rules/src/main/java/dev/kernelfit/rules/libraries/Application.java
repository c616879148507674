package dev.kernelfit.rules.libraries;

import com.google.common.collect.Sets;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.libraries.DeclaredNeeds.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Files that run together, and who uses whom. It knows no device. Not thread-safe. */
public final class Application {
  /** A file, and its dependency on another. */
  public record Use(GpuBinary user, Dependency dependency) {}

  private final Resolver resolver;
  private final Optional<ContainerImage> image;
  private final Optional<GpuBinary> program;
  private final boolean isNarrowed;
  private final List<String> dataFiles;
  private final List<String> installations;
  private final Set<GpuBinary> own = Sets.newIdentityHashSet();
  private final Set<GpuBinary> loaded = Sets.newIdentityHashSet();
  private final Set<GpuBinary> subjects = Sets.newIdentityHashSet();
  private final Map<String, Toolkit> cudaByFolder = new HashMap<>();
  private final List<GpuBinary> reached = new ArrayList<>();
  private final IdentityHashMap<GpuBinary, List<Use>> uses = new IdentityHashMap<>();

  Application(
      Resolver resolver,
      Optional<ContainerImage> image,
      List<GpuBinary> files,
      Optional<GpuBinary> program,
      boolean isNarrowed,
      List<String> dataFiles) {
    this.resolver = resolver;
    this.image = image;
    this.program = program;
    this.isNarrowed = isNarrowed;
    this.dataFiles = dataFiles;
    this.installations =
        dataFiles.stream().flatMap(it -> KnownFiles.installation(it).stream()).toList();
    own.addAll(files);
    program.ifPresent(it -> loaded.addAll(resolver.start(it)));
    for (GpuBinary file : files) {
      Cancellation.stopIfInterrupted();
      if (isProgram(file)
          || ((!isNarrowed || loaded.contains(file))
              && (file.mayHaveGpuCode() || resolver.isBinding(file)))) {
        subjects.add(file);
        reach(file);
        toldBy(file).ifPresent(cuda -> cudaByFolder.putIfAbsent(folderOf(file), cuda));
      }
    }
    for (int i = 0; i < reached.size(); i++) {
      Cancellation.stopIfInterrupted();
      GpuBinary user = reached.get(i);
      for (Dependency dependency : resolver.of(user)) {
        dependency.found().ifPresent(library -> reach(library).add(new Use(user, dependency)));
      }
    }
  }

  private List<Use> reach(GpuBinary file) {
    return uses.computeIfAbsent(
        file,
        unused -> {
          reached.add(file);
          return new ArrayList<>();
        });
  }

  /** Returns the container image that it is, if it is one. */
  public Optional<ContainerImage> image() {
    return image;
  }

  /** Returns the program that is started, if that is known. */
  public Optional<GpuBinary> program() {
    return program;
  }

  /** Returns whether only what its program loads is judged. */
  public boolean isNarrowed() {
    return isNarrowed;
  }

  /** Returns a file's {@link #needs} as the API shows them. */
  public List<Need> listedNeeds(GpuBinary file) {
    return needs(file).stream().map(it -> it.asNeed(cudaOf(file))).toList();
  }

  /** Returns whether this file gets an answer: it has GPU code, or needs a vendor's library. */
  public boolean isSubject(GpuBinary file) {
    return subjects.contains(file);
  }

  /** Returns the GPU libraries that a file needs, and what became of each. */
  public List<Dependency> needs(GpuBinary file) {
    return resolver.of(file).stream().filter(Dependency::isNeed).toList();
  }

  /** Returns the CUDA that a file's packages should be for: its own, or else its neighbours'. */
  public Optional<Toolkit> cudaOf(GpuBinary file) {
    return toldBy(file).or(() -> Optional.ofNullable(cudaByFolder.get(folderOf(file))));
  }

  private Optional<Toolkit> toldBy(GpuBinary file) {
    return needs(file).stream()
        .flatMap(need -> need.known().map(GpuLibrary::cudas).stream())
        .filter(cudas -> cudas.size() == 1)
        .map(cudas -> cudas.get(0))
        .max(Comparator.naturalOrder())
        .or(file::runtime);
  }

  private static String folderOf(GpuBinary file) {
    return file.name().substring(0, file.name().length() - file.location().fileName().length());
  }

  /** Returns the program that loads this file, if one does. */
  public Optional<GpuBinary> programOf(GpuBinary file) {
    return program.filter(unused -> loaded.contains(file));
  }

  private boolean has(GpuBinary file) {
    return own.contains(file);
  }

  private boolean isProgram(GpuBinary file) {
    return program.filter(file::equals).isPresent();
  }

  /** Returns whether its program cannot start without this file. */
  public boolean isRequired(GpuBinary file) {
    return loaded.contains(file)
        && (isProgram(file)
            || usesOf(file).stream().anyMatch(it -> it.dependency().kind() != Kind.PLUGIN));
  }

  public boolean isSelfContained() {
    return resolver.isSelfContained();
  }

  public List<Dependency> dependencies(GpuBinary file) {
    return resolver.of(file);
  }

  /** Returns the subjects, and all that they use. */
  public List<GpuBinary> reached() {
    return reached;
  }

  public List<Use> usesOf(GpuBinary library) {
    return uses.getOrDefault(library, List.of());
  }

  public List<String> dataFiles() {
    return dataFiles;
  }

  /** Returns what to get another build of, if the reader is not the one who builds this file. */
  public Optional<String> suppliedAs(GpuBinary file) {
    String fileName = file.location().fileName();
    return GpuLibrary.named(file.libraryName().orElse(fileName))
        .filter(library -> library.vendor().isPresent())
        .map(GpuLibrary::product)
        .or(() -> KnownFiles.packageOf(file.name()))
        .or(
            () ->
                Optional.of(fileName)
                    .filter(
                        it ->
                            !has(file)
                                || installations.stream().anyMatch(file.name()::startsWith)));
  }
}
