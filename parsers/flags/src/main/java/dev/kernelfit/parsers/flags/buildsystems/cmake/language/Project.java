package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.parsers.flags.command.MentionedVersions;
import dev.kernelfit.parsers.flags.spelling.Spelling;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Follows what brings languages, modules and packages into a project. */
final class Project {
  static final String ARCHITECTURES = "CMAKE_CUDA_ARCHITECTURES";
  static final String FLAGS = "CMAKE_CUDA_FLAGS";

  // Only a toolkit's major and minor are known. Its build number has always been above 10.
  private static final String ANY_BUILD = ".99";
  private static final String FIRST_UNSURE_BUILD = ".10";
  private static final Pattern ONE_ARCHITECTURE = Pattern.compile("(?:sm|compute)_(\\d+)");

  private static final Pattern REMOTE = Pattern.compile("(?!file:)\\w+://|\\w+@");

  private static final class Outside {
    static final List<Table.Row> ROWS =
        Table.read(Project.class.getResourceAsStream("modules.tsv"));

    static boolean has(String kind, String name) {
      return ROWS.stream()
          .anyMatch(row -> row.get("kind").equals(kind) && row.list("names").contains(name));
    }
  }

  private final Interpreter run;
  private final Variables variables;
  private final Toolkit toolkit;
  private final Set<String> comparedVersions = new HashSet<>();
  private final Set<String> untyped = new HashSet<>();
  private final Map<String, Value> given = new HashMap<>();
  private String oldestCmake = Policies.OLDEST_CMAKE;

  /** Each GPU language that may be enabled, with the first call that does so. */
  final Map<String, Call> languages = new HashMap<>();

  boolean hasUsedDefault;
  boolean hasForeignCode;
  Optional<Toolkit> namedToolkit = Optional.empty();

  Project(Interpreter run, Toolkit toolkit) {
    this.run = run;
    this.variables = run.variables;
    this.toolkit = toolkit;
  }

  /**
   * Sets what is given from outside. A definition also stands for a variable of the environment.
   */
  void start(Path folder, Map<String, Value> definitions, Map<String, Value> environment) {
    variables.set("CMAKE_VERSION", Value.hostGap(0));
    for (String name : List.of("CUDAARCHS", "CUDAFLAGS", "CUDACXX")) {
      variables.store.put(variables.environment, name, Optional.of(Value.EMPTY));
    }
    definitions.forEach(
        (typed, value) -> {
          String name = typed.replaceFirst(":[A-Z]+$", "");
          untyped.add(typed);
          given.put(name, value);
          variables.unset(name);
          variables.store.put(variables.cache, name, Optional.of(value));
          variables.store.put(variables.environment, name, Optional.of(value));
        });
    environment.forEach(
        (name, value) -> variables.store.put(variables.environment, name, Optional.of(value)));
    if (variables.isFragment) {
      setToolkitVersion("CUDAToolkit", "CUDA");
      setCompiler();
    } else {
      variables.set("CMAKE_SOURCE_DIR", Value.made(Interpreter.textOf(folder), 0));
    }
  }

  /** Follows {@code set(CACHE)}, and returns whether the cache took the value. */
  boolean cache(String name, Value value, boolean isForced) {
    variables.vet(name, value);
    Optional<Value> before = variables.store.get(variables.cache, name);
    boolean takes = isForced || before.isEmpty();
    if (takes) {
      variables.store.put(
          variables.cache,
          name,
          Optional.of(
              variables.isFragment && !isForced && !run.sources.isPasted()
                  ? Value.gap(variables.call)
                  : value));
    }
    boolean wasUntyped = untyped.remove(name);
    if ((takes || wasUntyped)
        && variables.store.get(variables.scope, name).isPresent()
        && !run.policies.isNew(Policies.Policy.CMP0126)) {
      variables.unset(name);
    }
    return takes;
  }

  /**
   * Returns whether a variable is as -D left it, without a type, so that only FORCE replaces it.
   */
  boolean isUntyped(String name) {
    return untyped.contains(name);
  }

