package dev.kernelfit.parsers.flags.command;

import com.google.common.base.Suppliers;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Toolkit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/**
 * The versions of compilers and toolkits that a text mentions outside comments. Two that differ
 * give none.
 */
public final class MentionedVersions {
  private static final String TOOLKIT_IN_PATH =
      "(?i)\\bcuda(?:[-_]|[/\\\\]{1,2}v?|:|-?toolkit[=-]{1,2})?(\\d{1,2}\\.\\d{1,2})";
  private static final String TOOLKIT_OF_COMPILER =
      "(?:compilation tools, release |\\bnvcc \\(?|CUDA compiler identification is NVIDIA "
          + "|\\bHERMETIC_CUDA_VERSION=[\"']?"
          + "|\\b(?:PGI|NVHPC) [\\d.-]{3,9},? (?:and |with )?CUDA )(\\d{1,2}\\.\\d{1,2})";

  private static final Pattern COMMENT = Pattern.compile("#(?<!\\S#).*");

  private final Supplier<String> code;
  private final Map<String, Optional<String>> found = new HashMap<>();

  public MentionedVersions(String text) {
    this.code = Suppliers.memoize(() -> COMMENT.matcher(text).replaceAll(""));
  }

  /** Returns the toolkit in a path such as {@code /usr/local/cuda-12.4/bin/nvcc}. */
  public static Optional<Toolkit> toolkitInPath(String path) {
    return only(TOOLKIT_IN_PATH, path).flatMap(MentionedVersions::toolkitNamed);
  }

  /** Returns the toolkit that a compiler printed, or that is written beside its name. */
  public Optional<Toolkit> toolkitOfCompiler() {
    return inText(TOOLKIT_OF_COMPILER).flatMap(MentionedVersions::toolkitNamed);
  }

  public static Optional<Toolkit> toolkitNamed(String version) {
    try {
      return Optional.of(Toolkit.parse(version));
    } catch (InvalidInputException noSuchRelease) {
      return Optional.empty();
    }
  }

  // Not "gcc version 4.8.5", which NVIDIA's kernel module prints of its own compiler.
  public Optional<Integer> gcc(CommandLine command) {
    return find("(?i)\\b(?:gcc|g\\+\\+|gfortran)[ /-](\\d{1,2})\\b", command).map(Integer::valueOf);
  }

  public Optional<Integer> clang(CommandLine command) {
    return find("(?i)\\b(?:clang(?:\\+\\+)?|llvm)(?:[ /-]| version )(\\d{1,2})\\b", command)
        .map(Integer::valueOf);
  }

  /** Returns a release such as 20.11. */
  public Optional<String> nvhpc(CommandLine command) {
    return find(
        "(?i)\\b(?:pgi|nvhpc|hpc[ _]sdk|nvc|nvc\\+\\+|nvfortran|pgcc|pgfortran)"
            + "[ /:-](?:linux\\w{1,10}(?:-64)?/)?(\\d{1,2}\\.\\d{1,2})",
        command);
  }

  private Optional<String> find(String regex, CommandLine command) {
    return command.program().flatMap(word -> only(regex, word.text())).or(() -> inText(regex));
  }

  private Optional<String> inText(String regex) {
    return found.computeIfAbsent(regex, absent -> only(regex, code.get()));
  }

  private static Optional<String> only(String regex, String text) {
    List<String> versions =
        Pattern.compile(regex)
            .matcher(text)
            .results()
            .map(match -> match.group(1))
            .distinct()
            .limit(2)
            .toList();
    return versions.size() == 1 ? Optional.of(versions.get(0)) : Optional.empty();
  }
}
