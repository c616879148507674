package dev.kernelfit.parsers.flags.buildsystems.cmake.configured;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import dev.kernelfit.parsers.flags.CommandReader;
import dev.kernelfit.parsers.flags.CompileCommand;
import dev.kernelfit.parsers.flags.command.MentionedVersions;
import dev.kernelfit.parsers.flags.command.OptionsFiles;
import dev.kernelfit.parsers.flags.command.ShellWords;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.text.TextFiles;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A folder that CMake has configured, with a Makefile or Ninja generator. */
public final class ConfiguredFolder {
  private static final String CACHE = "CMakeCache.txt";
  private static final Pattern CACHE_ENTRY = Pattern.compile("(?m)^(\\w+):\\w+=(.*)$");
  private static final Pattern SETTING =
      Pattern.compile("(?m)^set\\((\\w+) (\"?)(.*?)\\2\\)(?: #.*)?$");
  private static final Pattern SCRIPT_OF_FIND_CUDA =
      Pattern.compile(".*CMakeFiles/([^/]+)\\.dir/.*_generated_.*\\.cmake");
  private static final Pattern MODULE =
      Pattern.compile("(?!.*\\.dir[/\\\\])(?:.*[/\\\\])?(.*\\.(?:ptx|cubin|fatbin|hsaco))");
  private static final Pattern RELEASE = Pattern.compile("^\\d+\\.\\d+");
  private static final int MAX_LEVELS = 3;
  private static final int COPY_MILLIS = 2_000;
  private static final int MAX_FOLDERS_SEARCHED = 2_000;

  private final Path folder;
  private final Map<String, String> values = new HashMap<>();
  private final Map<Location, Set<GpuBinary>> byTarget = new LinkedHashMap<>();
  private final Map<Location, Unread> rejected = new LinkedHashMap<>();
  private final Map<Location, String> assumptions = new HashMap<>();

  private ConfiguredFolder(Path folder) throws IOException {
    this.folder = folder;
    values.putAll(entries(CACHE_ENTRY, folder.resolve(CACHE)));
  }

  /** Returns whether this is such a folder, or its cache. */
  public static boolean isAt(Path path) {
    return Files.isRegularFile(path.endsWith(CACHE) ? path : path.resolve(CACHE));
  }

  /**
   * Returns a binary for each target with GPU code. {@code stated} is used if it has no toolkit.
   */
  public static Inventory read(Path path, Optional<Toolkit> stated) throws IOException {
    return new ConfiguredFolder(path.endsWith(CACHE) ? path.resolveSibling("") : path)
        .inventory(path.toString(), stated);
  }

  private static Map<String, String> entries(Pattern form, Path file) throws IOException {
    return form.matcher(TextFiles.read(file))
        .results()
        .collect(
            Collectors.toMap(
                match -> match.group(1),
                match -> match.group(match.groupCount()),
                (first, last) -> last));
  }

  static BufferedReader open(Path file) throws IOException {
    return new BufferedReader(TextFiles.open(Files.newInputStream(file)));
  }

  private String value(String name) {
    return values.getOrDefault(name, "");
  }

  private Optional<Path> generatedFile() {
    String generator = value("CMAKE_GENERATOR");
    return generator.contains("Ninja") || generator.contains("Makefiles")
        ? Optional.of(folder.resolve(generator.contains("Ninja") ? "build.ninja" : "Makefile"))
        : Optional.empty();
  }

  private Inventory inventory(String name, Optional<Toolkit> stated) throws IOException {
    if (generatedFile().isEmpty()) {
      return Inventory.of(
          Unread.of(
              Location.of(name),
              Unread.Kind.NOT_EXAMINED,
              "was configured for "
                  + FlagProblem.quote(value("CMAKE_GENERATOR"))
                  + "; only Makefile and Ninja generators are read"));
    } else if (!Files.exists(generatedFile().get())) {
      throw new InvalidInputException("CMake has not finished configuring it; run cmake again");
    }
    Optional<Path> changed = changedInput();
    if (changed.isPresent()) {
      return Inventory.of(
          Unread.of(
              Location.of(name),
              Unread.Kind.NOT_EXAMINED,
              "was configured before " + changed.get() + " last changed; run cmake again"));
    }
    Path compiler =
        folder.resolve(
            "CMakeFiles/"
                + String.join(
                    ".",
                    value("CMAKE_CACHE_MAJOR_VERSION"),
                    value("CMAKE_CACHE_MINOR_VERSION"),
                    value("CMAKE_CACHE_PATCH_VERSION"))
                + "/CMakeCUDACompiler.cmake");
    if (Files.exists(compiler)) {
      values.putAll(entries(SETTING, compiler));
    }
    CommandReader commands = new CommandReader(toolkit().or(() -> stated));
    Consumer<TargetCommand> action = command -> add(command, name, commands);
    if (value("CMAKE_GENERATOR").contains("Ninja")) {
      NinjaFiles.forEachCommand(folder, action);
    } else {
      Makefiles.forEachCommand(folder, value("CMAKE_CACHEFILE_DIR"), action);
    }
    Inventory.Builder inventory = Inventory.builder(name).addAllUnread(rejected.values());
    byTarget.forEach((target, parts) -> inventory.addBinaries(linked(target, List.copyOf(parts))));
    return inventory.build();
  }

