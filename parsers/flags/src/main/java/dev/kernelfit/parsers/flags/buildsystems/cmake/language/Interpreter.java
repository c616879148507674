package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import com.google.common.base.Ascii;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.tasks.Cancellation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/**
 * Follows a project's files, blocks and functions once, for one toolkit. Its methods return whether
 * the call after them is reached.
 */
final class Interpreter {
  private static final int MAX_WORK = 2_000_000;
  private static final int MAX_DEPTH = 200;
  private static final int MAX_RANGE = 10_000;

  final Sources sources;
  final Variables variables = new Variables();
  final Branching branching = new Branching(variables.store);
  final Policies policies = new Policies(variables);
  final IdleSettings idle = new IdleSettings(this);
  final Targets targets = new Targets(this);
  final Project project;
  final Set<String> assumptions = new LinkedHashSet<>();

  /** The conditions that were not known. */
  final Set<Integer> openConditions = new HashSet<>();

  boolean hasReachedBuffer;

  /** The last error message that the project gave. */
  int lastError;

  private final Commands commands = new Commands(this);
  private final Map<Integer, Boolean> choices;
  private final Map<String, Call> definitions = new HashMap<>();

  private long work;
  private int depth;

  /** {@code choices} decide conditions that are not known, by their addresses. */
  Interpreter(Sources sources, Toolkit toolkit, Map<Integer, Boolean> choices) {
    this.sources = sources;
    this.choices = choices;
    this.project = new Project(this, toolkit);
  }

  /** Runs the CMakeLists.txt of a folder, or a fragment, in the current scope. */
  boolean runFolder(Path file) {
    variables.set("CMAKE_CURRENT_SOURCE_DIR", textOf(file.resolveSibling("")));
    targets.enterFolder();
    boolean goesOn = runFile(file);
    targets.leaveFolder();
    return goesOn;
  }

  boolean runFile(Path file) {
    List<Call> calls = sources.calls(file, variables.call);
    hasReachedBuffer |= file.equals(sources.bufferPath());
    Optional<Value> outer = variables.ifSet("CMAKE_CURRENT_LIST_FILE");
    Map<String, Value> macroArguments = variables.macroArguments;
    variables.macroArguments = Map.of();
    setCurrentFile(file);
    boolean goesOn = branching.leftBy("return", () -> run(calls));
    outer.ifPresent(path -> setCurrentFile(resolve(path)));
    variables.macroArguments = macroArguments;
    return goesOn;
  }

  private void setCurrentFile(Path file) {
    variables.set("CMAKE_CURRENT_LIST_FILE", textOf(file));
    variables.set("CMAKE_CURRENT_LIST_DIR", textOf(file.resolveSibling("")));
  }

  static String textOf(Path path) {
    return path.toString().replace('\\', '/');
  }

  private Path pathOf(String text) {
    return sources.bufferPath().getFileSystem().getPath(text);
  }

  /** Returns a path that a call names, taken from the current source folder. */
  Path resolve(Value path) {
    Value folder = variables.valueOf("CMAKE_CURRENT_SOURCE_DIR");
    if (!path.isKnown() || !folder.isKnown()) {
      throw new NotFollowed(variables.call, "names a file whose path is not known");
    }
    return pathOf(folder.text()).resolve(path.text()).normalize();
  }

  /** Knows only the project's own files: any other may differ on the machine that builds. */
  Truth isOnDisk(String path, boolean asFolder) {
    if (sources.isPasted() || !path.startsWith(variables.valueOf("CMAKE_SOURCE_DIR") + "/")) {
      return Truth.UNKNOWN;
    }
    return Truth.of(asFolder ? Files.isDirectory(pathOf(path)) : Files.exists(pathOf(path)));
  }

  Truth hasCommand(String name) {
    return definitions.containsKey(Ascii.toLowerCase(name)) ? Truth.TRUE : Truth.UNKNOWN;
  }

  boolean inNewScope(BooleanSupplier body) {
    Store.Owner outer = variables.scope;
    variables.scope = variables.store.create(outer);
    boolean goesOn = body.getAsBoolean();
    variables.scope = outer;
    return goesOn;
  }

