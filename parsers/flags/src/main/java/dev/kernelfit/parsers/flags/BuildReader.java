package dev.kernelfit.parsers.flags;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimap;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Unread;
import dev.kernelfit.parsers.flags.buildsystems.cmake.CmakeProject;
import dev.kernelfit.parsers.flags.buildsystems.cmake.Presets;
import dev.kernelfit.parsers.flags.buildsystems.cmake.configured.ConfiguredFolder;
import dev.kernelfit.parsers.flags.buildsystems.msbuild.MsbuildProject;
import dev.kernelfit.parsers.flags.command.OptionsFiles;
import dev.kernelfit.parsers.flags.engine.BuildText;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.parsers.flags.files.ProgramFile;
import dev.kernelfit.parsers.flags.files.ScriptFile;
import dev.kernelfit.parsers.flags.script.Script;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Regions;
import dev.kernelfit.parsers.flags.source.Span;
import dev.kernelfit.parsers.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Gives a build file to the reader of its language.
 *
 * @param definitions the variables that are set from outside, as with CMake's -D
 */
public record BuildReader(FlagReader flags, Map<String, String> definitions) {
  private static final int MAX_NAME_CHARS = 120;
  private static final Pattern LONE_CR = Pattern.compile("\r(?!\n)");

  /** Reads this text as the content of the file. What it includes comes from disk. */
  public ParsedSettings read(Path file, String text) {
    return ParsedSettings.anyOf(readParts(file, text).values());
  }

  /** Lists what a build file or a configured folder builds, or throws if the path is neither. */
  public Inventory scan(Path path) throws IOException {
    if (ConfiguredFolder.isAt(path)) {
      return ConfiguredFolder.read(path, flags.toolkit());
    }
    Path file = Files.isDirectory(path) ? path.resolve("CMakeLists.txt") : path;
    if (Files.isDirectory(path) && !Files.exists(file)) {
      throw new InvalidInputException(
          "is a folder with no CMakeCache.txt and no CMakeLists.txt; name the build file");
    }
    return inventory(file, TextFiles.read(file));
  }

  /** Lists each build that a file describes, such as its presets, and each that would fail. */
  private Inventory inventory(Path file, String text) {
    BuildLanguage language =
        BuildLanguage.of(file)
            .orElseThrow(
                () ->
                    new InvalidInputException(
                        "has no name of a build file, such as CMakeLists.txt, Makefile or setup.py; give its text with --flags"));
    Inventory.Builder inventory = Inventory.builder(file.toString());
    readParts(file, text)
        .forEach(
            (part, settings) -> {
              Location whole = Location.of(file.toString());
              Location name = part.isEmpty() ? whole : whole.member(part);
              Multimap<Span, Target> targets = ArrayListMultimap.create();
              settings.targets().forEach(located -> targets.put(located.span(), located.target()));
              inventory.addAllRegions(Regions.of(name, deciding(settings), targets, text));
              if (settings.hasErrors()) {
                inventory.addUnread(Unread.of(name, Unread.Kind.BAD_INPUT, settings.complaint()));
              } else if (settings.hasBinary()) {
                inventory.addBinaries(settings.binary().toBuilder().location(name).build());
              } else {
                String options =
                    language == BuildLanguage.CMAKE
                        ? " If an option turns GPU code on, give it with --define. "
                        : " ";
                inventory.addBinaries(
                    GpuBinary.builder(name)
                        .doubt(
                            "The targets are unknown: kernelfit found no setting that chooses them."
                                + options
                                + language.advice())
                        .build());
              }
            });
    return inventory.build();
  }

  /** Returns the errors, or else what leaves the targets open, or else the targets. */
  private static List<Span> deciding(ParsedSettings settings) {
    List<Span> problems =
        settings.problems().stream()
            .filter(settings.hasErrors() ? FlagProblem::isError : FlagProblem::isUndecided)
            .map(problem -> problem.word().span())
            .toList();
    return problems.isEmpty() ? settings.spans() : problems;
  }

  /** Like {@link #read}, with each build apart, by its name. That of an only build is empty. */
  public Map<String, ParsedSettings> readParts(Path file, String text) {
    BuildText content =
        new BuildText(
            Optional.of(file),
            file.toString(),
            LONE_CR.matcher(text).replaceAll("\n"),
            flags.toolkit(),
            definitions);
    return BuildLanguage.of(file)
        .map(language -> parts(content, language))
        .orElse(Map.of("", content.withoutSettings()));
  }

  /** Reads a command, bare flags, or a build file whose language only its text can tell. */
  public ParsedSettings readPasted(String text) {
    String start = text.substring(0, Math.min(text.length(), 4096)).strip();
    boolean isFile =
        start.lines().filter(line -> !line.stripTrailing().matches(".*[\\\\^`]|\\s*-.*|")).count()
            > 1;
    String name = isFile ? "the build settings" : FlagProblem.oneLine(start, MAX_NAME_CHARS);
    BuildText content = new BuildText(Optional.empty(), name, text, flags.toolkit(), definitions);
    return FlagReader.refusalOf(text, name)
        .or(
            () ->
                BuildLanguage.ofText(text)
                    .map(language -> ParsedSettings.anyOf(parts(content, language).values())))
        .filter(settings -> settings.hasBinary() || settings.hasErrors() || isFile)
        .orElseGet(
            () ->
                flags.read(
                    Script.ofBuildFile(text, content.definitions(), false),
                    text,
                    name,
                    /* guesses= */ true));
  }

  private Map<String, ParsedSettings> parts(BuildText file, BuildLanguage language) {
    Optional<ParsedSettings> refusal = FlagReader.refusalOf(file.text(), file.name());
    if (refusal.isPresent()) {
      return Map.of("", refusal.get());
    }
    FlagReader reader =
        file.path()
            .map(
                path ->
                    new FlagReader(
                        flags.toolkit(), OptionsFiles.ifPresent(path.resolveSibling(""))))
            .orElse(flags);
    Map<String, ParsedSettings> parts =
        switch (language) {
          case CMAKE -> Map.of("", CmakeProject.read(file));
          case CMAKE_PRESETS -> Presets.read(file);
          case MSBUILD -> MsbuildProject.read(file);
          case PYTHON, MESON, GRADLE, MAVEN ->
              Map.of("", new ProgramFile(file, language).read(reader));
          case MAKE, SHELL, BAZELRC -> new ScriptFile(file, language).read(reader);
        };
    // A preset or configuration for the host alone is no GPU build.
    Map<String, ParsedSettings> forGpus =
        Maps.filterValues(parts, part -> part.hasBinary() || part.hasErrors());
    return forGpus.isEmpty() ? Map.of("", file.withoutSettings()) : ImmutableMap.copyOf(forGpus);
  }
}
