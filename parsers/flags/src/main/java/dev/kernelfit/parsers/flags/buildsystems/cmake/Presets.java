package dev.kernelfit.parsers.flags.buildsystems.cmake;

import com.google.common.base.Ascii;
import com.google.common.base.Preconditions;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.flags.buildsystems.cmake.language.Sources;
import dev.kernelfit.parsers.flags.engine.BuildText;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import dev.kernelfit.parsers.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Reads CMakePresets.json: each preset configures the project beside the file with its variables.
 */
public final class Presets {
  private static final int MAX_FILES = 32;
  private static final int MAX_PRESETS = 500;
  private static final String VARIABLES = "cacheVariables";
  private static final String ENVIRONMENT = "environment";

  /** A null value, which undoes an inherited one, is empty. */
  private record Preset(
      List<String> parents, boolean isShown, Map<String, Map<String, Optional<Word>>> values) {}

  private final BuildText file;
  private final Map<String, Preset> presets = new LinkedHashMap<>();
  private final Set<Path> included = new HashSet<>();
  private final Map<String, Integer> searchedTo = new HashMap<>();

  private Presets(BuildText file) {
    this.file = file;
  }

  /** Returns the settings of each configure preset that is not hidden. */
  public static Map<String, ParsedSettings> read(BuildText file) {
    Presets reader = new Presets(file);
    Map<String, ParsedSettings> parts = new LinkedHashMap<>();
    Sources sources = new Sources(file.path(), file.text(), /* isPresets= */ true);
    try {
      reader.add(file.text(), file.path(), /* isBuffer= */ true, /* isJudged= */ true);
      Optional<Path> shared =
          file.path().map(path -> path.resolveSibling("CMakePresets.json")).filter(Files::exists);
      if (shared.isPresent()
          && Ascii.toLowerCase(String.valueOf(file.path().get().getFileName())).contains("user")) {
        reader.include(shared.get(), /* isJudged= */ false);
      }
      boolean showsAny = reader.presets.values().stream().anyMatch(Preset::isShown);
      for (Map.Entry<String, Preset> preset : reader.presets.entrySet()) {
        if (preset.getValue().isShown() || !showsAny) {
          Map<String, Word> variables = reader.resolve(preset.getKey(), VARIABLES);
          variables.putAll(file.definitions());
          parts.put(
              preset.getKey(),
              new CmakeProject(
                      file, sources, variables, reader.resolve(preset.getKey(), ENVIRONMENT))
                  .read(Map.of()));
        }
      }
    } catch (JsonParseException
        | IllegalStateException
        | UnsupportedOperationException
        | IOException
        | InvalidPathException
        | InvalidInputException malformed) {
      Cancellation.stopIfInterrupted();
      String why =
          malformed instanceof InvalidInputException
              ? malformed.getMessage()
              : "the file, or one that it includes, is not readable JSON of presets";
      return Map.of(
          "",
          file.undecided(
              "cmake",
              FlagProblem.undecided(
                  file.start(),
                  "The targets are unknown: "
                      + why
                      + ". Run cmake --preset NAME, and give its folder with --build.")));
    }
    return parts.isEmpty() ? Map.of("", file.withoutSettings()) : parts;
  }

  private void include(Path path, boolean isJudged) throws IOException {
    if (included.add(path.toAbsolutePath().normalize())) {
      Preconditions.checkState(included.size() <= MAX_FILES && Files.isRegularFile(path));
      add(TextFiles.read(path), Optional.of(path), /* isBuffer= */ false, isJudged);
    }
  }

