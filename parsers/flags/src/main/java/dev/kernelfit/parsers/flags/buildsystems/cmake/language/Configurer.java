package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import com.google.common.collect.Maps;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.engine.CompileStep;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Span;
import dev.kernelfit.parsers.flags.source.Word;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Works out what CMake would configure for a file, within the project that it belongs to. */
public final class Configurer {
  /** What decides any CMake project. */
  public static final String ADVICE = "Run cmake -B build, and give --build build.";

  private static final int MAX_FOLDERS_UP = 8;

  private final Sources sources;
  private final Map<String, Value> definitions;
  private final Map<String, Value> environment;
  private final Map<Integer, Boolean> choices;
  // Each with a test for the toolkits that it holds for.
  private final Map<Predicate<Toolkit>, Configuration> runs = new LinkedHashMap<>();
  private final Map<Toolkit, Configuration> byToolkit = new HashMap<>();

  /** The words are placed in the buffer. {@code choices} decide conditions that are not known. */
  public Configurer(
      Sources sources,
      Map<String, Word> definitions,
      Map<String, Word> environment,
      Map<Integer, Boolean> choices) {
    this.sources = sources;
    this.definitions = Maps.transformValues(definitions, this::valueOf);
    this.environment = Maps.transformValues(environment, this::valueOf);
    this.choices = choices;
  }

  private Value valueOf(Word word) {
    Span span = word.span();
    if (word.text().contains("${") || word.text().contains("env{")) {
      return Value.gap(span.start());
    }
    return span.end() - span.start() == word.length()
        ? Value.written(word.text(), span.start())
        : Value.made(word.text(), span.start());
  }

  /** Configures the project of the buffer or, if that is a file of presets, the one beside it. */
  public Configuration with(Toolkit toolkit) {
    return byToolkit.computeIfAbsent(
        toolkit,
        absent ->
            runs.entrySet().stream()
                .filter(run -> run.getKey().test(toolkit))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseGet(() -> configure(toolkit)));
  }

  private Configuration configure(Toolkit toolkit) {
    Path file = sources.bufferPath();
    boolean isPresets = sources.isPresets;
    Path own = isPresets ? file.resolveSibling("CMakeLists.txt") : file;
    Optional<Path> root = isPresets ? Optional.of(own).filter(sources::exists) : rootOf(file);
    Run run = new Run(toolkit, root.orElse(own), root.isEmpty(), !isPresets || root.isPresent());
    Predicate<Toolkit> sameRun = run.interpreter.project.sameRun();
    if (!isPresets && !run.interpreter.hasReachedBuffer && !root.orElse(file).equals(file)) {
      run = new Run(toolkit, file, true, true);
      sameRun = sameRun.and(run.interpreter.project.sameRun());
    } else if (root.equals(Optional.of(file))
        && sources.exists(file.resolveSibling("../CMakeLists.txt").normalize())) {
      run.interpreter.assumptions.add(
          "It is taken to be configured on its own, and not as a part of the project above it.");
    }
    Configuration configuration = run.result();
    runs.put(sameRun, configuration);
    return configuration;
  }

  /** Returns the file itself if it declares a project, or else the outermost one around it. */
  private Optional<Path> rootOf(Path file) {
    Optional<Path> root = Optional.empty();
    Path candidate = file.resolveSibling("CMakeLists.txt");
    for (int up = 0; up < MAX_FOLDERS_UP && !root.equals(Optional.of(file)); up++) {
      boolean exists = candidate.equals(file) || sources.exists(candidate);
      if (exists && declaresProject(candidate)) {
        root = Optional.of(candidate);
      } else if (!exists && root.isPresent()) {
        break;
      }
      candidate = candidate.resolveSibling("../CMakeLists.txt").normalize();
    }
    return root;
  }

  private boolean declaresProject(Path file) {
    try {
      return declaresProject(sources.calls(file, -1));
    } catch (NotFollowed malformed) {
      return false;
    }
  }

  private static boolean declaresProject(List<Call> calls) {
    return calls.stream()
        .anyMatch(call -> call.name().equals("project") || declaresProject(call.body()));
  }

  /** One run of the interpreter, and what it found. */
  private final class Run {
    final Interpreter interpreter;
    private Optional<NotFollowed> obstacle = Optional.empty();
    private boolean stops;

    Run(Toolkit toolkit, Path file, boolean isFragment, boolean exists) {
      interpreter = new Interpreter(sources, toolkit, choices);
      interpreter.variables.isFragment = isFragment;
      interpreter.project.start(file.resolveSibling(""), definitions, environment);
      try {
        stops = exists && !interpreter.runFolder(file);
        if (stops) {
          throw new NotFollowed(interpreter.lastError, "stops CMake with these options");
        }
      } catch (NotFollowed e) {
        obstacle = Optional.of(e);
      }
    }

    Configuration result() {
      Compilations compilations = new Compilations(interpreter);
      List<CompileStep> steps = compilations.steps();
      Optional<NotFollowed> why = obstacle.or(compilations::obstacle);
      return new Configuration(
          steps,
          why.map(
              it ->
                  FlagProblem.undecided(
                      sources.word("", it.address),
                      "The targets are unknown: "
                          + sources.quote(it.address)
                          + ", "
                          + it.reason()
                          + ". "
                          + ADVICE)),
          why.stream()
              .mapToInt(it -> it.address)
              .filter(interpreter.openConditions::contains)
              .findFirst(),
          stops,
          interpreter.project.namedToolkit);
    }
  }
}
