package dev.kernelfit.parsers.flags.buildsystems.msbuild;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.command.MentionedVersions;
import dev.kernelfit.parsers.flags.engine.BuildText;
import dev.kernelfit.parsers.flags.engine.CompileStep;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import dev.kernelfit.parsers.flags.source.XmlElement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the CUDA settings of a Visual Studio project or property sheet, for each configuration. */
public final class MsbuildProject {
  private static final String ADVICE = "Run the build, and check the built file.";
  private static final Pattern PROPERTY = Pattern.compile("\\$\\((\\w+)\\)");
  private static final Pattern COMPARISON =
      Pattern.compile("\\s*'([^'$]*)'\\s*([=!])=\\s*'([^'$]*)'\\s*");
  private static final Pattern INTEGRATION = Pattern.compile("CUDA (\\d+\\.\\d+)\\.props$");
  private static final Pattern OF_VISUAL_STUDIO =
      Pattern.compile("\\$\\((VCTargetsPath|UserRootDir)\\).*|.*CUDA [^\\\\]*|.*\\.targets");
  private static final String TARGETS = "CodeGeneration";
  private static final Set<String> SETTINGS =
      Set.of(TARGETS, "AdditionalOptions", "GenerateRelocatableDeviceCode");

  private final Map<String, Word> properties = new HashMap<>();
  private final Set<String> fixed;
  private final Map<String, Word> defaults = new HashMap<>();
  private final Set<Map<String, Word>> ofFiles = new LinkedHashSet<>();
  private Optional<Word> unfollowed = Optional.empty();
  private Optional<Toolkit> toolkit = Optional.empty();

  private MsbuildProject(Map<String, Word> given) {
    properties.putAll(given);
    fixed = given.keySet();
  }

  /** Returns the settings by configuration, such as {@code Release|x64}. */
  public static Map<String, ParsedSettings> read(BuildText file) {
    Optional<XmlElement> root = XmlElement.parse(file.text());
    if (root.isEmpty()) {
      return Map.of(
          "",
          file.undecided(
              "msbuild",
              FlagProblem.undecided(
                  file.start(),
                  "The targets are unknown, since the file is not well-formed XML.")));
    }
    Set<String> names = new LinkedHashSet<>();
    for (XmlElement element : root.get().all().toList()) {
      Matcher named =
          Pattern.compile("==\\s*'([^'|]+\\|[^'|]+)'").matcher(element.attribute("Condition"));
      if (element.name().equals("ProjectConfiguration") || named.find()) {
        names.add(
            element.name().equals("ProjectConfiguration")
                ? element.attribute("Include")
                : named.group(1));
      }
    }
    Map<String, ParsedSettings> parts = new LinkedHashMap<>();
    for (String name : names.isEmpty() ? Set.of("") : names) {
      Map<String, Word> given = new HashMap<>(file.definitions());
      List<Word> halves = file.outside(name).pieces(CharMatcher.is('|'));
      boolean isChosen = true;
      for (int i = 0; i < halves.size() && i < 2; i++) {
        Word chosen = given.put(i == 0 ? "Configuration" : "Platform", halves.get(i));
        isChosen &= chosen == null || Ascii.equalsIgnoreCase(chosen.text(), halves.get(i).text());
      }
      if (isChosen) {
        parts.put(name, new MsbuildProject(given).settings(root.get(), file));
      }
    }
    return parts.isEmpty() ? Map.of("", file.withoutSettings()) : parts;
  }

  private ParsedSettings settings(XmlElement root, BuildText file) {
    List<XmlElement> elements = root.name().equals("Project") ? root.children() : List.of(root);
    elements.stream()
        .filter(element -> !element.name().equals("ItemGroup"))
        .forEach(element -> visit(element, defaults, root.name().equals(TARGETS)));
    elements.stream()
        .filter(element -> element.name().equals("ItemGroup"))
        .forEach(element -> visit(element, defaults, false));
    if (ofFiles.isEmpty() && !defaults.isEmpty()) {
      ofFiles.add(defaults);
    }
    if (ofFiles.isEmpty() && unfollowed.isEmpty()) {
      return file.withoutSettings();
    }
    List<CompileStep> steps = new ArrayList<>();
    for (Map<String, Word> settings : ofFiles) {
      Word targets = settings.get(TARGETS);
      if (targets == null) {
        Word any =
            root.all()
                .filter(element -> element.name().equals("CudaCompile"))
                .findFirst()
                .orElse(root)
                .text();
        return file.undecided(
            "msbuild",
            file.cannotFollow(
                any, "sets no CodeGeneration, whose default comes with the toolkit", ADVICE));
      }
      steps.add(new CodeGenerationStep(targets, flags(settings, file)));
    }
    ParsedSettings settings = file.namingLines(file.settings(steps, toolkit), ADVICE);
    return unfollowed
        .map(
            word ->
                settings.unknownSince(
                    file.cannotFollow(
                        word, "has a condition, a file or a setting that is not followed", ADVICE)))
        .orElse(settings);
  }

