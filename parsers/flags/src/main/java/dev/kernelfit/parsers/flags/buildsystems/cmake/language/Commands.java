package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Iterables;
import dev.kernelfit.core.facts.Table;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Follows CMake's own commands, and decides what one from elsewhere may have done. */
final class Commands {
  private static final String TABLE = "commands.tsv";
  private static final Pattern GPU_SOURCES =
      Pattern.compile("((?:[^*?]*/)?)([\\w*?.-]*(\\.cu|\\.hip))");
  private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*");
  private static final Pattern ABOUT_GPUS =
      Pattern.compile("cuda|(?<!se)arch(?!ive)|gpu|hip|nvcc|gencode");
  private static final Pattern GPU_COMPILER = Pattern.compile("(?i).*\\b(nvcc|hipcc)(\\.exe)?");

  /** What each command that is not followed sets. */
  private static final class Effects {
    static final ImmutableMap<String, String> BY_COMMAND =
        Table.read(Commands.class.getResourceAsStream(TABLE)).stream()
            .flatMap(
                row -> row.list("commands").stream().map(name -> Map.entry(name, row.get("sets"))))
            .collect(ImmutableMap.toImmutableMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private final Interpreter run;
  private final Variables variables;

  Commands(Interpreter run) {
    this.run = run;
    this.variables = run.variables;
  }

  /** Returns whether the call after this one is reached. */
  boolean run(Call call) {
    String effect =
        Effects.BY_COMMAND.getOrDefault(
            call.name().startsWith("check_") && !call.name().equals("check_language")
                ? "check_*"
                : call.name(),
            "");
    if (effect.equals("nothing")) {
      return true;
    }
    List<Value> arguments = variables.arguments(call);
    if (call.name().matches("(un)?set") && arguments.get(0).text().startsWith("CACHE{")) {
      throw NotFollowed.form(call.address());
    }
    switch (call.name()) {
      case "message" -> {
        boolean stops =
            !arguments.isEmpty() && arguments.get(0).text().matches("(FATAL|SEND)_ERROR");
        run.lastError = stops ? call.address() : run.lastError;
        return !stops;
      }
      case "include" -> {
        return run.project.include(arguments);
      }
      case "add_subdirectory" -> {
        Path file = run.resolve(arguments.get(0)).resolve("CMakeLists.txt");
        return run.inNewScope(() -> run.runFolder(file));
      }
      case "set" -> set(call, arguments);
      case "unset" -> unset(arguments);
      case "option" ->
          option(
              arguments.get(0).text(),
              arguments.size() > 2 ? arguments.get(2) : variables.made("OFF"));
      case "cmake_dependent_option" -> dependentOption(arguments);
      case "list" -> {
        ListCommand.run(arguments, variables);
        run.idle.assigned(call, arguments.get(1).text());
      }
      case "string" -> StringCommand.run(arguments, variables);
      case "math" -> StringCommand.math(arguments, variables);
      case "separate_arguments" -> {
        Value text =
            arguments.size() > 1
                ? arguments.get(arguments.size() - 1)
                : variables.valueOf(arguments.get(0).text());
        variables.set(arguments.get(0).text(), Value.join(text.pieces(" \t\n"), ";"));
      }
      case "cmake_parse_arguments" -> parseArguments(arguments);
      case "cmake_policy" -> run.policies.follow(arguments);
      case "file" -> file(call, arguments);
      case "configure_file" -> refuseIfCode(call, arguments.get(1));
      default -> {
        if (effect.equals("anything")) {
          throw NotFollowed.form(call.address());
        } else if (effect.equals("flags")) {
          refuseIfForGpus(call, arguments);
        } else if (!effect.isEmpty()) {
          forget(effect, arguments);
        } else if (!run.project.follow(call, arguments) && !run.targets.follow(call, arguments)) {
          foreign(call, arguments);
        }
      }
    }
    return true;
  }

  private void refuseIfForGpus(Call call, List<Value> arguments) {
    boolean reachesCompiler = call.name().equals("add_definitions") && !variables.isFragment;
    for (Value word : arguments) {
      if (GPU_COMPILER.matcher(word.text()).matches()
          || CompileFlags.chooseTargets(word)
          || (call.name().equals("define_property") && word.text().endsWith("_ARCHITECTURES"))
          || (reachesCompiler && word.isWideOpen())) {
        throw new NotFollowed(call.address(), "compiles GPU code in a way of its own");
      }
    }
  }

  /** A path in the build folder is not known, so nothing is ever read from there. */
  private static void refuseIfCode(Call call, Value output) {
    if (output.isKnown() && output.text().matches("(/|\\w:).*(\\.cmake|CMakeLists\\.txt)")) {
      throw new NotFollowed(call.address(), "rewrites a file of the project");
    }
  }

  private void set(Call call, List<Value> arguments) {
    Value name = arguments.get(0);
    if (name.isWideOpen()
        || (name.text().startsWith("CMAKE_")
            && name.text().matches(".*(ARCH|CUDA).*")
            && !name.isKnown())) {
      throw new NotFollowed(call.address(), "sets a variable whose name is not known");
    }
    int size = arguments.size();
    boolean isForced = arguments.get(arguments.size() - 1).is("FORCE");
    int cache = size - (isForced ? 4 : 3);
    if (name.text().startsWith("ENV{")) {
      variables.store.put(
          variables.environment,
          inBraces(name),
          Optional.of(size > 1 ? arguments.get(1) : Value.EMPTY));
    } else if (cache > 0 && arguments.get(cache).is("CACHE")) {
      if (!run.project.cache(
          name.text(),
          Value.join(arguments.subList(1, cache), ";"),
          isForced
              || (arguments.get(cache + 1).is("INTERNAL")
                  && !run.project.isUntyped(name.text())))) {
        run.idle.notCached(call, name.text());
        return;
      }
    } else if (size > 1 && arguments.get(arguments.size() - 1).is("PARENT_SCOPE")) {
      variables.setInParent(
          name.text(),
          Optional.of(Value.join(arguments.subList(1, size - 1), ";")).filter(any -> size > 2));
    } else if (size == 1) {
      variables.unset(name.text());
    } else {
      variables.set(name.text(), Value.join(arguments.subList(1, size), ";"));
    }
    run.idle.assigned(call, name.text());
  }

  private static String inBraces(Value name) {
    return name.text().substring("ENV{".length(), name.length() - 1);
  }

  private void unset(List<Value> arguments) {
    String name = arguments.get(0).text();
    if (name.startsWith("ENV{")) {
      variables.store.put(
          variables.environment, inBraces(arguments.get(0)), Optional.of(Value.EMPTY));
    } else if (arguments.size() == 1) {
      variables.unset(name);
    } else if (arguments.get(1).is("CACHE")) {
      variables.store.put(variables.cache, name, Optional.empty());
    } else {
      variables.setInParent(name, Optional.empty());
    }
  }

  private void option(String name, Value initial) {
    boolean isSet = variables.store.get(variables.scope, name).isPresent();
    if (!isSet || !run.policies.isNew(Policies.Policy.CMP0077)) {
      Truth truth = Truth.of(initial);
      run.project.cache(
          name,
          truth == Truth.UNKNOWN ? initial : variables.made(truth == Truth.TRUE ? "ON" : "OFF"),
          false);
    }
  }

  private void dependentOption(List<Value> arguments) {
    String name = arguments.get(0).text();
    Truth isAvailable = Truth.TRUE;
    for (Value condition : arguments.get(3).items()) {
      List<Call.Argument> words =
          condition.pieces(" ").stream()
              .map(word -> new Call.Argument(word, Call.Quoting.NONE))
              .toList();
      boolean isSimple = !condition.text().contains("(") && !condition.text().contains("\"");
      isAvailable = isAvailable.and(isSimple ? Condition.of(words, run) : Truth.UNKNOWN);
    }
    option(name, arguments.get(2));
    if (isAvailable != Truth.TRUE) {
      Value forced = arguments.get(4);
      variables.set(
          name,
          isAvailable == Truth.FALSE
              ? forced
              : Value.either(forced, variables.valueOf(name), variables.call));
    }
  }

  private void parseArguments(List<Value> arguments) {
    boolean isFromArgv = arguments.get(0).is("PARSE_ARGV");
    List<Value> form = arguments.subList(isFromArgv ? 2 : 0, arguments.size());
    List<Value> words =
        isFromArgv
            ? variables.valueOf("ARGV").items().stream()
                .skip(Integer.parseInt(arguments.get(1).text()))
                .toList()
            : Value.join(form.subList(4, form.size()), ";").items();
    List<List<String>> keywords =
        form.subList(1, 4).stream()
            .map(list -> list.items().stream().map(Value::text).toList())
            .toList();
    String unparsed = "UNPARSED_ARGUMENTS";
    Map<String, List<Value>> found = new HashMap<>();
    String current = unparsed;
    for (Value word : words) {
      if (keywords.get(0).contains(word.text())) {
        found.put(word.text(), List.of(variables.made("TRUE")));
        current = unparsed;
      } else if (keywords.get(1).contains(word.text()) || keywords.get(2).contains(word.text())) {
        current = word.text();
      } else if (keywords.get(1).contains(current)) {
        found.put(current, List.of(word));
        current = unparsed;
      } else {
        found.computeIfAbsent(current, absent -> new ArrayList<>()).add(word);
      }
    }
    for (String keyword : Iterables.concat(Iterables.concat(keywords), List.of(unparsed))) {
      Optional<Value> absent =
          Optional.of(variables.made("FALSE")).filter(any -> keywords.get(0).contains(keyword));
      variables.store.put(
          variables.scope,
          form.get(0) + "_" + keyword,
          Optional.ofNullable(found.get(keyword))
              .map(values -> Value.join(values, ";"))
              .or(() -> absent));
    }
    variables.set(form.get(0) + "_KEYWORDS_MISSING_VALUES", Value.hostGap(variables.call));
  }

  private void file(Call call, List<Value> arguments) {
    String operation = arguments.get(0).text();
    if (operation.matches("WRITE|APPEND")) {
      refuseIfCode(call, arguments.get(1));
    } else if (operation.startsWith("GLOB")) {
      variables.set(
          arguments.get(1).text(),
          Value.join(
              arguments.stream()
                  .skip(2)
                  .map(pattern -> glob(pattern, operation.equals("GLOB")))
                  .toList(),
              ";"));
    } else {
      forget(
          operation.matches("READ|STRINGS") ? "text" : "paths",
          arguments.subList(1, arguments.size()));
    }
  }

  /** The files are not listed: it is enough to know whether one of them is a GPU's source. */
  private Value glob(Value pattern, boolean isFlat) {
    Matcher sources = GPU_SOURCES.matcher(pattern.text());
    if (sources.matches() && pattern.isKnown() && !run.sources.isPasted()) {
      Path folder = run.resolve(pattern.slice(0, sources.end(1)));
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, sources.group(2))) {
        if (files.iterator().hasNext()) {
          return Value.join(
              List.of(Value.hostGap(variables.call), variables.made(sources.group(3))), "");
        } else if (isFlat) {
          return Value.hostGap(variables.call);
        }
      } catch (IOException unreadable) {
        return Value.gap(variables.call);
      }
    }
    boolean mayMatchGpuSource = pattern.isAboutGpus() || pattern.text().matches(".*[*?\\]]");
    return mayMatchGpuSource ? Value.gap(variables.call) : Value.hostGap(variables.call);
  }

  /** Leaves a gap in each variable that a command may have set. */
  private void forget(String effect, List<Value> arguments) {
    Value gap =
        effect.endsWith("text")
            ? Value.gap(variables.call)
            : Value.gapFrom(arguments, variables.call);
    for (Value word : effect.startsWith("first") ? arguments.subList(0, 1) : arguments) {
      if (NAME.matcher(word.text()).matches()) {
        variables.set(word.text(), gap);
      }
    }
  }

  private void foreign(Call call, List<Value> arguments) {
    boolean mayBeAboutGpus =
        ABOUT_GPUS.matcher(call.name()).find()
            || arguments.stream()
                .anyMatch(
                    word ->
                        word.text().endsWith("_ARCHITECTURES")
                            || word.is("SOURCE_DIR")
                            || (!word.isWideOpen() && word.isAboutGpus() && !variables.isFragment));
    if (mayBeAboutGpus || !(variables.isFragment || run.project.hasForeignCode)) {
      throw new NotFollowed(call.address(), "is a command that the project does not define");
    }
    run.assumptions.add(
        "Commands from outside the project are taken to leave its GPU targets alone.");
    forget("text", arguments);
  }
}
