package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** CMake's variables: the current scope, the cache and the environment, and references to them. */
final class Variables {
  // CMake, or one of its modules, sets these for the machine that it runs on.
  private static final Pattern OF_THE_MACHINE =
      Pattern.compile(
          "CMAKE_.*|PROJECT_.*|WIN32|WINCE|WINDOWS_\\w+|UNIX|APPLE|LINUX|BSD|ANDROID.*|IOS|MSVC.*|MINGW|MSYS|CYGWIN"
              + "|XCODE.*|EMSCRIPTEN|AIX|QNX|BORLAND|WATCOM|\\w+_(BINARY_DIR|SOURCE_DIR|FOUND|POPULATED|VERSION\\w*)");
  private static final Pattern ONLY_FROM_USERS =
      Pattern.compile(
          "CMAKE_((CUDA|HIP)_(ARCHITECTURES|FLAGS.*|\\w+_COMPILATION|COMPILER|COMPILER_LOADED)|BUILD_TYPE|MODULE_PATH"
              + "|TOOLCHAIN_FILE|POLICY_DEFAULT.*|PROJECT_(NAME|.*INCLUDE.*))");
  // These bring in code that is not read, or change how CMake compiles.
  private static final Pattern CHANGES_THE_RULES =
      Pattern.compile(
          "CMAKE_(USER_MAKE_RULES_OVERRIDE.*|PROJECT_.+_INCLUDE(_BEFORE)?|(CUDA|HIP)_(COMPILE_OBJECT|SOURCE_FILE_EXTENSIONS))"
              + "|FETCHCONTENT_SOURCE_DIR_.+");
  private static final Pattern FLAGS_NOT_READ =
      Pattern.compile("CMAKE_(?!MATCH_|REQUIRED_|(CUDA|HIP)_FLAGS(_[A-Z]+)?$).*");
  private static final Set<String> TOOLKIT_VERSIONS =
      Set.of(
          "CMAKE_CUDA_COMPILER_VERSION",
          "CMAKE_CUDA_COMPILER_TOOLKIT_VERSION",
          "CUDAToolkit_VERSION",
          "CUDAToolkit_VERSION_MAJOR",
          "CUDAToolkit_VERSION_MINOR",
          "CUDA_VERSION",
          "CUDA_VERSION_STRING",
          "CUDA_VERSION_MAJOR",
          "CUDA_VERSION_MINOR");
  private static final int MAX_NESTING = 32;

  final Store store = new Store();
  final Store.Owner cache = store.create(null);
  final Store.Owner environment = store.create(null);
  Store.Owner scope = store.create(null);
  Map<String, Value> macroArguments = Map.of();

  /** The call that is running. */
  int call;

  /** Whether the text is part of a project that was not read, which may have set anything. */
  boolean isFragment;

  boolean hasReadToolkitVersion;

  // By their names' beginnings in lower case, the variables that packages may have set.
  private final Map<String, Value> ofPackages = new LinkedHashMap<>();

  /** Returns a variable's value, which has a gap if something that was not read may have set it. */
  Optional<Value> get(String name) {
    hasReadToolkitVersion |= TOOLKIT_VERSIONS.contains(name);
    Optional<Value> value = ifSet(name);
    if (value.isPresent() || name.isEmpty() || Character.isDigit(name.charAt(0))) {
      return value;
    } else if (ONLY_FROM_USERS.matcher(name).matches()
        ? isFragment && !name.endsWith("ARCHITECTURES")
        : OF_THE_MACHINE.matcher(name).matches()) {
      return Optional.of(Value.hostGap(call));
    } else if (isFragment) {
      return Optional.of(Value.gap(call));
    }
    for (Map.Entry<String, Value> prefix : ofPackages.entrySet()) {
      if (name.regionMatches(true, 0, prefix.getKey(), 0, prefix.getKey().length())) {
        return Optional.of(prefix.getValue());
      }
    }
    return value;
  }

  static boolean isToolkitVersion(String name) {
    return TOOLKIT_VERSIONS.contains(name);
  }

  /** Returns a variable's value only if the project or its user has set it. */
  Optional<Value> ifSet(String name) {
    return ifSet(scope, name);
  }

  Optional<Value> ifSet(Store.Owner in, String name) {
    Optional<Value> value = store.get(in, name);
    return value.isPresent() ? value : store.get(cache, name);
  }

  Value valueOf(String name) {
    return get(name).orElse(Value.EMPTY);
  }