  private boolean run(List<Call> calls) {
    if (++depth > MAX_DEPTH) {
      throw new NotFollowed(
          variables.call, "is nested more than " + MAX_DEPTH + " deep, the limit");
    }
    spend();
    boolean goesOn = true;
    for (int i = 0; goesOn && i < calls.size(); i++) {
      goesOn = run(calls.get(i));
    }
    depth--;
    return goesOn;
  }

  private boolean run(Call call) {
    variables.call = call.address();
    spend();
    try {
      return switch (call.name()) {
        case "if" -> runIf(call);
        case "foreach" -> branching.leftBy("break", () -> runForeach(call));
        case "while" -> branching.leftBy("break", () -> runWhile(call));
        case "block" -> runBlock(call);
        case "function", "macro" -> define(call);
        case "return", "break", "continue" -> leave(call);
        case "include_guard" ->
            isFirstInclusion(call)
                || leave(new Call("return", call.span(), List.of(), List.of(), Optional.empty()));
        default ->
            definitions.containsKey(call.name())
                ? invoke(definitions.get(call.name()), variables.arguments(call))
                : commands.run(call);
      };
    } catch (IndexOutOfBoundsException | IllegalArgumentException | ArithmeticException wrong) {
      throw new NotFollowed(call.address(), "has arguments that its command does not take");
    }
  }

  private boolean isFirstInclusion(Call guard) {
    String mark = "included " + variables.valueOf("CMAKE_CURRENT_LIST_FILE");
    Store.Owner owner = guard.mentions("GLOBAL") ? variables.cache : variables.scope;
    Optional<Value> before = variables.store.get(owner, mark);
    if (before.filter(Value::isKnown).isPresent()) {
      return false;
    }
    variables.store.put(owner, mark, Optional.of(Value.EMPTY));
    return true;
  }

  private void spend() {
    Cancellation.stopIfInterrupted();
    if (++work + variables.store.work() > MAX_WORK) {
      throw new NotFollowed(variables.call, "is reached after more steps than the limit");
    }
  }

  private boolean runIf(Call branch) {
    if (!branch.name().endsWith("if") || branch.next().isEmpty()) {
      return run(branch.body());
    }
    variables.call = branch.address();
    Truth truth = Condition.of(branch.arguments(), this);
    if (truth == Truth.UNKNOWN && choices.containsKey(branch.address())) {
      truth = Truth.of(choices.get(branch.address()));
    }
    Call next = branch.next().get();
    return switch (truth) {
      case TRUE -> run(branch.body());
      case FALSE -> {
        idle.skipped(branch);
        yield runIf(next);
      }
      case UNKNOWN -> {
        openConditions.add(branch.address());
        yield branching.either(branch.address(), () -> run(branch.body()), () -> runIf(next));
      }
    };
  }

  private boolean runForeach(Call loop) {
    List<Value> arguments = variables.arguments(loop);
    String name = arguments.get(0).text();
    Optional<Value> before = variables.store.get(variables.scope, name);
    for (Value item : itemsOf(arguments.subList(1, arguments.size()))) {
      BooleanSupplier round =
          () -> {
            variables.set(name, item);
            return runRound(loop);
          };
      // A gap may be any number of items.
      if (!(item.isKnown()
          ? round.getAsBoolean()
          : branching.either(item.cause(), round, () -> true))) {
        return false;
      }
    }
    variables.store.put(variables.scope, name, before);
    return true;
  }

  private boolean runRound(Call loop) {
    return branching.leftBy("continue", () -> run(loop.body()));
  }