  /** Finds a file whose change would make the next build run CMake again. */
  private Optional<Path> changedInput() throws IOException {
    Path generated = generatedFile().orElseThrow();
    FileTime configured = Files.getLastModifiedTime(generated);
    List<String> inputs =
        new ArrayList<>(List.of(value("CMAKE_HOME_DIRECTORY") + "/CMakeLists.txt", CACHE));
    inputs.addAll(
        generated.endsWith("Makefile") ? Makefiles.inputs(folder) : NinjaFiles.inputs(generated));
    for (String input : inputs) {
      Path file = here(input);
      // Copying the folder dates its own files in any order.
      long slack =
          file.startsWith(folder)
                  && !value("CMAKE_HOME_DIRECTORY").equals(value("CMAKE_CACHEFILE_DIR"))
              ? COPY_MILLIS
              : 0;
      if (!input.startsWith(value("CMAKE_ROOT") + "/Modules/")
          && Files.exists(file)
          && Files.getLastModifiedTime(file).toMillis() > configured.toMillis() + slack) {
        return Optional.of(file.normalize());
      }
    }
    return Optional.empty();
  }

  private Optional<Toolkit> toolkit() {
    return Stream.of(
            value("CMAKE_CUDA_COMPILER_TOOLKIT_VERSION"),
            value("CMAKE_CUDA_COMPILER_ID").equals("NVIDIA")
                ? value("CMAKE_CUDA_COMPILER_VERSION")
                : "",
            value("CUDA_VERSION"))
        .flatMap(version -> RELEASE.matcher(version).results())
        .flatMap(release -> MentionedVersions.toolkitNamed(release.group()).stream())
        .findFirst();
  }

  /** Returns what a command's GPU code goes into: a target, or a file that is loaded alone. */
  private static String ownerOf(List<String> words, String target) {
    Matcher script = SCRIPT_OF_FIND_CUDA.matcher(Iterables.getLast(words, ""));
    int output = words.indexOf("-o") + 1;
    Matcher module = MODULE.matcher(output > 0 && output < words.size() ? words.get(output) : "");
    return script.matches() ? script.group(1) : module.matches() ? module.group(1) : target;
  }

  private void add(TargetCommand command, String name, CommandReader commands) {
    List<String> words = ShellWords.split(command.text());
    Location target = Location.of(name).member(ownerOf(words, command.target()));
    int and = words.indexOf("&&");
    boolean changesFolder = and > 1 && words.get(0).equals("cd");
    String directory = changesFolder ? words.get(and - 1) : value("CMAKE_CACHEFILE_DIR");
    try {
      List<String> arguments =
          withoutNative(
              ofFindCuda(changesFolder ? words.subList(and + 1, words.size()) : words), target);
      int source = arguments.indexOf("-c") + 1;
      commands
          .read(
              new CompileCommand(
                  directory,
                  source > 0 && source < arguments.size() ? arguments.get(source) : "",
                  arguments),
              () -> OptionsFiles.ifPresent(here(directory)))
          .ifPresent(
              binary ->
                  byTarget.computeIfAbsent(target, absent -> new LinkedHashSet<>()).add(binary));
    } catch (IOException | InvalidPathException | InvalidInputException refused) {
      rejected.putIfAbsent(
          target, Unread.of(target, Unread.Kind.BAD_INPUT, String.valueOf(refused.getMessage())));
    }
  }

  /** Returns where a path of the folder is now, since it may have been moved. */
  private Path here(String path) {
    String origin = value("CMAKE_CACHEFILE_DIR");
    return folder.resolve(
        (path + "/").startsWith(origin + "/") ? "." + path.substring(origin.length()) : path);
  }

  // The old FindCUDA module runs nvcc from a script for each source.
  private List<String> ofFindCuda(List<String> words) throws IOException {
    String script = words.isEmpty() ? "" : words.get(words.size() - 1);
    if (!words.contains("-P") || !script.contains("_generated_") || !script.endsWith(".cmake")) {
      return words;
    }
    Map<String, String> settings = new HashMap<>();
    SETTING
        .matcher(TextFiles.read(here(script)))
        .results()
        .forEach(match -> settings.putIfAbsent(match.group(1), match.group(3)));
    String configuration =
        words.stream()
            .filter(word -> word.startsWith("build_configuration:"))
            .map(word -> word.substring(word.indexOf('=') + 1))
            .findFirst()
            .orElse("");
    String flags =
        Stream.of(
                "CUDA_NVCC_FLAGS",
                "CUDA_NVCC_FLAGS_" + Ascii.toUpperCase(configuration),
                "nvcc_flags",
                "format_flag")
            .map(name -> settings.getOrDefault(name, ""))
            .collect(Collectors.joining(" "));
    // No shell is between, so nvcc gets the quotes of code="sm_80,compute_80".
    return Splitter.on(CharMatcher.anyOf("; "))
        .omitEmptyStrings()
        .splitToList("nvcc source.cu " + flags);
  }

