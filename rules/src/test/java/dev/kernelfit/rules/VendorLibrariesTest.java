package dev.kernelfit.rules;

import static dev.kernelfit.rules.Given.binary;
import static dev.kernelfit.rules.Given.device;
import static dev.kernelfit.rules.Given.summary;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostOs;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The containers are kinds that the real files have, and the answers NVIDIA's support lists. */
class VendorLibrariesTest {
  private static final Map<String, String> CONTAINERS =
      Map.of(
          "libcufft.so.11.4.1.4",
          "compute_50@11.0,lto_50@12.9,sm_50@11.5,sm_70@11.5,sm_75@11.5,sm_90@11.8,sm_120@12.9",
          "libcufft.so.12.2.0.46",
          "compute_75@11.0,lto_75@13.0,sm_75@11.5,sm_80@11.5,sm_90@11.8,sm_100@13.0,sm_120@13.0",
          "libcusparseLt.so.0.8.1.1",
          "compute_52 sm_52 sm_80@12.9,compute_80 sm_80 sm_86 sm_90a sm_120f@12.9,sm_90a@12.9,sm_100f@12.9",
          "libcudss.so.0.7.1",
          "sm_50 sm_60 sm_70 sm_80 sm_90 compute_120@12.8,sm_90 compute_120@12.8",
          "libcudnn_ops.so.9.11.0",
          "sm_70 sm_80@12.9",
          "libtorch_cuda_linalg.so",
          "sm_80 sm_86 sm_90 sm_100 sm_120@13.0");

  @ParameterizedTest(name = "{0} on {1}")
  @CsvSource({
    "libcufft.so.11.4.1.4, 7.0, NATIVE",
    "libcufft.so.11.4.1.4, 9.0@535, NATIVE",
    "libcufft.so.11.4.1.4, 7.5@470, FAILS",
    "libcufft.so.11.4.1.4, 3.7, FAILS",
    "libcufft.so.12.2.0.46, 9.0, NATIVE",
    "libcufft.so.12.2.0.46, 12.1, NATIVE",
    "libcufft.so.12.2.0.46, 7.0, FAILS",
    "libcufft.so.12.2.0.46, 9.0@575, FAILS",
    "libcufft.so.12.2.0.46, 14.0, UNKNOWN",
    "libcusparseLt.so.0.8.1.1, 7.5, FAILS",
    "libcusparseLt.so.0.8.1.1, 8.9, NATIVE",
    "libcusparseLt.so.0.8.1.1, 10.3, NATIVE",
    "libcudss.so.0.7.1, 5.0, FAILS",
    "libcudss.so.0.7.1, 6.1, NATIVE",
    "libcudss.so.0.7.1, 8.6, NATIVE",
    "libcudnn_ops.so.9.11.0, 7.0, FAILS",
    "libcudnn_ops.so.9.11.0, 7.5, NATIVE",
    "libtorch_cuda_linalg.so, 7.5, FAILS"
  })
  void isDecided(String file, String device, Outcome expected) {
    GpuBinary library =
        GpuBinary.builder("lib/" + file)
            .libraryName(file.replaceFirst("(\\.so\\.\\d+).*", "$1"))
            .os(HostOs.LINUX)
            .containers(
                Arrays.stream(CONTAINERS.get(file).split(",", -1)).map(Given::container).toList())
            .build();
    Verdict verdict = Compat.check(library, device(device));
    assertThat(verdict.outcome()).isEqualTo(expected);
    if (verdict.explanation().contains("NVIDIA supports")) {
      assertThat(verdict.fixes()).singleElement().asString().startsWith("Use a ");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # A library refuses a GPU with an error of its own, unless no image fits anyway.
          libcudnn_ops.so.9.11.0 | sm_70 sm_80@12.9             | 7.0  | FAILS no-image       | on 7.5 and later
          libcudnn_ops.so.9.11.0 | sm_80@12.9                   | 7.0  | FAILS no-image 209   | on 7.5 and later
          libcublas.so.13        | sm_70 sm_80@13.0             | 7.0  | FAILS no-image       | CUDA 13, which dropped 7.0
          libcublas.so.13        | sm_80@13.0                   | 7.0  | FAILS no-image 209   | no code for 7.0
          # PTX counts for a GPU that the library's toolkit knows.
          libcufft.so.11         | compute_50@12.4 + sm_70@12.4 | 9.0  | JIT compute_50       | compiles compute_50
          libcufft.so.11         | compute_50@12.4 + sm_70@12.4 | 12.0 | UNKNOWN undocumented | may not know the GPU
          """)
  void saysWhy(String name, String code, String device, String expected, String fact) {
    Verdict verdict =
        Compat.check(binary(code).toBuilder().name(name).libraryName(name).build(), device(device));
    assertThat(summary(verdict)).isEqualTo(expected);
    assertThat(verdict.explanation()).contains(fact);
  }

  /** cuSPARSE 11.7 has such containers, and is supported on 8.0. */
  @Test
  void ltoMakesNoContainerTheWidest() {
    GpuBinary cusparse =
        Given.binary("sm_70 sm_80@11.8 + sm_70 compute_70 lto_60 lto_70 lto_75@11.8 + sm_86@11.8")
            .toBuilder()
            .libraryName("libcusparse.so.11")
            .build();

    assertThat(Compat.check(cusparse, Given.device("8.0")).outcome()).isEqualTo(Outcome.NATIVE);
  }
}
