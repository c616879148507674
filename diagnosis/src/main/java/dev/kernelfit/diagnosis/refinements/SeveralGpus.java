package dev.kernelfit.diagnosis.refinements;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.diagnosis.evidence.Evidence;
import dev.kernelfit.diagnosis.evidence.Phrases;
import dev.kernelfit.diagnosis.suspects.Hypothesis;
import dev.kernelfit.diagnosis.suspects.Suspect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Programs take the first GPU, or all of them, and so may meet one that nobody meant. */
public final class SeveralGpus {
  private static final String CHOOSE = "choose-gpu";

  private SeveralGpus() {}

  /** Adds that to a finding of missing code, if the text shows a second kind of GPU. */
  public static Hypothesis refine(Hypothesis finding, Evidence evidence) {
    if (!finding.cause().equals(Cause.NO_IMAGE) && !finding.cause().equals(Cause.OTHER_BINARY)) {
      return finding;
    } else if (evidence.devices().isEmpty()
        || finding.fixes().stream().anyMatch(fix -> fix.id().equals(CHOOSE))) {
      return finding;
    }
    Vendor vendor = evidence.devices().get(0).vendor();
    Map<Object, String> kinds = new LinkedHashMap<>();
    Stream.concat(evidence.devices().stream(), evidence.otherDevices().stream())
        .filter(device -> device.vendor() == vendor && device.architectures().size() == 1)
        .forEach(
            device ->
                kinds.putIfAbsent(
                    device.architectures().get(0).toString().replaceFirst(":.*", ""),
                    Phrases.device(device)));
    Fix choose = Suspect.advice(CHOOSE, vendor);
    if (kinds.size() > 1) {
      return finding
          .and(
              "The text shows "
                  + Words.list(List.copyOf(kinds.values()))
                  + ". The program may have started on one that it was not meant for, such as an integrated GPU.")
          .tryFirst(choose);
    }
    return vendor == Vendor.AMD && evidence.clues().mentions("Ryzen")
        ? finding
            .and("Many Ryzen processors have a GPU too, which the program may have taken.")
            .withFixes(Stream.concat(finding.fixes().stream(), Stream.of(choose)).toList())
        : finding;
  }
}
