package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A project's libraries and programs, with the properties that decide their GPU code. */
final class Targets {
  static final String DECIDES = "bears on the targets in a way that the text does not tell";

  private static final String LTO = "INTERPROCEDURAL_OPTIMIZATION";
  private static final List<String> LTO_OF_ANY_TYPE =
      Stream.of("", "_DEBUG", "_RELEASE", "_RELWITHDEBINFO", "_MINSIZEREL")
          .map(LTO::concat)
          .toList();
  private static final List<String> FROM_VARIABLES =
      Stream.concat(
              Stream.of("CUDA_ARCHITECTURES", "HIP_ARCHITECTURES", "CUDA_SEPARABLE_COMPILATION"),
              LTO_OF_ANY_TYPE.stream())
          .toList();
  private static final ImmutableMap<String, String> MODES =
      ImmutableMap.of(
          "SEPARABLE", "-rdc=true", "PTX", "-ptx", "CUBIN", "-cubin", "FATBIN", "-fatbin");
  private static final String OPTIONS = "COMPILE_OPTIONS";
  private static final String LANGUAGE = "language of ";
  // What is sure to be no GPU source. CMake tries adding .cu to a name that it does not find.
  private static final Pattern HOST_SOURCE =
      Pattern.compile(
          "[A-Z_\\d]+|.*(>|\\P{ASCII}|\\.(?i:[ch](pp|xx|\\+\\+)?|cc|hh|cuh?|hip|in[cl]|f(\\d\\d)?|mm?|s|asm|rc|def|o|obj|txt|md))");
  private static final String FOLDER_OPTIONS = "folder " + OPTIONS;

  /**
   * One target.
   *
   * @param folder what its folder's variables were at that folder's end
   * @param guard the unknown condition on which it depends whether it exists
   * @param isCompiled false for an interface or an imported one
   */
  record Entry(
      String name,
      Call call,
      Store.Owner properties,
      Store.Owner folder,
      OptionalInt guard,
      boolean isCompiled) {}

  private final Interpreter run;

  private final List<Entry> all = new ArrayList<>();
  private final ListMultimap<String, Entry> byName = LinkedListMultimap.create();
  final Links links;
  private final Deque<Store.Owner> folders = new ArrayDeque<>();

  Targets(Interpreter run) {
    this.run = run;
    this.links = new Links(run.variables.store, byName);
  }

  List<Entry> all() {
    return all;
  }

  void enterFolder() {
    folders.push(run.variables.store.create(null));
  }

  // Flags are read when the whole project has been, as each folder has left them.
  void leaveFolder() {
    Store.Owner folder = folders.pop();
    for (String language : List.of("CUDA", "HIP")) {
      run.variables.store.put(folder, language, Optional.of(flagsOfScope(language)));
    }
  }

  Value flagsOfScope(String language) {
    Variables variables = run.variables;
    String flags = "CMAKE_" + language + "_FLAGS";
    Value type = variables.ifSet("CMAKE_BUILD_TYPE").orElse(Value.EMPTY);
    List<Value> ofTypes =
        (type.isKnown()
                ? Stream.of(Ascii.toUpperCase(type.text()))
                : Stream.of("DEBUG", "RELEASE", "RELWITHDEBINFO", "MINSIZEREL"))
            .map(name -> variables.ifSet(flags + "_" + name).orElse(Value.EMPTY))
            .toList();
    Value ofType = type.isKnown() ? ofTypes.get(0) : Value.gapFrom(ofTypes, type.cause());
    return Value.join(List.of(variables.ifSet(flags).orElse(Value.EMPTY), ofType), " ");
  }

  Truth exists(String name) {
    List<Entry> named = byName.get(name);
    if (named.isEmpty()) {
      return run.variables.isFragment || run.project.hasForeignCode || name.contains("::")
          ? Truth.UNKNOWN
          : Truth.FALSE;
    }
    return named.get(0).guard().isEmpty() ? Truth.TRUE : Truth.UNKNOWN;
  }

