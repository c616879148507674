package dev.kernelfit.rules.wording;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KernelNamesTest {
  /** The names are those of c++filt, without parameters and anonymous namespaces. */
  @ParameterizedTest
  @CsvSource({
    "saxpy, saxpy",
    "_Z5saxpyifPfS_, saxpy",
    "_Z6kernelILi4EEvPf, kernel",
    "_ZL6hiddenPf, hidden",
    "_ZN4vllm15rms_norm_kernelIfEEvPT_, vllm::rms_norm_kernel",
    "_ZN2at12_GLOBAL__N_14fillEPf, at::fill"
  })
  void aSymbolReadsAsInItsSource(String symbol, String name) {
    assertThat(KernelNames.of(symbol)).isEqualTo(name);
  }
}
