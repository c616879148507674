package dev.kernelfit.parsers.flags.files;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.flags.BuildLanguage;
import dev.kernelfit.parsers.flags.FlagReader;
import dev.kernelfit.parsers.flags.command.CommandLine;
import dev.kernelfit.parsers.flags.engine.BuildText;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.parsers.flags.script.GpuVocabulary;
import dev.kernelfit.parsers.flags.script.Script;
import dev.kernelfit.parsers.flags.source.Span;
import dev.kernelfit.parsers.flags.source.Word;
import dev.kernelfit.parsers.flags.source.XmlElement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Reads a build that is a program: Python, Meson, Gradle or a POM. It believes only plain strings
 * that are passed to a known call. Any other string about GPUs leaves the targets unknown.
 */
public final class ProgramFile {
  /** What takes a list of arguments. Group 1 is what gives them to a GPU's compiler alone. */
  private static final Pattern RECEIVER =
      Pattern.compile(
          "([\"'](?:nvcc|hipcc)[\"']\\s*:|\\b(?:cuda_args|extra_cuda_cflags)\\s*[:=])"
              + "|\\b(?:command|copts|cmake_args)\\s*[:=]"
              + "|\\b(?:subprocess\\.\\w+|add_(?:project|global)_arguments)\\("
              + "|\\bcommandLine\\b ?[=(]?");

  /** What sets the variable in group 2. Group 1 does so only if it is not set. */
  private static final Pattern ENVIRONMENT =
      Pattern.compile(
          "\\benviron(?:\\[|(\\.setdefault\\()|ment[ (])[\"'](\\w+)[\"']\\s*(?:,|]\\s*=)");

  private final BuildText file;
  private final BuildLanguage language;
  private final List<List<Word>> commands = new ArrayList<>();
  private final Map<String, Word> variables = new LinkedHashMap<>();
  private final Set<Span> believed = new HashSet<>();
  private final List<Doubt> doubts = new ArrayList<>();

  public ProgramFile(BuildText file, BuildLanguage language) {
    this.file = file;
    this.language = language;
  }

  public ParsedSettings read(FlagReader reader) {
    if (language == BuildLanguage.MAVEN) {
      XmlElement.parse(file.text()).ifPresent(root -> readPom(root, false));
    } else {
      readCalls(new ProgramText(file.text(), language));
    }
    for (List<Word> words : commands) {
      if (commands.size() > 1 && !GpuVocabulary.isCompiler(words.get(0).text())) {
        doubts.add(new Doubt(words.get(0).span(), "is one of several lists of flags"));
      }
    }
    file.definitions().forEach(variables::putIfAbsent);
    List<Script.Variable> set = new ArrayList<>();
    variables.forEach((name, value) -> set.add(new Script.Variable(name, List.of(value), false)));
    Script script = new Script(List.of(new Script.Run(commands, set)), true, false, Set.of());
    ParsedSettings settings = reader.read(script, file.text(), file.name(), /* guesses= */ false);
    return doubts.stream()
        .findFirst()
        .or(() -> Doubt.about(settings))
        .map(doubt -> settings.unknownSince(doubt.in(file, language)))
        .orElseGet(() -> file.namingLines(settings, language.advice()));
  }

  private void readPom(XmlElement element, boolean isInProfile) {
    if (element.name().equals("configuration")) {
      List<Word> strings =
          element
              .all()
              .filter(inner -> inner.name().matches("executable|argument|commandlineArgs"))
              .sorted(Comparator.comparing(inner -> !inner.name().equals("executable")))
              .map(XmlElement::text)
              .toList();
      if (isAboutGpus(strings)) {
        addArguments(strings);
        if (isInProfile) {
          doubts.add(new Doubt(strings.get(0).span(), "is in a profile"));
        }
      }
    }
    element
        .children()
        .forEach(child -> readPom(child, isInProfile || element.name().equals("profile")));
  }

  private void readCalls(ProgramText program) {
    for (MatchResult call : program.find(ENVIRONMENT)) {
      List<Word> value = program.stringsPassedAt(call.end());
      String name = call.group(2);
      if (GpuVocabulary.isSetting(name) && value.size() == 1) {
        believed.add(new Span(call.start(2), call.end(2)));
        if (call.group(1) == null || !file.defined().containsKey(name)) {
          set(name, value.get(0));
        }
      }
    }
    List<Doubt> computed = new ArrayList<>();
    for (MatchResult call : program.find(RECEIVER)) {
      List<Word> strings = program.stringsPassedAt(call.end());
      if (call.group(1) != null && strings.isEmpty()) {
        computed.add(
            new Doubt(new Span(call.start(), call.end()), "has flags that are not certain"));
      } else if (call.group(1) != null || isAboutGpus(strings)) {
        addArguments(strings);
      }
    }
    for (Word string : program.strings()) {
      Cancellation.stopIfInterrupted();
      if (!believed.contains(string.span())
          && (GpuVocabulary.isSetting(string.text()) || isAboutGpus(List.of(string)))) {
        doubts.add(
            new Doubt(string.span(), "has a setting that may not reach the compiler as it is"));
      }
    }
    if (!commands.isEmpty() || !variables.isEmpty()) {
      doubts.addAll(computed);
    }
  }

  private static boolean isAboutGpus(List<Word> strings) {
    List<Word> words = arguments(strings);
    return words.stream()
            .anyMatch(word -> GpuVocabulary.isFlag(word.text()) || settingIn(word).isPresent())
        || (words.size() > 1
            && GpuVocabulary.isCompiler(words.get(0).text())
            && words.stream().anyMatch(word -> word.text().matches(".*\\.(cu|hip)")));
  }

  private static List<Word> arguments(List<Word> strings) {
    return strings.stream()
        .flatMap(each -> each.pieces(CharMatcher.whitespace()).stream())
        .toList();
  }

  /** Returns the name in {@code -DCMAKE_CUDA_ARCHITECTURES=80}. */
  private static Optional<String> settingIn(Word word) {
    return Optional.of(CommandLine.nameOf(word.text()).replaceAll("^-D|:[A-Z]+$", ""))
        .filter(name -> word.text().contains("=") && GpuVocabulary.isSetting(name));
  }

  private void addArguments(List<Word> strings) {
    strings.forEach(string -> believed.add(string.span()));
    List<Word> words = arguments(strings);
    words.forEach(word -> settingIn(word).ifPresent(name -> set(name, CommandLine.valueOf(word))));
    if (!words.isEmpty() && words.stream().allMatch(word -> settingIn(word).isEmpty())) {
      commands.add(words);
    }
  }

  private void set(String name, Word value) {
    Word earlier = variables.put(name, value);
    if (earlier != null && !earlier.text().equals(value.text())) {
      doubts.add(new Doubt(value.span(), "sets the list again"));
    }
  }
}
