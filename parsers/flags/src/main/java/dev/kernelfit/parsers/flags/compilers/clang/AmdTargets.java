package dev.kernelfit.parsers.flags.compilers.clang;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import dev.kernelfit.core.GfxTarget;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.facts.GfxProcessor;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import dev.kernelfit.parsers.flags.spelling.Spelling;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks AMD target IDs as clang does, with its complaints in its words. */
public final class AmdTargets {

  // AMD still adds processors from gfx11 on. Below, an unknown one is a typing error.
  private static final Pattern MAY_BE_NEW =
      Pattern.compile("gfx1[1-9](\\d[0-9a-f]|(-\\d+)?-generic)");

  private final StepOutput out;
  private final Optional<Integer> codeObjectVersion;
  private final Set<GfxTarget> targets = new LinkedHashSet<>();

  public AmdTargets(StepOutput out, Optional<Integer> codeObjectVersion) {
    this.out = out;
    this.codeObjectVersion = codeObjectVersion;
  }

  public static Optional<GfxTarget> parse(String text) {
    try {
      return Optional.of(GfxTarget.parse(text)).filter(AmdTargets::exists);
    } catch (InvalidInputException malformed) {
      return Optional.empty();
    }
  }

  private static boolean exists(GfxTarget target) {
    return GfxProcessor.named(target.processor())
        .map(
            processor ->
                (processor.xnack() || target.xnack().isEmpty())
                    && (processor.sramecc() || target.sramecc().isEmpty()))
        .orElseGet(
            () -> !target.isMachineCode() || MAY_BE_NEW.matcher(target.processor()).matches());
  }

  public void add(Word word) {
    add(word.text(), word);
  }

  public void add(String id, Word word) {
    if (word.isOpaque()) {
      out.dependsOnVariable(word);
      return;
    }
    Optional<GfxTarget> parsed = parse(id);
    if (parsed.isEmpty() || !id.equals(Ascii.toLowerCase(id.strip()))) {
      Optional<GfxTarget> meant =
          parsed.or(() -> parse(id.replaceFirst("^[a-z]{0,3}[_-]?(?=\\d)", "gfx")));
      out.report(
          FlagProblem.error(
                  word,
                  "invalid target ID "
                      + FlagProblem.quote(id)
                      + ": it takes a processor and the modes that it has, like gfx90a:xnack-")
              .suggesting(meant.map(GfxTarget::toString)));
      return;
    }
    GfxTarget target = parsed.get();
    check(target, word);
    targets.add(target);
    out.locate(target, word);
  }

  private void check(GfxTarget target, Word word) {
    if (target.isMachineCode() && GfxProcessor.named(target.processor()).isEmpty()) {
      out.report(
          FlagProblem.warning(word, target.processor() + " is no processor that kernelfit knows."));
    }
    if (target.isGeneric()
        && codeObjectVersion
            .filter(v -> v < Spelling.FIRST_CODE_OBJECT_WITH_GENERICS)
            .isPresent()) {
      out.report(
          FlagProblem.error(
              word,
              target
                  + " is only available on code object version 6 or better; give -mcode-object-version=6"));
    }
    targets.stream()
        .filter(other -> conflict(target, other))
        .findFirst()
        .ifPresent(
            other ->
                out.report(
                    FlagProblem.error(
                        word,
                        "invalid offload arch combinations: '"
                            + other
                            + "' and '"
                            + target
                            + "' (a processor's targets must all name a mode, or none)")));
  }

  private static boolean conflict(GfxTarget a, GfxTarget b) {
    return a.processor().equals(b.processor())
        && (a.xnack().isPresent() != b.xnack().isPresent()
            || a.sramecc().isPresent() != b.sramecc().isPresent());
  }

  public List<Image> images() {
    // One version holds for the whole bundle.
    Optional<Integer> version =
        codeObjectVersion.isEmpty() && targets.stream().anyMatch(GfxTarget::isGeneric)
            ? Optional.of(Spelling.FIRST_CODE_OBJECT_WITH_GENERICS)
            : codeObjectVersion;
    return targets.stream()
        .map(
            target ->
                Image.builder(target)
                    .codeObjectVersion(version.filter(known -> target.isMachineCode()))
                    .build())
        .toList();
  }

  /**
   * Returns edits that replace the entries whose modes clang would not combine with a new target,
   * and adds the names that replace nothing to {@code toAppend}.
   */
  public static List<Edit> replaceConflicts(
      List<Word> entries, List<Target> added, List<String> toAppend) {
    List<Edit> edits = new ArrayList<>();
    for (GfxTarget target : Iterables.filter(added, GfxTarget.class)) {
      List<Word> replaced =
          entries.stream()
              .filter(entry -> parse(entry.text()).filter(old -> conflict(old, target)).isPresent())
              .toList();
      replaced.forEach(entry -> edits.add(new Edit(entry.span(), target.toString())));
      if (replaced.isEmpty()) {
        toAppend.add(target.toString());
      }
    }
    return edits;
  }
}
