package dev.kernelfit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Machine;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The expectations are those of CUDA's programming guide, and of PyTorch's copy of its parser. */
class VisibleGpusTest {
  private static final Machine NVIDIA =
      machine("A100", "GPU-a1b2", "T4", "GPU-a1c3", "Quadro P620", "GPU-ffff");

  private static Machine machine(String... namesAndUuids) {
    Machine.Builder machine = Machine.builder();
    for (int i = 0; i < namesAndUuids.length; i += 2) {
      machine.addDevices(
          Devices.of(namesAndUuids[i]).toBuilder()
              .name(namesAndUuids[i])
              .uuid(namesAndUuids[i + 1])
              .build());
    }
    return machine.build();
  }

  private static String visible(Machine machine, Map<String, String> variables) {
    return VisibleGpus.of(machine, variables).devices().stream()
        .map(Device::name)
        .collect(joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "0|A100",
        "2,1|Quadro P620 T4",
        "0,-1,1|A100",
        "1,7,0|T4",
        "1gpu, 0|T4 A100",
        "GPU-a1c|T4",
        "GPU-ffff,GPU-a1b2|Quadro P620 A100",
        "GPU-a1|''",
        "0,0|''",
        "''|''",
        "-1|''",
        "none|''",
        "3|''"
      })
  void selectsByIndexOrUuid(String value, String names) {
    Map<String, String> variables = Map.of("CUDA_VISIBLE_DEVICES", value);

    assertThat(visible(NVIDIA, variables)).isEqualTo(names);
    assertThat(VisibleGpus.of(NVIDIA, variables).failures()).hasSize(names.isEmpty() ? 1 : 0);
  }

  @Test
  void anIndexIsAmbiguousWhereTheFastestGpuIsNotFirstOnTheBus() {
    Machine machine = machine("Quadro P620", "GPU-1", "A100", "GPU-2");

    assertThat(
            VisibleGpus.of(machine, Map.of("CUDA_VISIBLE_DEVICES", "1"))
                .devices()
                .get(0)
                .architectures())
        .containsExactlyInAnyOrder(ComputeCapability.of(6, 1), ComputeCapability.of(8, 0));
    assertThat(
            visible(
                machine, Map.of("CUDA_VISIBLE_DEVICES", "1", "CUDA_DEVICE_ORDER", "PCI_BUS_ID")))
        .isEqualTo("A100");
  }

  @Test
  void hipReadsCudasVariableOnlyWithoutItsOwn() {
    Machine amd = machine("gfx90a", "GPU-1111", "gfx1030", "GPU-2222");

    assertThat(visible(amd, Map.of("CUDA_VISIBLE_DEVICES", "1"))).isEqualTo("gfx1030");
    assertThat(visible(amd, Map.of("CUDA_VISIBLE_DEVICES", "1", "HIP_VISIBLE_DEVICES", "GPU-1111")))
        .isEqualTo("gfx90a");
    assertThat(visible(amd, Map.of("HIP_VISIBLE_DEVICES", "2"))).isEmpty();
  }
}
