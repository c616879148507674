package dev.kernelfit.parsers.flags.compilers.nvcc;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.kernelfit.parsers.flags.command.CommandLine;
import dev.kernelfit.parsers.flags.command.OptionsFiles;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Span;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The options of an nvcc command that decide its GPU code, before any toolkit judges them. */
public final class NvccOptions {
  /** One {@code -gencode}, or {@code -arch} with {@code -code}. */
  record Gencode(Word arch, List<Word> codes) {}

  /** How far the command goes. */
  enum Output {
    PROGRAM,
    OBJECT,
    FATBIN,
    CUBIN,
    PTX
  }

  private static final Set<String> TARGET_OPTIONS =
      Set.of("-arch", "--gpu-architecture", "-code", "--gpu-code", "-gencode", "--generate-code");
  private static final Set<String> OTHER_OPTIONS =
      Set.of(
          "-dlto",
          "--dlink-time-opt",
          "-rdc",
          "--relocatable-device-code",
          "-compress-mode",
          "--compress-mode",
          "-no-compress",
          "--no-compress",
          "-Xfatbin",
          "--fatbin-options");
  private static final Pattern PASSED_ON =
      Pattern.compile("-X\\w+|--[\\w-]+-options|-[DIoLlU]|-ccbin|-M[FT]|-include|-isystem");
  private static final Pattern MISSPELLED =
      Pattern.compile(
          "(?i)[-–—]{1,2}(arch|gencode|gpu-arch(?:itecture)?|generate-code)(?:$|=|(?=sm_|compute_))");
  // nvcc would stop at -acrh=sm_80, so it must not pass for an unrelated flag.
  private static final Pattern UNKNOWN_WITH_TARGET =
      Pattern.compile("--?[a-z][a-z-]{1,20}=(?:sm|compute)_\\d{2,3}[af]?");
  private static final CharMatcher COMMA = CharMatcher.is(',');

  final List<Gencode> gencodes = new ArrayList<>();
  final List<Word> codes = new ArrayList<>();
  // Each option that names targets, with its value.
  final List<Span> targetOptions = new ArrayList<>();
  private final List<Word> arguments;
  final List<FlagProblem> problems = new ArrayList<>();
  Optional<Word> arch = Optional.empty();
  Optional<Word> lastTargetWord = Optional.empty();
  Optional<Word> unreadable = Optional.empty();
  Optional<Word> linkTimeOptimization = Optional.empty();
  Optional<Word> compressOption = Optional.empty();
  Optional<Word> compressMode = Optional.empty();
  Optional<Word> tile = Optional.empty();
  Output output = Output.PROGRAM;
  boolean relocatable;
  boolean debug;
  boolean compressAll;
  boolean compressNone;

  public NvccOptions(List<Word> arguments) {
    this.arguments = arguments;
    Deque<Word> words = new ArrayDeque<>(arguments);
    while (!words.isEmpty()) {
      read(words.pop(), words);
    }
  }

  public static boolean isFlag(String word) {
    return namesTargets(word)
        || OTHER_OPTIONS.contains(CommandLine.nameOf(word))
        || OptionsFiles.isOption(word);
  }

  public static boolean namesTargets(String word) {
    return MISSPELLED.matcher(word).lookingAt()
        || TARGET_OPTIONS.contains(CommandLine.nameOf(word))
        || isBareGencode(word);
  }

  private static boolean isBareGencode(String word) {
    return word.startsWith("arch=compute_") || word.startsWith("code=sm_");
  }

  /** Returns the first argument with "arch" in it, whatever it means. */
  public Optional<Word> mentionOfArch() {
    return arguments.stream().filter(word -> word.text().contains("arch")).findFirst();
  }

  public boolean hasTargets() {
    return lastTargetWord.isPresent();
  }

