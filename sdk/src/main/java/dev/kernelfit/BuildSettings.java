package dev.kernelfit;

import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.Editor;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What a compile line or build file says about GPU code, with the place of each part in its text.
 * Immutable. {@link Flags#parse(CharSequence)} and {@link Builds#parse} make one.
 *
 * <pre>{@code
 * BuildSettings settings = Flags.parse(text);
 * for (Fix fix : Compat.check(settings.binary(), device).fixes()) {
 *   List<TextEdit> edits = settings.edits(fix);
 *   if (!edits.isEmpty()) return TextEdit.apply(text, edits);
 * }
 * }</pre>
 */
public final class BuildSettings {
  private final Function<String, ParsedSettings> reader;
  private final ParsedSettings parsed;

  BuildSettings(Function<String, ParsedSettings> reader, String text) {
    this(reader, reader.apply(text));
  }

  BuildSettings(Function<String, ParsedSettings> reader, ParsedSettings parsed) {
    this.reader = reader;
    this.parsed = parsed;
  }

  /**
   * Returns the binary that the finished build would be, with one container for each compilation
   * that differs. Where the toolkit, the compiler's version or a condition in the text is open, it
   * has {@link GpuBinary#possibilities}. Where the text cannot tell the targets, as with {@code
   * -arch=native}, it has no containers and a {@link GpuBinary#doubt}.
   *
   * @throws InvalidInputException with the compiler's complaint if a {@linkplain #findings finding}
   *     is an error, or if the text has no compiler and no GPU setting
   */
  public GpuBinary binary() {
    return parsed.binary();
  }

  /** Returns true if {@link #binary} would not throw. */
  public boolean hasBinary() {
    return parsed.hasBinary();
  }

  /**
   * Returns true if there is a {@link #binary} and the text tells its targets, for each toolkit
   * that it may be built with. Otherwise a {@linkplain #findings finding} says why not, unless the
   * text has no GPU setting at all.
   */
  public boolean isDecided() {
    return parsed.isDecided();
  }

  /** Returns the CUDA toolkit that was given, or that the text names. */
  public Optional<Toolkit> toolkit() {
    return parsed.toolkit();
  }

  /** Returns the errors and warnings, in the order in which the compiler would meet them. */
  public List<FlagFinding> findings() {
    return parsed.problems().stream()
        .map(problem -> new FlagFinding(problem, parsed.source()))
        .toList();
  }

  /**
   * Returns the targets that the text asks for, in its order, also when it has errors. Without a
   * toolkit, those of {@code all} and of a default are the newest accepting toolkit's.
   */
  public List<LocatedTarget> targets() {
    return parsed.targets().stream()
        .map(located -> new LocatedTarget(located.target(), TextRange.of(located.span())))
        .toList();
  }

  /**
   * Returns what to underline when the binary does not load: the distinct ranges of the targets or,
   * where a compilation has none, of its compiler or setting. In the order of the text.
   */
  public List<TextRange> ranges() {
    return parsed.spans().stream().map(TextRange::of).toList();
  }

  /**
   * Returns the edits that carry out a {@link Fix.AddTarget}, a {@link Fix.AvoidZstd} or {@link
   * Fix.Steps} of those. The list is empty for any other fix, if there is nothing to change, or if
   * no edit of this text does all of the fix and is accepted by the compiler.
   */
  public List<TextEdit> edits(Fix fix) {
    return Editor.edits(reader, parsed, fix).stream().map(TextEdit::of).toList();
  }

  /**
   * Returns the edits after which each compilation also has these targets, in the text's own
   * notation. No edit touches a comment. The list is empty in the same cases as that of {@link
   * #edits}.
   */
  public List<TextEdit> editsToAdd(List<? extends Target> targets) {
    return edits(new Fix.Steps(targets.stream().<Fix>map(Fix.AddTarget::new).toList()));
  }

  /**
   * Like {@link #editsToAdd}, but the targets replace those of the text, also where its compiler
   * rejects them. A notation that has no PTX without machine code, or the reverse, gives both.
   */
  public List<TextEdit> editsToSet(List<? extends Target> targets) {
    return Editor.editsToSet(reader, parsed, List.copyOf(targets)).stream()
        .map(TextEdit::of)
        .toList();
  }
}