  private static List<Word> flags(Map<String, Word> settings, BuildText file) {
    List<Word> flags =
        new ArrayList<>(
            settings
                .getOrDefault("AdditionalOptions", file.start())
                .pieces(CharMatcher.whitespace()));
    if (Ascii.equalsIgnoreCase(
        settings.getOrDefault("GenerateRelocatableDeviceCode", file.start()).text(), "true")) {
      flags.add(file.outside("-rdc=true"));
    }
    return flags;
  }

  private void visit(XmlElement element, Map<String, Word> settings, boolean inCuda) {
    Optional<Boolean> applies = holds(element.attribute("Condition"));
    String name = element.name();
    if (applies.equals(Optional.of(false))) {
      return;
    } else if (applies.isEmpty() || name.equals("Choose")) {
      unfollowed =
          unfollowed.or(
              () ->
                  element
                      .all()
                      .filter(inner -> inner.name().equals(TARGETS))
                      .map(XmlElement::text)
                      .findFirst());
    }
    if (name.equals("Import")) {
      Matcher version = INTEGRATION.matcher(expand(element.attribute("Project")));
      toolkit = version.find() ? MentionedVersions.toolkitNamed(version.group(1)) : toolkit;
      // A property sheet that comes later replaces what is set here.
      if (defaults.containsKey(TARGETS)
          && !OF_VISUAL_STUDIO.matcher(element.attribute("Project")).matches()) {
        unfollowed = unfollowed.or(() -> Optional.of(element.text()));
      }
    } else if (name.equals("PropertyGroup")) {
      element.children().forEach(property -> define(property, applies.isPresent()));
    } else if (name.equals("NvccCompilation") && !element.text().text().equals("compile")) {
      unfollowed = unfollowed.or(() -> Optional.of(element.text()));
    } else if (inCuda && SETTINGS.contains(name)) {
      settings.put(name, valueOf(element, settings));
    } else if (name.equals("CudaCompile") && !element.attribute("Include").isEmpty()) {
      Map<String, Word> own = new HashMap<>(defaults);
      element.children().forEach(child -> visit(child, own, true));
      if (!own.containsKey("ExcludedFromBuild")) {
        ofFiles.add(own);
      }
    } else if (inCuda && name.equals("ExcludedFromBuild") && element.text().text().equals("true")) {
      settings.put(name, element.text());
    } else {
      element.children().forEach(child -> visit(child, settings, name.equals("CudaCompile")));
    }
  }

  private void define(XmlElement property, boolean isCertain) {
    Optional<Boolean> applies = holds(property.attribute("Condition")).filter(any -> isCertain);
    if (fixed.contains(property.name())) {
      return;
    } else if (applies.isEmpty()) {
      properties.remove(property.name());
    } else if (applies.get()) {
      properties.put(property.name(), property.text());
    }
  }

  private Word valueOf(XmlElement element, Map<String, Word> earlier) {
    Word written = element.text();
    Matcher property = PROPERTY.matcher(written.text());
    Word inherited = earlier.get(element.name());
    String text = expand(written.text());
    if (inherited != null) {
      text = text.replace("%(" + element.name() + ")", inherited.text());
    }
    if (property.matches()) {
      return properties.getOrDefault(property.group(1), written);
    }
    return text.equals(written.text())
        ? written
        : Word.of(text, 0, text.length()).placedAt(written);
  }

  private String expand(String text) {
    return PROPERTY
        .matcher(text)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    properties.containsKey(match.group(1))
                        ? properties.get(match.group(1)).text()
                        : match.group()));
  }

  private Optional<Boolean> holds(String condition) {
    Matcher comparison = COMPARISON.matcher(expand(condition));
    if (comparison.matches()) {
      return Optional.of(
          Ascii.equalsIgnoreCase(comparison.group(1), comparison.group(3))
              == comparison.group(2).equals("="));
    }
    return Optional.of(true).filter(any -> condition.isBlank());
  }
}
