package dev.kernelfit.rules.wording;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.facts.Table;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Reason;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SentencesTest {
  @Test
  void everyReasonAndAssumptionHasOneRow() {
    assertThat(Table.read(Sentences.class.getResourceAsStream("sentences.tsv")))
        .map(row -> row.get("kind"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(Stream.of(Reason.values()), Stream.of(Assumption.values()))
                .map(Enum::name)
                .toList());
  }

  @Test
  void aProblemIsToldOfAFileOrOfItsLibrary() {
    Detail tooOld = Reason.PTX_TOO_OLD.of("6.0", "compute_90", "7.8");

    assertThat(Sentences.of(tooOld)).startsWith("Its PTX declares");
    assertThat(Sentences.of(Reason.NEEDS.of("lib{0}$1.so", tooOld)))
        .startsWith("It needs lib{0}$1.so, whose PTX declares");
  }
}