  /** Returns false for a command that is not one of these. */
  boolean follow(Call call, List<Value> arguments) {
    switch (call.name()) {
      case "cmake_minimum_required" -> {
        Value range = arguments.get(1);
        run.policies.setVersion(range);
        String minimum = range.text().replaceFirst("\\.\\.\\..*", "");
        if (run.branching.guard().isEmpty()
            && Condition.compareVersions(minimum, oldestCmake) > 0) {
          oldestCmake = minimum;
        }
      }
      case "project" -> project(call, arguments);
      case "enable_language" -> enable(call, arguments);
      case "check_language" -> {
        String compiler = "CMAKE_" + arguments.get(0) + "_COMPILER";
        cache(
            compiler,
            arguments.get(0).is("CUDA") ? variables.made("nvcc") : Value.hostGap(call.address()),
            false);
      }
      case "find_package", "find_dependency" ->
          findPackage(
              arguments.get(0).text(), !call.mentions("CONFIG") && !call.mentions("NO_MODULE"));
      case "fetchcontent_declare", "fetchcontent_makeavailable", "externalproject_add" -> {
        if (!call.name().endsWith("available")
            && arguments.stream().noneMatch(word -> REMOTE.matcher(word.text()).lookingAt())) {
          throw new NotFollowed(
              call.address(), "brings in a project that may be local, and is not read");
        }
        hasForeignCode = true;
        run.assumptions.add(
            "What the project downloads is not judged, and is taken to leave its GPU targets alone.");
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private void project(Call call, List<Value> arguments) {
    Value name = arguments.get(0);
    Value folder = variables.valueOf("CMAKE_CURRENT_SOURCE_DIR");
    boolean isFirst = variables.ifSet("CMAKE_PROJECT_NAME").isEmpty();
    variables.set("PROJECT_NAME", name);
    variables.set("PROJECT_SOURCE_DIR", folder);
    variables.set(name + "_SOURCE_DIR", folder);
    variables.set(
        "PROJECT_IS_TOP_LEVEL",
        folder.is(variables.valueOf("CMAKE_SOURCE_DIR").text()) ? "ON" : "OFF");
    if (isFirst) {
      given.forEach(variables::vet);
      variables.set("CMAKE_PROJECT_NAME", name);
      includeFilesOf("CMAKE_TOOLCHAIN_FILE");
      includeFilesOf("CMAKE_PROJECT_TOP_LEVEL_INCLUDES");
    }
    includeFilesOf("CMAKE_PROJECT_INCLUDE_BEFORE");
    enable(call, arguments.subList(1, arguments.size()));
    includeFilesOf("CMAKE_PROJECT_INCLUDE");
  }

  private void includeFilesOf(String variable) {
    int call = variables.call;
    for (Value file : variables.ifSet(variable).orElse(Value.EMPTY).items()) {
      if (!file.isKnown() || !run.sources.exists(run.resolve(file))) {
        throw new NotFollowed(call, "reads a " + variable + " that was not found");
      }
      run.runFile(run.resolve(file));
      variables.call = call;
    }
  }

  private void enable(Call call, List<Value> names) {
    for (int i = 0; i < names.size(); i++) {
      Value name = names.get(i);
      if (name.text().matches("VERSION|DESCRIPTION|HOMEPAGE_URL")) {
        i++;
      } else if (name.isWideOpen()) {
        throw new NotFollowed(name.cause(), "decides the project's languages");
      } else if (name.is("CUDA")) {
        enableCuda(call);
      } else if (name.is("HIP")) {
        languages.putIfAbsent("HIP", call);
        if (variables.ifSet("CMAKE_HIP_ARCHITECTURES").isEmpty()) {
          cache("CMAKE_HIP_ARCHITECTURES", variables.made("native"), false);
        }
      }
    }
  }

  /** Does what CMakeDetermineCUDACompiler.cmake and CMakeCUDAInformation.cmake do. */
  private void enableCuda(Call call) {
    languages.putIfAbsent("CUDA", call);
    if (variables.ifSet("CMAKE_CUDA_COMPILER_LOADED").filter(Value::isKnown).isPresent()) {
      return;
    }
    Value compiler =
        variables.ifSet("CMAKE_CUDA_COMPILER").orElse(variables.ofEnvironment("CUDACXX"));
    if (compiler.text().contains("clang")) {
      throw new NotFollowed(call.address(), "enables CUDA with clang");
    }
    namedToolkit = MentionedVersions.toolkitInPath(compiler.text());
    Value initial =
        Value.join(
            List.of(
                variables.ofEnvironment("CUDAFLAGS"),
                variables.ifSet(FLAGS + "_INIT").orElse(Value.EMPTY)),
            " ");
    String identified = "CUDA compiler identified";
    if (variables.store.get(variables.cache, identified).filter(Value::isKnown).isEmpty()) {
      variables.store.put(variables.cache, identified, Optional.of(Value.EMPTY));
      cacheDefaultArchitecture(variables.ifSet(FLAGS).orElse(initial));
    }
    if (variables.store.get(variables.cache, FLAGS).isEmpty()) {
      variables.store.put(variables.cache, FLAGS, Optional.of(initial));
    }
    variables.set("CMAKE_CUDA_COMPILER_LOADED", "1");
    variables.set("CMAKE_CUDA_COMPILER", "nvcc");
    setCompiler();
  }

  private void cacheDefaultArchitecture(Value flags) {
    Value fromEnvironment = variables.ofEnvironment("CUDAARCHS");
    if (!fromEnvironment.isEmpty()) {
      cache(ARCHITECTURES, fromEnvironment, false);
    }
    if (variables.ifSet(ARCHITECTURES).isPresent()
        || !run.policies.isNew(Policies.Policy.CMP0104)) {
      return;
    }
    if (!run.policies.areSet()) {
      run.assumptions.add("The project is taken to require CMake 3.18 or later.");
    }
    // CMake takes the default from a trial compilation, which has the flags.
    List<String> named =
        ONE_ARCHITECTURE
            .matcher(flags.text())
            .results()
            .map(match -> match.group(1))
            .distinct()
            .toList();
    if (CompileFlags.chooseTargets(flags) || flags.isWideOpen()) {
      cache(
          ARCHITECTURES,
          named.size() == 1 && !flags.isWideOpen()
              ? variables.made(named.get(0))
              : Value.gap(variables.call),
          false);
    } else {
      hasUsedDefault = true;
      cache(ARCHITECTURES, variables.made(defaultOf(toolkit)), false);
    }
  }

  static String defaultOf(Toolkit toolkit) {
    return Spelling.number(
        toolkit
            .defaultTarget()
            .or(() -> Collections.max(Toolkit.known()).defaultTarget())
            .orElseThrow());
  }

  /** Returns whether a list of architectures is just what enabling CUDA has cached. */
  boolean isDefault(Value architectures) {
    Call enabling = languages.get("CUDA");
    return hasUsedDefault
        && enabling != null
        && architectures.address() == enabling.address()
        && architectures.is(defaultOf(toolkit));
  }

  private void setCompiler() {
    variables.set("CMAKE_CUDA_COMPILER_ID", "NVIDIA");
    variables.set("CMAKE_CUDA_COMPILER_VERSION", toolkit + ANY_BUILD);
    variables.set("CMAKE_CUDA_COMPILER_TOOLKIT_VERSION", toolkit + ANY_BUILD);
  }

  private void setToolkitVersion(String... packages) {
    for (String name : packages) {
      variables.set(name + "_FOUND", "TRUE");
      variables.set(name + "_VERSION", toolkit + (name.equals("CUDA") ? "" : ANY_BUILD));
      variables.set(name + "_VERSION_MAJOR", String.valueOf(toolkit.major()));
      variables.set(name + "_VERSION_MINOR", String.valueOf(toolkit.minor()));
      variables.set(name + "_NVCC_EXECUTABLE", "nvcc");
    }
    variables.set("CUDA_VERSION_STRING", toolkit.toString());
  }

  boolean holdsToolkitVersion(String name) {
    return Variables.isToolkitVersion(name)
        && variables.ifSet(name).filter(value -> value.is(toolkit + ANY_BUILD)).isPresent();
  }

  OptionalInt compareToolkitWith(String version) {
    comparedVersions.add(version);
    return order(toolkit, version);
  }

  private static OptionalInt order(Toolkit toolkit, String version) {
    boolean isUnsure =
        version.startsWith(toolkit + ".")
            && Condition.compareVersions(version, toolkit + FIRST_UNSURE_BUILD) > 0;
    return isUnsure
        ? OptionalInt.empty()
        : OptionalInt.of(Integer.signum(Condition.compareVersions(toolkit + ANY_BUILD, version)));
  }

  /** Returns a test for the toolkits with which this run would have gone the same way. */
  Predicate<Toolkit> sameRun() {
    Toolkit own = toolkit;
    List<String> versions = List.copyOf(comparedVersions);
    boolean needsDefault = hasUsedDefault;
    return variables.hasReadToolkitVersion
        ? own::equals
        : other ->
            (!needsDefault || defaultOf(other).equals(defaultOf(own)))
                && versions.stream()
                    .allMatch(version -> order(other, version).equals(order(own, version)));
  }

  boolean dependsOnBuildNumber(String a, String b) {
    String other = a.equals(toolkit + ANY_BUILD) ? b : a;
    return List.of(a, b).contains(toolkit + ANY_BUILD)
        && !a.equals(b)
        && order(toolkit, other).isEmpty();
  }

  boolean isCmakeVersion(Value value) {
    return variables.ifSet("CMAKE_VERSION").filter(value::equals).isPresent();
  }

  String oldestCmake() {
    return oldestCmake;
  }

  private void findPackage(String name, boolean usesModules) {
    Optional<Path> own = inModulePath("Find" + name).filter(any -> usesModules);
    if (Outside.has("package that chooses targets", name)) {
      throw new NotFollowed(variables.call, "loads a package that chooses GPU targets itself");
    } else if (name.equals("CUDAToolkit") || name.equals("CUDA")) {
      setToolkitVersion(name);
      variables.leaveTo(name, Value.hostGap(variables.call));
    } else if (own.isPresent()) {
      variables.leaveTo(name + "_FIND", Value.hostGap(variables.call));
      run.runFile(own.get());
    } else if (Outside.has("package", name)) {
      variables.leaveTo(name, Value.hostGap(variables.call));
    } else {
      hasForeignCode = true;
      variables.leaveTo(name, Value.gap(variables.call));
      run.assumptions.add(
          "The packages that the project finds are taken to leave its GPU targets alone.");
    }
  }

  private Optional<Path> inModulePath(String module) {
    return variables.ifSet("CMAKE_MODULE_PATH").orElse(Value.EMPTY).items().stream()
        .filter(Value::isKnown)
        .map(folder -> run.resolve(folder).resolve(module + ".cmake"))
        .filter(run.sources::exists)
        .findFirst();
  }

  boolean include(List<Value> arguments) {
    Value name = arguments.get(0);
    arguments.stream()
        .dropWhile(word -> !word.is("RESULT_VARIABLE"))
        .skip(1)
        .limit(1)
        .forEach(result -> variables.set(result.text(), Value.hostGap(variables.call)));
    Optional<Path> module = name.isKnown() ? inModulePath(name.text()) : Optional.empty();
    if (module.isEmpty()
        && name.text().matches("Find\\w+")
        && !Outside.has("module", name.text())) {
      findPackage(name.text().substring("Find".length()), false);
      return true;
    } else if (module.isEmpty()
        && (Outside.has("module", name.text()) || name.text().matches("Check\\w+"))) {
      hasForeignCode |= !name.text().startsWith("Check");
      if (name.is("CTest")) {
        cache("BUILD_TESTING", variables.made("ON"), false);
      }
      return true;
    }
    Path file = module.orElseGet(() -> run.resolve(name));
    List<String> options = arguments.stream().map(Value::text).toList();
    if (options.contains("OPTIONAL") && !run.sources.isPasted() && !run.sources.exists(file)) {
      return true;
    } else if (options.contains("NO_POLICY_SCOPE")) {
      return run.runFile(file);
    }
    run.policies.push();
    boolean goesOn = run.runFile(file);
    run.policies.pop();
    return goesOn;
  }
}
