package dev.kernelfit.rules;

import static java.util.Comparator.comparing;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.Unread;
import dev.kernelfit.rules.engine.FileVerdict;
import dev.kernelfit.rules.fixes.JointFixes;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.wording.Sentences;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The answer for a whole application on one device: a library, a jar, a folder or a container
 * image. It is the answer of {@code kernelfit check}. Immutable.
 */
public final class ApplicationVerdict {
  private final List<Verdict> verdicts;
  private final Optional<Verdict> worst;
  private final Optional<Unread> unread;
  private final String name;
  private final List<Verdict> warnings;
  private final Outcome ofFiles;

  ApplicationVerdict(String name, List<FileVerdict> all, List<Unread> unread) {
    this.name = name;
    List<FileVerdict> counted = all.stream().filter(it -> it.standing().counts()).toList();
    this.verdicts = List.copyOf(counted);
    this.warnings = List.copyOf(all.stream().filter(it -> it.standing().warns()).toList());
    this.ofFiles = FileVerdict.outcomeOfAll(counted);
    Optional<Verdict> telling =
        verdicts.stream().max(comparing(Verdict::outcome, Outcome.BY_SEVERITY));
    this.unread =
        telling.map(Verdict::loads).orElse(true) ? unread.stream().findFirst() : Optional.empty();
    this.worst = telling.filter(unused -> this.unread.isEmpty());
  }

  /**
   * Returns the worst outcome of the files that count. A package that has code for the GPU in some
   * files and none in others is {@code PARTIAL}. If one was not read, it is {@code UNKNOWN} at
   * best.
   */
  public Outcome outcome() {
    return worst.isPresent() ? ofFiles : Outcome.UNKNOWN;
  }

  /** Returns true if the application is known to load, as machine code or by JIT. */
  public boolean loads() {
    return outcome().loads();
  }

  /** Returns why it does not load, or what is missing to tell. Empty if it loads. */
  public Optional<Cause> cause() {
    return worst
        .map(Verdict::cause)
        .orElse(Optional.of(unread.isPresent() ? Cause.NOT_EXAMINED : Cause.NO_GPU_CODE));
  }

  /** Returns the file that decides the outcome, and why, in a few sentences on one line. */
  public String explanation() {
    return Sentences.of(
        worst
            .map(
                it ->
                    Reason.ONE_FILE.of(
                        it.owner()
                            .map(owner -> it.binary().location().fileName() + " of " + owner)
                            .orElse(it.binary().name()),
                        it.explanation()))
            .or(() -> unread.map(it -> Reason.NOT_READ.of(it.name(), it.reason())))
            .orElse(Reason.NOTHING_TO_JUDGE.of(name)));
  }

  /** Returns changes that make the application load, cheapest first. Empty if it loads. */
  public List<Fix> fixes() {
    return JointFixes.of(
        worst.map(Verdict::fixes).orElse(List.of()),
        verdicts.stream().<Supplier<List<Fix>>>map(it -> it::fixes).toList());
  }

  /** Returns what the outcome takes for granted. */
  public List<Note> notes() {
    return verdicts.stream().flatMap(it -> it.notes().stream()).distinct().toList();
  }

  /** Returns the verdict of each file that counts on this device. */
  public List<Verdict> verdicts() {
    return verdicts;
  }

  /**
   * Returns the verdicts of the specialised and optional files, of which some or all does not load.
   */
  public List<Verdict> warnings() {
    return warnings;
  }

  /** Returns the outcome and the explanation. */
  @Override
  public String toString() {
    return outcome() + ": " + explanation();
  }
}