  private void add(String json, Optional<Path> path, boolean isBuffer, boolean isJudged)
      throws IOException {
    JsonObject root = JsonParser.parseString(json).getAsJsonObject();
    for (JsonElement element : list(root, "configurePresets")) {
      JsonObject preset = element.getAsJsonObject();
      Preconditions.checkState(preset.has("name"));
      Map<String, Map<String, Optional<Word>>> values =
          new HashMap<>(
              Map.of(VARIABLES, new LinkedHashMap<>(), ENVIRONMENT, new LinkedHashMap<>()));
      for (Map.Entry<String, JsonElement> section : preset.entrySet()) {
        Map<String, Optional<Word>> into = values.get(section.getKey());
        if (into != null) {
          section
              .getValue()
              .getAsJsonObject()
              .asMap()
              .forEach((name, value) -> into.put(name, word(name, value, isBuffer)));
        } else if (section.getKey().equals("toolchainFile")) {
          Objects.requireNonNull(values.get(VARIABLES))
              .put("CMAKE_TOOLCHAIN_FILE", word(section.getKey(), section.getValue(), isBuffer));
        }
      }
      boolean isShown = isJudged && !(preset.has("hidden") && preset.get("hidden").getAsBoolean());
      presets.putIfAbsent(
          preset.get("name").getAsString(),
          new Preset(
              list(preset, "inherits").stream().map(JsonElement::getAsString).toList(),
              isShown,
              values));
      if (presets.size() > MAX_PRESETS) {
        throw new InvalidInputException("it has more than " + MAX_PRESETS + " presets, the limit");
      }
    }
    for (JsonElement name : list(root, "include")) {
      include(
          path.orElseThrow(
                  () ->
                      new InvalidInputException("it includes a file that is not part of the text"))
              .resolveSibling(name.getAsString()),
          isJudged);
    }
  }

  private static List<JsonElement> list(JsonObject object, String key) {
    JsonElement value = object.get(key);
    return value == null
        ? List.of()
        : value.isJsonArray() ? value.getAsJsonArray().asList() : List.of(value);
  }

  // Gson has no offsets, so each use of a name is looked up in turn.
  private Optional<Word> word(String name, JsonElement written, boolean isBuffer) {
    String text = file.text();
    int key = isBuffer ? text.indexOf('"' + name + '"', searchedTo.getOrDefault(name, 0)) : -1;
    searchedTo.merge(name, key + name.length() + 2, Math::max);
    JsonElement value = written.isJsonObject() ? written.getAsJsonObject().get("value") : written;
    if (value == null || value.isJsonNull()) {
      return Optional.empty();
    }
    String content = value.getAsString();
    int start = key < 0 ? 0 : text.indexOf('"' + content + '"', key + name.length() + 2) + 1;
    Word word = start > 0 ? Word.of(text, start, start + content.length()) : file.outside(content);
    String expanded =
        file.path()
            .map(
                path ->
                    content.replace(
                        "${sourceDir}",
                        path.toAbsolutePath().resolveSibling("").toString().replace('\\', '/')))
            .orElse(content);
    return Optional.of(
        expanded.equals(content) ? word : Word.of(expanded, 0, expanded.length()).placedAt(word));
  }

  /** Returns a section's values. A preset's own win, and then those of its earlier parents. */
  private Map<String, Word> resolve(String name, String section) {
    Map<String, Optional<Word>> values = new LinkedHashMap<>();
    collect(name, section, values, new HashSet<>());
    Map<String, Word> set = new LinkedHashMap<>();
    values.forEach((variable, value) -> value.ifPresent(word -> set.put(variable, word)));
    if (section.equals(VARIABLES)) {
      Map<String, Word> environment = resolve(name, ENVIRONMENT);
      set.replaceAll(
          (variable, word) ->
              word.text().matches("\\$env\\{\\w+}")
                  ? environment.getOrDefault(word.text().substring(5, word.length() - 1), word)
                  : word);
    }
    return set;
  }

  private void collect(
      String name, String section, Map<String, Optional<Word>> values, Set<String> seen) {
    Preset preset = presets.get(name);
    if (preset == null) {
      throw new InvalidInputException(
          "a preset inherits from " + FlagProblem.quote(name) + ", which is not defined");
    } else if (seen.add(name)) {
      preset.values().getOrDefault(section, Map.of()).forEach(values::putIfAbsent);
      preset.parents().forEach(parent -> collect(parent, section, values, seen));
    }
  }
}