  Value ofEnvironment(String name) {
    return store.get(environment, name).orElseGet(() -> Value.gap(call));
  }

  /** Throws for a setting that CMake would act on, and that is not followed. */
  void vet(String name, Value value) {
    if (CHANGES_THE_RULES.matcher(name).matches()
        || (FLAGS_NOT_READ.matcher(name).matches() && CompileFlags.chooseTargets(value))) {
      throw new NotFollowed(call, "is reached with " + name + " set, which is not followed");
    }
  }

  void set(String name, Value value) {
    vet(name, value);
    store.put(scope, name, Optional.of(value));
  }

  void set(String name, String text) {
    set(name, made(text));
  }

  void unset(String name) {
    store.put(scope, name, Optional.empty());
  }

  void setInParent(String name, Optional<Value> value) {
    value.ifPresent(it -> vet(name, it));
    Store.Owner parent = scope.parent;
    if (parent != null) {
      store.put(scope, name, store.get(scope, name));
      store.put(parent, name, value);
    } else if (isFragment) {
      store.put(scope, name, value);
    }
  }

  /** Says that a package may have set the variables whose names start with its own. */
  void leaveTo(String packageName, Value gap) {
    ofPackages.putIfAbsent(packageName + "_", gap);
  }

  Value made(String text) {
    return Value.made(text, call);
  }

  /** Returns a call's arguments, with variables replaced and lists split. */
  List<Value> arguments(Call of) {
    List<Value> arguments = new ArrayList<>();
    for (Call.Argument argument : of.arguments()) {
      arguments.addAll(expand(argument));
    }
    return arguments;
  }

  List<Value> expand(Call.Argument argument) {
    Value raw = argument.raw();
    boolean isPlain =
        argument.quoting() == Call.Quoting.BRACKETS
            || (raw.text().indexOf('$') < 0 && raw.text().indexOf('\\') < 0);
    Value value = isPlain ? raw : new Expansion(raw).read(0);
    if (argument.quoting() != Call.Quoting.NONE) {
      return List.of(value);
    }
    List<Value> items = value.items();
    return items.size() <= 1 ? items : items.stream().filter(item -> !item.isEmpty()).toList();
  }

  /** Replaces the references and escapes of one argument. */
  private final class Expansion {
    private final Value raw;
    private final String text;
    private int at;

    Expansion(Value raw) {
      this.raw = raw;
      this.text = raw.text();
    }

    /** Reads to the end or, inside a reference, to its closing brace. */
    Value read(int depth) {
      List<Value> parts = new ArrayList<>();
      int from = at;
      while (at < text.length() && !(depth > 0 && text.charAt(at) == '}')) {
        char c = text.charAt(at);
        if (c == '$'
            && (text.startsWith("${", at)
                || text.startsWith("$ENV{", at)
                || text.startsWith("$CACHE{", at))) {
          parts.add(raw.slice(from, at));
          parts.add(reference(depth + 1));
          from = at;
        } else if (c == '\\' && at + 1 < text.length() && text.charAt(at + 1) != ';') {
          parts.add(raw.slice(from, at));
          parts.add(escaped());
          from = at;
        } else {
          at++;
        }
      }
      parts.add(raw.slice(from, at));
      parts.removeIf(Value::isEmpty);
      return Value.join(parts, "");
    }

    private Value escaped() {
      at += text.startsWith("\r\n", at + 1) ? 3 : 2;
      return switch (text.charAt(at - 1)) {
        case '\n' -> Value.EMPTY;
        case 'n' -> made("\n");
        case 'r' -> made("\r");
        case 't' -> made("\t");
        default -> raw.slice(at - 1, at);
      };
    }

    private Value reference(int depth) {
      char kind = text.charAt(at + 1);
      at = text.indexOf('{', at) + 1;
      Value name = depth > MAX_NESTING ? Value.gap(call) : read(depth);
      if (at >= text.length()) {
        throw new NotFollowed(call, "has a reference that is not closed");
      }
      at++;
      if (!name.isKnown()) {
        return Value.gap(name.cause());
      }
      return switch (kind) {
        case 'E' -> ofEnvironment(name.text());
        case 'C' -> store.get(cache, name.text()).orElse(Value.EMPTY);
        default ->
            macroArguments.containsKey(name.text())
                ? macroArguments.get(name.text())
                : valueOf(name.text());
      };
    }
  }
}
