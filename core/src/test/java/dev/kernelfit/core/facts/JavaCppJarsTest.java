package dev.kernelfit.core.facts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Location;
import dev.kernelfit.core.Toolkit;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The versions are Maven Central's, and the jars those of the presets' README. */
class JavaCppJarsTest {
  @ParameterizedTest
  @CsvSource({
    "pytorch-2.7.1-1.5.12-gpu.jar!/org/bytedeco/libk.so, libcublas.so.12, -cublas:12.9-9.10-1.5.12",
    "pytorch-2.7.1-1.5.12-gpu.jar!/org/bytedeco/libk.so, libcufft.so.11, :12.9-9.10-1.5.12",
    "pytorch-2.5.1-1.5.11-gpu.jar!/org/bytedeco/libk.so, libcublas.so.12, :12.6-9.5-1.5.11",
    "other-1.5.11.jar!/libk.so, libcudnn.so.9, -cudnn:12.9-9.10-1.5.12",
    "other.jar!/libk.so, libcudnn.so.8, :12.3-8.9-1.5.10"
  })
  void aJarIsOfTheReleaseOfTheFileThatNeedsIt(String file, String need, String jar) {
    GpuLibrary library = GpuLibrary.named(need).orElseThrow();

    assertThat(JavaCppJars.packages(library, Location.parse(file), Optional.of(Toolkit.of(12, 0))))
        .containsEntry("maven", "org.bytedeco:cuda-platform-redist" + jar);
  }
}
