package dev.kernelfit.rules.libraries;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.RunningProcess;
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
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Files that run together, and who uses whom. It knows no device. Not thread-safe. */
public final class Application {
  /** A file, and its dependency on another. */
  public record Use(GpuBinary user, Dependency dependency) {}

  private final Resolver resolver;
  private final Compilers compilers;
  private final Optional<ContainerImage> image;
  private final Command command;
  private final Optional<RunningProcess> process;
  private final List<GpuBinary> programs;
  private final Set<GpuBinary> unreached = Sets.newIdentityHashSet();
  private final ListMultimap<String, GpuBinary> byNeededName = ArrayListMultimap.create();
  private final boolean isNarrowed;
  private final List<String> dataFiles;
  private final List<String> installations;
  private final Set<GpuBinary> own = Sets.newIdentityHashSet();
  private final IdentityHashMap<GpuBinary, GpuBinary> programByFile = new IdentityHashMap<>();
  private final Set<GpuBinary> subjects = Sets.newIdentityHashSet();
  private final Map<String, Toolkit> cudaByFolder = new HashMap<>();
  private final List<GpuBinary> reached = new ArrayList<>();
  private final IdentityHashMap<GpuBinary, List<Use>> uses = new IdentityHashMap<>();

  /** The workload, if one is named, is these programs and those files that it selects. */
  Application(
      Resolver resolver,
      Packages packages,
      Compilers compilers,
      Optional<ContainerImage> image,
      Command command,
      Optional<RunningProcess> process,
      List<GpuBinary> files,
      List<GpuBinary> programs,
      Optional<Predicate<GpuBinary>> workload,
      List<String> dataFiles) {
    this.resolver = resolver;
    this.compilers = compilers;
    this.image = image;
    this.command = command;
    this.process = process;
    this.programs = programs;
    this.isNarrowed = workload.isPresent();
    this.dataFiles = dataFiles;
    this.installations =
        dataFiles.stream().flatMap(it -> KnownFiles.installation(it).stream()).toList();
    own.addAll(files);
    programs.forEach(
        program ->
            resolver.start(program).forEach(file -> programByFile.putIfAbsent(file, program)));
    List<GpuBinary> candidates =
        files.stream()
            .filter(
                file ->
                    isProgram(file)
                        || file.mayHaveGpuCode()
                        || resolver.isBinding(file)
                        || compilers.mayServe(file)
                        || (resolver.lacksOwnLibrary(file) && packages.of(file).isEmpty()))
            .toList();
    workload
        .map(
            isSelected ->
                files.stream()
                    .filter(
                        file ->
                            programByFile.containsKey(file)
                                || isPackedInProgram(file)
                                || isSelected.test(file))
                    .toList())
        .orElse(candidates)
        .forEach(this::reach);
    for (int i = 0; i < reached.size(); i++) {
      Cancellation.stopIfInterrupted();
      GpuBinary user = reached.get(i);
      for (Dependency dependency : resolver.of(user)) {
        dependency.found().ifPresent(library -> reach(library).add(new Use(user, dependency)));
      }
    }
    for (GpuBinary file : candidates) {
      (uses.containsKey(file) ? subjects : unreached).add(file);
      toldBy(file).ifPresent(cuda -> cudaByFolder.putIfAbsent(folderOf(file), cuda));
    }
    for (GpuBinary file : isNarrowed ? reached : files) {
      file.linkage().ifPresent(it -> it.libraries().forEach(name -> byNeededName.put(name, file)));
    }
  }

  /** A program unpacks what it carries, and may load any of it. */
  private boolean isPackedInProgram(GpuBinary file) {
    return programs.stream().anyMatch(it -> file.name().startsWith(it.name() + "!/"));
  }

  public Compilers compilers() {
    return compilers;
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

  /** Returns how it starts. */
  public Command command() {
    return command;
  }

  /** Returns the process that it is, if it is one. */
  public Optional<RunningProcess> process() {
    return process;
  }

  /** Returns the programs that are started, if they are known. */
  public List<GpuBinary> programs() {
    return programs;
  }

  /** Returns whether this file would get an answer if no workload were named. */
  public boolean isUnreached(GpuBinary file) {
    return unreached.contains(file);
  }

  /** Returns whether only a named workload is judged. */
  public boolean isNarrowed() {
    return isNarrowed;
  }

  /** Returns a file's {@link #needs} as the API shows them. */
  public List<Need> listedNeeds(GpuBinary file) {
    return needs(file).stream().map(it -> it.asNeed(file.location(), cudaOf(file))).toList();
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
    return Optional.ofNullable(programByFile.get(file));
  }

  private boolean has(GpuBinary file) {
    return own.contains(file);
  }

  private boolean isProgram(GpuBinary file) {
    return programs.contains(file);
  }

  /** Returns whether its program cannot start without this file, or its process has loaded it. */
  public boolean isRequired(GpuBinary file) {
    if (process.isPresent()) {
      return has(file);
    }
    return programByFile.containsKey(file)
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

  /**
   * Returns all the files that link to this one or are known to open it, with or without GPU code.
   */
  public List<GpuBinary> usersOf(GpuBinary library) {
    Stream<GpuBinary> linking =
        Stream.concat(library.libraryName().stream(), Stream.of(library.location().fileName()))
            .distinct()
            .flatMap(name -> byNeededName.get(name).stream())
            .filter(
                user ->
                    !uses.containsKey(user)
                        && resolver.of(user).stream()
                            .anyMatch(it -> it.found().equals(Optional.of(library))));
    return Stream.concat(
            usesOf(library).stream()
                .filter(use -> use.dependency().kind() != Kind.PLUGIN)
                .map(Use::user),
            linking)
        .toList();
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
