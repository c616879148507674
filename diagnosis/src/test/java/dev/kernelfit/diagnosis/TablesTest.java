package dev.kernelfit.diagnosis;

import static dev.kernelfit.diagnosis.Explained.first;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import dev.kernelfit.core.facts.ErrorCodes;
import dev.kernelfit.core.facts.ErrorCodes.Api;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.diagnosis.symptoms.Symptom.Kind;
import dev.kernelfit.diagnosis.symptoms.Symptom.Role;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The tables of errors, messages and suspects fit together. */
class TablesTest {
  private static Stream<String> column(String file, String column) throws IOException {
    return ErrorReference.table(file).stream().map((Table.Row row) -> row.get(column));
  }

  @Test
  void everyKindOfErrorHasAMessageAndASuspect() throws IOException {
    List<String> errors =
        Arrays.stream(Kind.values())
            .filter(kind -> kind.role() != Role.CONTEXT)
            .map(Kind::name)
            .toList();
    Stream<String> coded = ErrorCodes.all().stream().map(ErrorCodes.Code::kind);
    Stream<String> ofLoaders = ErrorReference.OF_LOADERS.stream().map(Kind::name);

    assertThat(Streams.concat(coded, ofLoaders, column(ErrorReference.MESSAGES, "kind")))
        .containsAll(errors);
    assertThat(column(ErrorReference.SUSPECTS, "symptom").flatMap(Splitter.on(',')::splitToStream))
        .containsAll(errors);
  }

  @ParameterizedTest
  @CsvSource({"RUNTIME, cudaMalloc", "DRIVER, cuModuleLoad"})
  void aNumberAloneGetsTheCauseOfItsCode(Api api, String call) {
    for (int number = 1; number < 1000; number++) {
      String text = call + " returned " + number;
      ErrorCodes.meanings(number, api).stream()
          .findFirst()
          .ifPresent(code -> assertThat(first(text).cause()).as(text).isEqualTo(code.cause()));
    }
  }
}
