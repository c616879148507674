package dev.kernelfit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Unread;
import dev.kernelfit.rules.Finding;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailuresTest {
  private static final String NO_IMAGE =
      "CUDA error: no kernel image is available for execution on the device\n";

  @Test
  void readsALogThatPowerShellSaved(@TempDir Path folder) throws IOException {
    byte[] saved = ("\uFEFF" + NO_IMAGE).getBytes(StandardCharsets.UTF_16LE);

    assertThat(Failures.readText(new ByteArrayInputStream(saved), "log")).isEqualTo(NO_IMAGE);
    assertThat(Failures.explain(Files.write(folder.resolve("log"), saved)))
        .extracting(Finding::cause)
        .containsExactly(Cause.NO_IMAGE);
  }

  @Test
  void theBinaryAndTheDeviceCount() {
    GpuBinary binary = GpuBinary.of(List.of(Target.parse("sm_80")));

    assertThat(Failures.explain(NO_IMAGE, List.of(binary), List.of(Devices.of("A100"))))
        .extracting(Finding::cause)
        .startsWith(Cause.OTHER_BINARY);
  }

  @Test
  void refusesAFolder(@TempDir Path folder) {
    assertThatThrownBy(() -> Failures.explain(folder))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("folder");
  }

  @Test
  void anApplicationWithAPartThatWasNotReadIsNotCleared() {
    Inventory read = Inventory.of(GpuBinary.of(List.of(Target.parse("sm_80"))));
    Inventory part =
        read.toBuilder()
            .addUnread(Unread.of(Location.of("a.sif"), Unread.Kind.NOT_EXAMINED, "is not opened"))
            .build();
    List<Device> a100 = List.of(Devices.of("A100"));

    assertThat(Failures.explain("it failed", read, a100).get(0).cause())
        .isEqualTo(Cause.NOT_COMPATIBILITY);
    assertThat(Failures.explain("it failed", part, a100).get(0).cause())
        .isEqualTo(Cause.UNRECOGNISED);
  }
}
