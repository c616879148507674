package dev.kernelfit.reports.releases;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.facts.FamiliarGpus;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Matrix;
import dev.kernelfit.gate.PassedOver;
import dev.kernelfit.gate.Support;
import dev.kernelfit.reports.check.VerdictText;
import dev.kernelfit.reports.format.Grid;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The words that a matrix and a diff share. */
final class Labels {
  static final int MOST_NAMED = 3;

  private static final int MOST_GPUS = 4;

  private Labels() {}

  /** Returns "5.0-7.5, 8.6", for some of all architectures, in their order. */
  static String ranges(List<Architecture> some, List<Architecture> all) {
    List<String> parts = new ArrayList<>();
    for (int start = 0, end; start < some.size(); start = end) {
      int offset = all.indexOf(some.get(start)) - start;
      end = start + 1;
      while (end < some.size()
          && all.indexOf(some.get(end)) == end + offset
          && !some.get(end).toString().contains(":")
          && some.get(end).vendor() == some.get(start).vendor()) {
        end++;
      }
      parts.add(
          end - start > 2
              ? some.get(start) + "-" + some.get(end - 1)
              : Words.joined(", ", some.subList(start, end)));
    }
    return String.join(", ", parts);
  }

  /** Returns the one that stands for a row of several. */
  static Architecture bestKnown(List<Architecture> architectures) {
    return Collections.min(architectures, FamiliarGpus.bestKnownFirst());
  }

  /** Returns a few GPUs: the best known of each architecture before the second of any. */
  static String gpus(List<Architecture> architectures) {
    List<String> names = new ArrayList<>();
    for (int rank = 0; rank < MOST_GPUS; rank++) {
      for (Architecture architecture :
          architectures.stream().sorted(FamiliarGpus.bestKnownFirst()).toList()) {
        Matrix.familiarGpus(architecture).stream()
            .skip(rank)
            .findFirst()
            .filter(it -> !names.contains(it))
            .ifPresent(names::add);
      }
    }
    return names.isEmpty()
        ? "-"
        : String.join(", ", names.subList(0, Math.min(MOST_GPUS, names.size())));
  }

  /** Returns the file that sets the outcome, and the one that sets the minimum driver. */
  static List<Location> limits(Support support) {
    return Stream.concat(
            support.unread().map(PassedOver::location).stream(),
            Stream.concat(support.limitedBy().stream(), support.driverLimitedBy().stream())
                .map(verdict -> verdict.binary().location()))
        .distinct()
        .toList();
  }

  /** Returns a file's name alone, unless another of the check has it too. */
  static String shortName(Location file, GateResult check) {
    boolean isShared =
        check.binaries().stream()
            .map(GpuBinary::location)
            .anyMatch(other -> other.fileName().equals(file.fileName()) && !other.equals(file));
    return isShared ? file.toString() : file.fileName();
  }

  /** Returns "525.60.13", or for AMD "ROCm 6.3". */
  static Optional<String> minimumDriver(Support support) {
    return support
        .minimumDriver()
        .map(Object::toString)
        .or(() -> support.minimumRocm().map(it -> "ROCm " + it));
  }

  static Optional<Cause> cause(Support support) {
    return support.unread().isPresent()
        ? Optional.of(Cause.NOT_EXAMINED)
        : support.limitedBy().flatMap(Verdict::cause);
  }

  /** Where no driver would be enough, the binary's fault says more than the driver's. */
  static Optional<Cause> deepestCause(Support support) {
    return support
        .limitedBy()
        .flatMap(it -> Streams.findLast(it.causes().stream()))
        .or(() -> cause(support));
  }

  static String explanation(Support support) {
    return support
        .unread()
        .map(PassedOver::toString)
        .or(() -> support.limitedBy().map(Verdict::explanation))
        .orElse("There is no GPU code for this platform.");
  }

  /** Returns the file, the cause and the fixes. */
  static List<String> reasons(Support support) {
    List<String> lines = new ArrayList<>();
    support.limitedBy().ifPresent(verdict -> lines.add("File: " + verdict.binary().name()));
    String label = support.outcome().loads() ? "" : "Cause: ";
    lines.addAll(
        support
            .limitedBy()
            .map(it -> VerdictText.causeAndFixes(label, it, it.fixes()))
            .orElseGet(() -> List.of(label + explanation(support))));
    return lines;
  }

  static Grid.Cell cell(Support support, String remark, String where) {
    List<String> details = reasons(support);
    support
        .driverLimitedBy()
        .ifPresent(
            verdict ->
                details.add(
                    "Minimum driver: "
                        + Words.orDash(verdict.minimumDriver())
                        + ", for "
                        + verdict.binary().location().fileName()));
    return new Grid.Cell(
        Optional.of(support.outcome()),
        (remark + VerdictText.policyMark(support.outcome(), support.action())).strip(),
        support.outcome() + " on " + where,
        details);
  }

  /** Returns the inputs as a title names them: without their folders, if those tell nothing. */
  static String inputs(GateResult check, boolean withFolders) {
    List<String> inputs =
        check.inputs().isEmpty()
            ? check.passedOver().stream().map(it -> it.location().toString()).toList()
            : check.inputs();
    List<String> names = inputs.stream().map(it -> withFolders ? it : lastName(it)).toList();
    return names.isEmpty() ? "nothing" : Words.firstOf(names, MOST_NAMED);
  }

  /** Flags are named by their text, of which a path may be one word. */
  private static String lastName(String input) {
    String name = Location.of(CharMatcher.anyOf("/\\").trimTrailingFrom(input)).fileName();
    return name.isEmpty() || input.contains(" -") ? input : name;
  }
}
