package dev.kernelfit.lsp;

import dev.kernelfit.BuildSettings;
import dev.kernelfit.LocatedTarget;
import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.DeviceGroup;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.Matrix;
import dev.kernelfit.gate.Row;
import dev.kernelfit.gate.Support;
import dev.kernelfit.rules.Outcome;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;

/** Says what the target under the cursor runs on: the matrix of that word alone. */
final class Hovers {
  private Hovers() {}

  static Optional<Hover> at(Review review, int offset, boolean markdown) {
    for (BuildSettings settings : review.builds()) {
      List<LocatedTarget> here =
          settings.targets().stream()
              .filter(it -> Underline.isHere(it.range()))
              .filter(it -> it.range().start() <= offset && offset <= it.range().end())
              .toList();
      if (!here.isEmpty()) {
        List<Target> targets = here.stream().map(LocatedTarget::target).distinct().toList();
        String text = describe(targets, settings.toolkit(), review.fleet());
        MarkupContent content =
            markdown
                ? new MarkupContent(MarkupKind.MARKDOWN, escaped(text))
                : new MarkupContent(MarkupKind.PLAINTEXT, text);
        return Optional.of(
            new Hover(content, review.document().lines().range(here.get(0).range())));
      }
    }
    return Optional.empty();
  }

  /** Machines' names are users' text. An underscore within a word is no markup. */
  private static String escaped(String text) {
    return text.replaceAll("[\\\\`*\\[\\]<>&~]|(?<!\\p{Alnum})_|_(?!\\p{Alnum})", "\\\\$0");
  }

  private static String describe(
      List<Target> targets, Optional<Toolkit> stated, WorkspaceFleet fleet) {
    List<GencodeTarget> cuda =
        targets.stream()
            .filter(GencodeTarget.class::isInstance)
            .map(GencodeTarget.class::cast)
            .toList();
    List<Toolkit> able =
        cuda.isEmpty()
            ? List.of()
            : Toolkit.known().stream().filter(it -> cuda.stream().allMatch(it::canBuild)).toList();
    Optional<Toolkit> own = stated.filter(able::contains);
    Optional<Toolkit> toolkit = own.or(() -> able.stream().findFirst());
    List<Inventory> binary =
        List.of(
            Inventory.of(
                toolkit
                    .map(it -> GpuBinary.of(targets, it))
                    .orElseGet(() -> GpuBinary.of(targets))));

    List<String> paragraphs = new ArrayList<>();
    paragraphs.add(Words.list(targets) + (able.isEmpty() ? "" : ", in CUDA " + Words.range(able)));
    List<String> rows = new ArrayList<>();
    Gate.forEveryArchitecture()
        .matrix(binary)
        .rows()
        .forEach(
            (architecture, support) -> {
              if (support.outcome().loads()) {
                rows.add(row(architecture, support));
              }
            });
    paragraphs.add(
        rows.isEmpty() ? "It is not known to load on any GPU." : String.join("\n", rows));
    toolkit.ifPresent(
        it ->
            paragraphs.add(
                "The drivers are those for CUDA "
                    + it
                    + (own.isPresent() ? "." : ". A newer toolkit may need newer ones.")));
    paragraphs.add(inFleet(binary, fleet, own.isEmpty() && toolkit.isPresent()));
    return String.join("\n\n", paragraphs);
  }

  private static String row(Architecture architecture, Support support) {
    List<String> gpus = Matrix.familiarGpus(architecture);
    return "- "
        + architecture
        + (gpus.isEmpty() ? "" : " (" + String.join(", ", gpus) + ")")
        + (support.outcome() == Outcome.JIT ? ": compiled on first use" : ": machine code")
        + support.minimumDriver().map(driver -> ", from driver " + driver).orElse("")
        + support.minimumRocm().map(rocm -> ", from ROCm " + rocm).orElse("");
  }

  private static String inFleet(
      List<Inventory> binary, WorkspaceFleet fleet, boolean isToolkitOpen) {
    if (fleet.sources().isEmpty()) {
      return "List your GPUs in " + WorkspaceFleet.FILE_NAME + " to have this checked.";
    }
    List<DeviceGroup> served =
        fleet.gate().check(binary).rows().stream()
            .filter(row -> row.verdict().loads())
            .map(Row::devices)
            .toList();
    return served.isEmpty()
        ? "It is not known to serve any GPU of the fleet."
        : Words.printable(
            "In the fleet it serves "
                + FailureDiagnostics.few(
                    served.stream().map(it -> DeviceLabels.of(it.device())).distinct().toList())
                + (isToolkitOpen ? ", given a toolkit that suits their drivers." : ".")
                + FailureDiagnostics.machines(
                    served.stream().flatMap(it -> it.machines().stream()).distinct().toList()));
  }
}