  /** Replaces {@code -arch=native} with the GPUs that CMake found on its machine. */
  private List<String> withoutNative(List<String> words, Location target) {
    if (!words.contains("-arch=native") || !values.containsKey("CMAKE_CUDA_ARCHITECTURES_NATIVE")) {
      return words;
    }
    List<String> found =
        Splitter.on(';')
            .splitToStream(value("CMAKE_CUDA_ARCHITECTURES_NATIVE"))
            .filter(entry -> entry.matches("\\d+[af]?(-real)?"))
            .map(entry -> entry.replace("-real", ""))
            .toList();
    assumptions.put(
        target,
        "It builds for the GPUs of the machine that compiles it. That is taken to be the one that ran CMake, which "
            + (found.isEmpty()
                ? "had none, so that nvcc uses its default target."
                : "had sm_" + String.join(" and sm_", found) + "."));
    return words.stream()
        .flatMap(
            word ->
                word.equals("-arch=native")
                    ? found.stream()
                        .map(number -> "-gencode=arch=compute_" + number + ",code=sm_" + number)
                    : Stream.of(word))
        .toList();
  }

  /** Returns a target: the containers of all its compilations. */
  private GpuBinary linked(Location name, List<GpuBinary> parts) {
    GpuBinary.Builder binary = parts.get(0).toBuilder().location(name);
    // With one of CMake's GPU languages, a target is added to its list, and not to the flags.
    binary.buildTool(
        parts
            .get(0)
            .buildTool()
            .map(
                tool ->
                    tool.matches("nvcc|clang|hipcc")
                            && !(value("CMAKE_CUDA_COMPILER") + value("CMAKE_HIP_COMPILER"))
                                .isEmpty()
                        ? "cmake"
                        : tool));
    if (parts.size() > 1) {
      int ways = parts.stream().mapToInt(part -> part.possibilities().size()).max().orElse(0);
      binary
          .containers(
              parts.stream().flatMap(part -> part.containers().stream()).distinct().toList())
          .assumptions(
              parts.stream().flatMap(part -> part.assumptions().stream()).distinct().toList())
          .doubt(parts.stream().flatMap(part -> part.doubt().stream()).findFirst())
          .possibilities(
              IntStream.range(0, ways)
                  .mapToObj(
                      way ->
                          linked(
                              name,
                              parts.stream()
                                  .map(part -> fromNewest(part, ways - 1 - way))
                                  .toList()))
                  .toList());
    }
    return binary
        .addAllAssumptions(Optional.ofNullable(assumptions.get(name)).stream().toList())
        .build();
  }

  private static GpuBinary fromNewest(GpuBinary part, int steps) {
    List<GpuBinary> ways = part.possibilities();
    return ways.isEmpty() ? part : ways.get(Math.max(0, ways.size() - 1 - steps));
  }

  /**
   * Finds the folder that was last configured for a file's project, if that was after its last
   * change.
   */
  public static Optional<Path> findFor(Path buildFile) {
    Path file = buildFile.toAbsolutePath().normalize();
    Path root = file.resolveSibling("");
    for (Path above = root.getParent(); above != null; above = above.getParent()) {
      root = Files.exists(above.resolve("CMakeLists.txt")) ? above : root;
    }
    try (Stream<Path> folders =
        Files.find(root, MAX_LEVELS, (path, attributes) -> attributes.isDirectory())) {
      Optional<Path> newest = Optional.empty();
      FileTime latest = Files.getLastModifiedTime(file);
      for (Path folder :
          folders.limit(MAX_FOLDERS_SEARCHED).filter(ConfiguredFolder::isAt).toList()) {
        ConfiguredFolder configured = new ConfiguredFolder(folder);
        Optional<Path> generated = configured.generatedFile().filter(Files::exists);
        if (generated.isPresent()
            && file.startsWith(configured.value("CMAKE_HOME_DIRECTORY"))
            && Files.getLastModifiedTime(generated.get()).compareTo(latest) >= 0
            && configured.changedInput().isEmpty()) {
          latest = Files.getLastModifiedTime(generated.get());
          newest = Optional.of(folder);
        }
      }
      return newest;
    } catch (IOException
        | UncheckedIOException
        | InvalidPathException
        | InvalidInputException unreadable) {
      return Optional.empty();
    }
  }
}