  /** Returns false for a command that is not about targets. */
  boolean follow(Call call, List<Value> arguments) {
    List<String> words = arguments.stream().map(Value::text).toList();
    switch (call.name()) {
      case "add_library", "add_executable" -> {
        if (words.contains("ALIAS")) {
          byName.putAll(words.get(0), List.copyOf(byName.get(words.get(2))));
        } else {
          boolean isCompiled = !words.contains("INTERFACE") && !words.contains("IMPORTED");
          put(
              create(words.get(0), call, isCompiled),
              "SOURCES",
              arguments.subList(1, arguments.size()),
              true);
        }
      }
      case "target_sources" -> addByVisibility(call, "SOURCES", arguments);
      case "target_compile_options" -> addByVisibility(call, OPTIONS, arguments);
      case "target_link_libraries" -> addByVisibility(call, Links.PROPERTY, arguments);
      case "link_libraries" -> links.giveUp(call.address());
      case "add_compile_options" -> {
        Value before = run.variables.ifSet(FOLDER_OPTIONS).orElse(Value.EMPTY);
        run.variables.set(
            FOLDER_OPTIONS, Value.join(List.of(before, Value.join(arguments, ";")), ";"));
      }
      case "set_target_properties", "set_source_files_properties", "set_directory_properties" -> {
        int keyword = words.indexOf("PROPERTIES");
        for (int i = keyword + 1; i < arguments.size(); i += 2) {
          // An unknown value may be empty, or a list, and so shift the rest.
          List<Value> value =
              i + 1 == arguments.size() && !arguments.stream().allMatch(Value::isKnown)
                  ? List.of()
                  : List.of(arguments.get(i + 1));
          setProperty(
              call,
              call.name().contains("target") ? "TARGET" : "SOURCE",
              arguments.subList(0, keyword),
              words.get(i),
              value,
              false);
        }
      }
      case "set_property" -> {
        int keyword = words.indexOf("PROPERTY");
        if (words.contains("APPEND_STRING") && words.get(keyword + 1).endsWith("_ARCHITECTURES")) {
          throw NotFollowed.form(call.address());
        }
        List<Value> owners =
            arguments.subList(1, keyword).stream()
                .filter(word -> !word.text().startsWith("APPEND"))
                .toList();
        setProperty(
            call,
            words.get(0),
            owners,
            words.get(keyword + 1),
            arguments.subList(keyword + 2, arguments.size()),
            owners.size() < keyword - 1);
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private Entry create(String name, Call call, boolean isCompiled) {
    Variables variables = run.variables;
    Entry target =
        new Entry(
            name,
            call,
            variables.store.create(null),
            folders.getFirst(),
            run.branching.guard(),
            isCompiled);
    for (String property : FROM_VARIABLES) {
      boolean isInherited = property.equals("CUDA_ARCHITECTURES") && !run.sources.isPasted();
      variables.store.put(
          target.properties(),
          property,
          isInherited ? variables.get("CMAKE_" + property) : variables.ifSet("CMAKE_" + property));
    }
    variables.store.put(target.properties(), OPTIONS, variables.ifSet(FOLDER_OPTIONS));
    all.add(target);
    byName.put(name, target);
    return target;
  }

  /** A target that a fragment does not make is taken to be made around it, from GPU sources. */
  private List<Entry> named(Call call, Value name, String property, List<Value> value) {
    boolean choosesTargets =
        property.endsWith("_ARCHITECTURES")
            || (property.contains("COMPILE_")
                && value.stream().anyMatch(CompileFlags::chooseTargets));
    boolean addsGpuSource =
        !run.variables.isFragment
            && property.endsWith("SOURCES")
            && value.stream().anyMatch(Value::isAboutGpus);
    if (property.contains(Links.PROPERTY) && !byName.containsKey(name.text())) {
      links.giveUp(call.address());
    } else if ((choosesTargets || addsGpuSource) && !byName.containsKey(name.text())) {
      if (!run.variables.isFragment) {
        throw new NotFollowed(
            call.address(), "is about a target that the project does not make itself");
      }
      put(
          create(name.text(), call, true),
          "SOURCES",
          List.of(run.variables.made(property.startsWith("HIP") ? ".hip" : ".cu")),
          true);
    }
    return byName.get(name.text());
  }

  private void addByVisibility(Call call, String property, List<Value> arguments) {
    Map<String, List<Value>> added = new LinkedHashMap<>();
    String visibility = "PUBLIC";
    for (Value word : arguments.subList(1, arguments.size())) {
      if (word.is("PUBLIC") || word.is("PRIVATE") || word.is("INTERFACE")) {
        visibility = word.text();
        continue;
      }
      if (!visibility.equals("INTERFACE")) {
        added.computeIfAbsent(property, absent -> new ArrayList<>()).add(word);
      }
      if (!visibility.equals("PRIVATE")) {
        added.computeIfAbsent(Links.INTERFACE + property, absent -> new ArrayList<>()).add(word);
      }
    }
    added.forEach(
        (name, value) -> setProperty(call, "TARGET", arguments.subList(0, 1), name, value, true));
  }

  private void setProperty(
      Call call,
      String kind,
      List<Value> owners,
      String property,
      List<Value> value,
      boolean appends) {
    boolean isOfSource =
        kind.equals("SOURCE") && property.matches("LANGUAGE|HEADER_FILE_ONLY|EXTERNAL_OBJECT");
    if (!Value.made(property, 0).isKnown()
        || property.equals("CUDA_OPTIX_COMPILATION")
        || (isOfSource
            && owners.stream().anyMatch(word -> word.text().matches("(TARGET_)?DIRECTORY")))
        || (property.contains("LINK") && value.stream().anyMatch(CompileFlags::chooseTargets))) {
      throw NotFollowed.form(call.address());
    } else if (kind.equals("TARGET")) {
      owners.forEach(
          name ->
              named(call, name, property, value)
                  .forEach(target -> put(target, property, value, appends)));
    } else if (kind.equals("CACHE") && property.equals("VALUE")) {
      owners.forEach(
          name ->
              run.project.cache(
                  name.text(), appends ? Value.gap(call.address()) : Value.join(value, ";"), true));
    } else if (isOfSource) {
      Value language = property.equals("LANGUAGE") ? value.get(0) : Value.gap(call.address());
      owners.stream()
          .filter(source -> property.equals("LANGUAGE") || source.isAboutGpus())
          .forEach(
              source ->
                  run.variables.store.put(
                      folders.getFirst(), LANGUAGE + fileName(source), Optional.of(language)));
    } else if (property.startsWith("COMPILE_")
        && value.stream()
            .anyMatch(flags -> flags.isWideOpen() || CompileFlags.chooseTargets(flags))) {
      throw new NotFollowed(call.address(), "gives flags to a single source or folder");
    }
  }

  private static String fileName(Value source) {
    return source.isKnown() ? source.text().substring(source.text().lastIndexOf('/') + 1) : "";
  }

  private void put(Entry target, String property, List<Value> value, boolean appends) {
    List<Value> items = new ArrayList<>(value);
    if (appends) {
      get(target, property)
          .filter(before -> !before.isEmpty())
          .ifPresent(before -> items.add(0, before));
    }
    run.variables.store.put(target.properties(), property, Optional.of(Value.join(items, ";")));
    if (property.contains(Links.PROPERTY)) {
      OptionalInt guard = run.branching.guard();
      links.add(
          target.properties(),
          property,
          value,
          appends,
          guard.equals(target.guard()) ? OptionalInt.empty() : guard,
          run.variables.call);
    }
  }

  Optional<Value> get(Entry target, String property) {
    return run.variables.store.get(target.properties(), property);
  }

  /** Returns a property's items, and those that the target's libraries hand on to it. */
  private List<Value> withInterfaces(Entry target, String property) {
    List<Value> values = new ArrayList<>(get(target, property).stream().toList());
    values.addAll(links.handedTo(target, property));
    return values;
  }

  /** Returns whether it has a source in CUDA or HIP. */
  Truth compiles(Entry target, String language) {
    Truth found = Truth.FALSE;
    for (Value source : Value.join(withInterfaces(target, "SOURCES"), ";").pieces(";")) {
      String ending = language.equals("CUDA") ? ".cu" : ".hip";
      Optional<Value> stated =
          run.variables.store.get(target.folder(), LANGUAGE + fileName(source));
      if (source.isWideOpen()
          || source.text().contains(ending + ">")
          || stated
              .map(it -> !it.isKnown() || !source.isKnown())
              .orElseGet(() -> !HOST_SOURCE.matcher(source.text()).matches())) {
        found = found.or(Truth.UNKNOWN);
      } else if (stated.map(it -> it.is(language)).orElse(source.text().endsWith(ending))) {
        found = Truth.TRUE;
      }
    }
    return target.isCompiled() ? found : Truth.FALSE;
  }

  private boolean isOn(Entry target, String property) {
    return Truth.of(get(target, property).orElse(Value.EMPTY)) != Truth.FALSE;
  }

  /** Returns the flags of its sources in a language, but for those of its list of architectures. */
  Value flags(Entry target, String language) {
    List<Value> flags = new ArrayList<>();
    flags.add(run.variables.store.get(target.folder(), language).orElse(Value.EMPTY));
    flags.add(get(target, "COMPILE_FLAGS").orElse(Value.EMPTY));
    List<Value> options = withInterfaces(target, OPTIONS);
    flags.addAll(options);
    List<Value> repeated =
        Value.join(options, ";").pieces(";").stream()
            .filter(option -> option.text().matches("(.*>:)?(-gencode|--generate-code)"))
            .toList();
    if (language.equals("CUDA") && repeated.size() > 1) {
      throw new NotFollowed(
          repeated.get(1).address(),
          "repeats an option that CMake passes only once; write -gencode=arch=... as one word");
    }
    if (isOn(target, language + "_SEPARABLE_COMPILATION")
        && LTO_OF_ANY_TYPE.stream().anyMatch(property -> isOn(target, property))) {
      throw new NotFollowed(target.call().address(), "has its GPU code optimized at link time");
    }
    for (Map.Entry<String, String> mode : MODES.entrySet()) {
      Value value =
          get(target, language + "_" + mode.getKey() + "_COMPILATION").orElse(Value.EMPTY);
      if (Truth.of(value) != Truth.FALSE) {
        flags.add(
            value.isKnown()
                ? Value.made(mode.getValue(), value.address())
                : Value.gap(value.cause()));
      }
    }
    return Value.join(flags, " ");
  }
}