  private List<Value> itemsOf(List<Value> arguments) {
    String form = arguments.isEmpty() ? "" : arguments.get(0).text();
    List<Value> rest = arguments.subList(Math.min(1, arguments.size()), arguments.size());
    if (arguments.stream().anyMatch(word -> word.is("ZIP_LISTS"))) {
      throw new NotFollowed(variables.call, "is a kind of loop that is not followed");
    } else if (form.equals("RANGE")) {
      return rest.stream().allMatch(Value::isKnown)
          ? range(rest.stream().map(each -> Integer.parseInt(each.text())).toList())
          : List.of(Value.gapFrom(rest, variables.call));
    } else if (!form.equals("IN")) {
      return arguments;
    }
    List<Value> items = new ArrayList<>();
    boolean namesLists = false;
    for (Value word : rest) {
      if (word.is("LISTS") || word.is("ITEMS")) {
        namesLists = word.is("LISTS");
      } else {
        items.addAll(
            namesLists && word.isKnown() ? variables.valueOf(word.text()).items() : List.of(word));
      }
    }
    return items;
  }

  private List<Value> range(List<Integer> bounds) {
    int first = bounds.size() == 1 ? 0 : bounds.get(0);
    int last = bounds.get(bounds.size() == 1 ? 0 : 1);
    int step = bounds.size() > 2 ? bounds.get(2) : first > last ? -1 : 1;
    long count = ((long) last - first) / step + 1;
    return count > MAX_RANGE
        ? List.of(Value.hostGap(variables.call))
        : IntStream.range(0, (int) count)
            .mapToObj(i -> variables.made(String.valueOf(first + i * step)))
            .toList();
  }

  private boolean runWhile(Call loop) {
    while (true) {
      variables.call = loop.address();
      Truth truth = Condition.of(loop.arguments(), this);
      if (truth != Truth.TRUE) {
        return truth == Truth.FALSE
            || branching.either(loop.address(), () -> runRound(loop), () -> true);
      } else if (!runRound(loop)) {
        return false;
      }
    }
  }

  private boolean runBlock(Call block) {
    List<Value> arguments = variables.arguments(block);
    if (block.mentions("SCOPE_FOR") && !block.mentions("VARIABLES")) {
      policies.push();
      boolean goesOn = run(block.body());
      policies.pop();
      return goesOn;
    }
    return inNewScope(() -> run(block.body()) && propagate(arguments));
  }

  private boolean propagate(List<Value> arguments) {
    arguments.stream()
        .dropWhile(word -> !word.is("PROPAGATE"))
        .skip(1)
        .forEach(
            name ->
                variables.setInParent(
                    name.text(), variables.store.get(variables.scope, name.text())));
    return true;
  }

  private boolean leave(Call call) {
    propagate(variables.arguments(call));
    branching.leave(call);
    return false;
  }

  private boolean define(Call definition) {
    String name = Ascii.toLowerCase(variables.arguments(definition).get(0).text());
    Call earlier = definitions.put(name, definition);
    if (earlier != null
        && earlier.address() != definition.address()
        && branching.guard().isPresent()) {
      throw new NotFollowed(
          branching.guard().getAsInt(), "decides what the command " + name + " does");
    }
    return true;
  }

  private boolean invoke(Call definition, List<Value> arguments) {
    List<Call.Argument> parameters =
        definition.arguments().subList(1, definition.arguments().size());
    Map<String, Value> given = new HashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      given.put("ARGV" + i, arguments.get(i));
      if (i < parameters.size()) {
        given.put(parameters.get(i).raw().text(), arguments.get(i));
      }
    }
    given.put(
        "ARGC",
        arguments.stream().allMatch(Value::isKnown)
            ? variables.made(String.valueOf(arguments.size()))
            : Value.hostGap(variables.call));
    given.put("ARGV", Value.join(arguments, ";"));
    given.put(
        "ARGN",
        Value.join(
            arguments.subList(Math.min(parameters.size(), arguments.size()), arguments.size()),
            ";"));

    Map<String, Value> outer = variables.macroArguments;
    boolean isMacro = definition.name().equals("macro");
    variables.macroArguments = isMacro ? given : Map.of();
    boolean goesOn =
        isMacro
            ? run(definition.body())
            : inNewScope(
                () -> {
                  given.forEach(variables::set);
                  return branching.leftBy("return", () -> run(definition.body()));
                });
    variables.macroArguments = outer;
    return goesOn;
  }
}
