package dev.kernelfit.rules;

import static dev.kernelfit.rules.Given.binary;
import static dev.kernelfit.rules.Given.device;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Linkage;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which members of a bundle count on a Linux x86_64 machine. */
class BundlesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          # GPU  | members                     | those that count
          9.0    | cuda.so cuda.dll cpu.so     | cuda.so
          9.0    | cuda.so cuda.arm cuda.i386  | cuda.so
          9.0    | cuda.so hip.so              | cuda.so
          gfx90a | cuda.so hip.so cuda.loose   | hip.so
          9.0    | cuda.loose hip.loose cpu.so | cuda.loose
          9.0    | cuda.so cuda.arm cuda.loose | cuda.so cuda.loose
          9.0    | cuda.arm cuda.loose cpu.so  | cuda.arm cuda.loose
          9.0    | cuda.dll cuda.loose         | cuda.dll cuda.loose
          9.0    | cuda.i386 cuda.loose        | cuda.i386 cuda.loose
          9.0    | hip.so cuda.loose hip.loose | hip.so cuda.loose
          gfx90a | cuda.so hip.loose           | cuda.so hip.loose
          9.0    | cuda.dll hip.so cpu.so      | cuda.dll hip.so
          9.0    | cuda.arm doubtful.dll       | cuda.arm doubtful.dll
          9.0    | cuda.so doubtful.dll        | cuda.so
          9.0    | cuda.so doubtful.so         | cuda.so doubtful.so
          9.0    | binding.dll cuda.loose      | binding.dll cuda.loose
          9.0    | binding.dll binding.so      | binding.so
          9.0    | binding.dll cpu.so          | binding.dll
          9.0    | cpu.so cpu.dll              | cpu.so cpu.dll
          """)
  void passesOverOnlyWhatAnotherMemberStandsInFor(String gpu, String names, String counted) {
    Device device = device(gpu).toBuilder().os(HostOs.LINUX).cpu(HostCpu.X86_64).build();
    List<GpuBinary> members = Arrays.stream(names.split(" ", -1)).map(BundlesTest::member).toList();

    BundleVerdicts bundle = Compat.judgeBundle(members, List.of(device));

    assertThat(
            bundle.verdicts().stream()
                .map(it -> it.binary().name().replaceFirst("/.*", ""))
                .collect(joining(" ")))
        .isEqualTo(counted);
    assertThat(bundle.passedOver()).hasSize(members.size() - bundle.verdicts().size());
  }

  private static GpuBinary member(String kind) {
    String[] parts = kind.split("\\.", -1);
    // All are counterparts by name, each in a folder of its own.
    String name = kind + "/in/" + kind.replace('.', '/') + "/k.so";
    GpuBinary.Builder member =
        switch (parts[0]) {
          case "cuda" -> binary("sm_90 compute_90@12.4").toBuilder().name(name);
          case "hip" -> binary("gfx90a").toBuilder().name(name);
          case "doubtful" -> GpuBinary.builder(name).doubt("It is packed.");
          case "binding" ->
              GpuBinary.builder(name)
                  .linkage(
                      Linkage.builder()
                          .addNeeded(parts[1].equals("dll") ? "cudart64_12.dll" : "libcudart.so.12")
                          .build());
          default -> GpuBinary.builder(name);
        };
    return switch (parts[1]) {
      case "so" -> member.os(HostOs.LINUX).cpu(HostCpu.X86_64).build();
      case "arm" -> member.os(HostOs.LINUX).cpu(HostCpu.AARCH64).build();
      case "i386" -> member.os(HostOs.LINUX).cpu(HostCpu.X86).build();
      case "dll" -> member.os(HostOs.WINDOWS).cpu(HostCpu.X86_64).build();
      default -> member.build();
    };
  }
}