  private void read(Word word, Deque<Word> rest) {
    String name = CommandLine.nameOf(word.text());
    switch (name) {
      case "-arch", "--gpu-architecture" -> targetValue(word, rest).ifPresent(this::setArch);
      case "-code", "--gpu-code" ->
          targetValue(word, rest).ifPresent(value -> codes.addAll(value.split(COMMA)));
      case "-gencode", "--generate-code" -> targetValue(word, rest).ifPresent(this::addGencode);
      case "-dlto", "--dlink-time-opt" -> linkTimeOptimization = Optional.of(word);
      case "-rdc", "--relocatable-device-code" -> value(word, rest).ifPresent(this::setRelocatable);
      case "-dc", "--device-c" -> {
        relocatable = true;
        output = Output.OBJECT;
      }
      case "-c", "--compile", "-dw", "--device-w", "-lib", "--lib" -> output = Output.OBJECT;
      case "-fatbin", "--fatbin" -> output = Output.FATBIN;
      case "-cubin", "--cubin" -> output = Output.CUBIN;
      case "-ptx", "--ptx" -> output = Output.PTX;
      case "-enable-tile", "--enable-tile", "-tile-only", "--tile-only" -> tile = Optional.of(word);
      case "-G", "--device-debug" -> debug = true;
      case "-no-compress", "--no-compress" -> compressNone = true;
      case "-compress-mode", "--compress-mode" -> {
        compressOption = Optional.of(word);
        compressMode = value(word, rest);
      }
      case "-Xfatbin", "--fatbin-options" -> value(word, rest).ifPresent(this::readFatbinOptions);
      default -> readOther(word, rest);
    }
  }

  private void readOther(Word word, Deque<Word> rest) {
    String text = word.text();
    Matcher misspelled = MISSPELLED.matcher(text);
    if (PASSED_ON.matcher(text).matches() && !rest.isEmpty()) {
      rest.pop();
    } else if (isBareGencode(text)) {
      lastTargetWord = Optional.of(word);
      addGencode(word);
    } else if (misspelled.lookingAt()) {
      boolean isArch = Ascii.toLowerCase(misspelled.group(1)).contains("arch");
      rejectOption(word, isArch ? "-arch" : "-gencode", text.substring(misspelled.end()));
    } else if (UNKNOWN_WITH_TARGET.matcher(text).matches()) {
      rejectOption(word, "-arch", CommandLine.valueOf(word).text());
    } else if (!text.startsWith("-") && (text.contains("-arch=") || text.contains("=compute_"))) {
      unreadable = Optional.of(word);
    }
  }

  private void rejectOption(Word word, String meant, String value) {
    lastTargetWord = Optional.of(word);
    problems.add(
        fatal(word, "Unknown option " + FlagProblem.quote(word))
            .suggesting(Optional.of(value.isEmpty() ? meant : meant + "=" + value)));
  }

  private Optional<Word> targetValue(Word option, Deque<Word> rest) {
    boolean takesNext = !option.text().contains("=") && !rest.isEmpty();
    lastTargetWord = Optional.of(takesNext ? rest.getFirst() : option);
    int start = option.span().start();
    targetOptions.add(new Span(start, Math.max(start, lastTargetWord.get().span().end())));
    return value(option, rest);
  }

  private Optional<Word> value(Word option, Deque<Word> rest) {
    if (option.text().contains("=")) {
      return Optional.of(CommandLine.valueOf(option));
    }
    if (rest.isEmpty()) {
      problems.add(fatal(option, "argument expected after " + FlagProblem.quote(option)));
      return Optional.empty();
    }
    return Optional.of(rest.pop());
  }

  private void setArch(Word value) {
    Word name = value.unquoted();
    arch.filter(earlier -> !earlier.text().equals(name.text()))
        .ifPresent(
            earlier ->
                problems.add(
                    FlagProblem.warning(
                        earlier,
                        "nvcc uses only the last -arch, so this one is lost; give each target a"
                            + " -gencode.")));
    arch = Optional.of(name);
  }

  private void setRelocatable(Word value) {
    relocatable = Ascii.equalsIgnoreCase(value.text(), "true");
    if (!relocatable && !Ascii.equalsIgnoreCase(value.text(), "false") && !value.isOpaque()) {
      problems.add(fatal(value, FlagProblem.quote(value) + ": expected true or false"));
    }
  }

  private void readFatbinOptions(Word value) {
    for (Word option : value.unquoted().pieces(COMMA.or(CharMatcher.whitespace()))) {
      String text = CharMatcher.is('-').trimLeadingFrom(option.text());
      compressAll |= text.equals("compress-all");
      compressNone |= text.equals("compress=false");
      if (text.startsWith("compress-mode=")) {
        compressMode = Optional.of(CommandLine.valueOf(option));
      }
    }
  }

  private void addGencode(Word value) {
    if (value.isOpaque()) {
      unreadable = Optional.of(value);
    } else {
      GencodeSyntax.read(value, problems).ifPresent(gencodes::add);
    }
  }

  /** Returns an error in nvcc's own words. */
  static FlagProblem fatal(Word word, String complaint) {
    return FlagProblem.error(word, "nvcc fatal : " + complaint);
  }
}
