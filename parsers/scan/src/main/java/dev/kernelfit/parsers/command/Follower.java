package dev.kernelfit.parsers.command;

import static dev.kernelfit.parsers.command.Environment.UNKNOWN;

import com.google.common.base.Splitter;
import dev.kernelfit.core.CommandStep;
import dev.kernelfit.core.CommandStep.Kind;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.paths.MemberPaths;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Follows a command as the kernel and the launchers would, to the program that it ends in. */
public final class Follower {

  private static final Pattern SHELL = Pattern.compile("(?:a|ba|da)?sh");
  private static final Pattern SHEBANG =
      Pattern.compile("#![ \\t]*([^ \\t\\n]+)[ \\t]*([^\\n]*?)[ \\t]*(?:\\n|\\z)");
  private static final int MOST_FILES = 32;

  /** The largest script that is read. */
  public static final int LARGEST = 32 << 10;

  /** A file, with as much of its text as the scan kept. */
  public record Found(boolean isExecutable, boolean isProgram, Optional<String> text) {}

  /** The files that a command can reach, by their absolute paths. */
  public interface Root {
    /** Returns a program or a script. */
    Optional<Found> known(String path);

    /** Returns any file. This takes long. */
    Optional<Found> any(String path);

    /** Returns whether there is a program, a script or a link below this path. */
    boolean hasFolder(String path);

    /** Returns a path with its links followed. */
    String real(String path);
  }

  private final Root root;
  private final List<CommandStep> steps = new ArrayList<>();
  private boolean hasEnded;
  private int files;

  private Follower(Root root) {
    this.root = root;
  }

  /** Returns what an image's command does. */
  public static List<CommandStep> steps(ContainerImage image, Root root) {
    Follower follower = new Follower(root);
    Environment environment =
        new Environment(image.environment(), image.workingFolder().orElse("/"));
    environment.export("PATH", image.path());
    if (!image.command().isEmpty()) {
      follower.execute(image.command(), environment);
    }
    return follower.steps;
  }

  /**
   * Returns what is worth keeping of a file: all of a shell script, and of any other its first
   * line.
   */
  public static Optional<String> excerpt(String text) {
    Matcher line = SHEBANG.matcher(text);
    if (line.lookingAt()) {
      // A shell that is given the rest all the same stops at the bracket.
      return Optional.of(isForShell(text) ? text : line.group().replace("\n", "") + "\n(");
    }
    return Optional.of(text).filter(it -> !it.contains("\0"));
  }

  public static boolean isForShell(String text) {
    return text.startsWith("#!") && text.lines().findFirst().orElseThrow().contains("sh");
  }

  void execute(List<String> command, Environment environment) {
    String name = command.get(0);
    String path = environment.values.getOrDefault("PATH", "/bin:/usr/bin");
    List<String> places =
        name.contains("/")
            ? List.of(environment.absolute(name))
            : Splitter.on(':')
                .splitToStream(path)
                .map(it -> environment.absolute(it.isEmpty() ? name : it + "/" + name))
                .toList();
    if (++files > MOST_FILES
        || (places + environment.decisive().toString() + environment.folder).contains(UNKNOWN)) {
      stop(Kind.NOT_FOLLOWED, name);
      return;
    }
    for (Function<String, Optional<Found>> search :
        List.<Function<String, Optional<Found>>>of(root::known, root::any)) {
      for (String place : places) {
        Optional<Found> file = search.apply(place).filter(Found::isExecutable);
        if (file.isPresent()) {
          start(place, file.get(), command, environment);
          return;
        }
      }
    }
    boolean isMounted = MemberPaths.fileName(name).startsWith("nvidia-");
    stop(
        places.stream().anyMatch(this::has)
            ? Kind.NOT_EXECUTABLE
            : isMounted ? Kind.NOT_FOLLOWED : Kind.MISSING,
        name);
  }

  private void start(String path, Found file, List<String> command, Environment environment) {
    List<String> arguments = command.subList(1, command.size());
    Matcher line = SHEBANG.matcher(file.text().orElse(""));
    if (file.isProgram()) {
      run(path, command, environment);
    } else if (line.lookingAt()) {
      List<String> interpreted = new ArrayList<>(List.of(environment.absolute(line.group(1))));
      Stream.of(line.group(2), path).filter(it -> !it.isEmpty()).forEach(interpreted::add);
      interpreted.addAll(arguments);
      execute(interpreted, environment);
    } else {
      // A shell or a launcher would read it as a script after all.
      stop(
          file.text().isPresent() && steps.isEmpty() ? Kind.NO_INTERPRETER : Kind.NOT_FOLLOWED,
          path);
    }
  }

  private void run(String path, List<String> command, Environment environment) {
    String name = MemberPaths.fileName(path);
    boolean isShell = SHELL.matcher(name).matches();
    boolean launches =
        command.size() > 1 && (isShell || name.equals("env") || KnownFiles.isLauncher(name));
    steps.add(
        CommandStep.builder(launches ? Kind.LAUNCHES : Kind.RUNS, path)
            .environment(environment.decisive())
            .workingFolder(environment.folder)
            .build());
    if (launches && isShell) {
      new Shell(this, environment, real(path).endsWith("/dash")).start(command);
    } else if (launches) {
      List<String> arguments = command.subList(1, command.size());
      List<String> next =
          name.equals("env") ? afterEnv(arguments, environment) : afterInit(arguments);
      if (next.isEmpty() || next.get(0).startsWith("-")) {
        stop(Kind.NOT_FOLLOWED, path);
      } else {
        execute(next, environment);
      }
    }
  }

  /** Some options of init programs take a value, so only "--" shows where they end. */
  private static List<String> afterInit(List<String> words) {
    return words.subList(words.get(0).startsWith("-") ? words.indexOf("--") + 1 : 0, words.size());
  }

  private static List<String> afterEnv(List<String> words, Environment environment) {
    Deque<String> rest = new ArrayDeque<>(words);
    while (!rest.isEmpty() && rest.element().matches("(?s)-[iu-]|\\w+=.*")) {
      String word = rest.remove();
      int equals = word.indexOf('=');
      if (equals > 0) {
        environment.export(word.substring(0, equals), word.substring(equals + 1));
      } else if (word.equals("-i")) {
        environment.values.clear();
      } else if (word.equals("-u")) {
        environment.values.remove(rest.poll());
      }
    }
    return List.copyOf(rest);
  }

  /** Returns the text of a file that a shell reads. If that is not known, the steps end. */
  Optional<String> text(String path) {
    Optional<String> text =
        root.known(path).flatMap(Found::text).filter(it -> ++files <= MOST_FILES);
    if (text.isEmpty()) {
      stop(has(path) || path.contains(UNKNOWN) ? Kind.NOT_FOLLOWED : Kind.MISSING, path);
    }
    return text;
  }

  boolean has(String path) {
    return root.known(path).or(() -> root.any(path)).isPresent();
  }

  boolean hasFolder(String path) {
    return root.hasFolder(path);
  }

  String real(String path) {
    return root.real(path);
  }

  boolean goesOn() {
    return !hasEnded;
  }

  void stop(Kind why, String subject) {
    if (!hasEnded) {
      steps.add(
          CommandStep.builder(why, subject.replace(UNKNOWN, "...").replace("\r", "\\r")).build());
    }
    hasEnded = true;
  }
}
