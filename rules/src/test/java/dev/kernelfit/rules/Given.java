package dev.kernelfit.rules;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.rules.hip.HipMachine;
import dev.kernelfit.rules.judgement.BinaryEdits;
import java.util.Arrays;
import java.util.List;

/** Short spellings of test inputs. */
final class Given {
  private Given() {}

  static List<Target> targets(String names) {
    return Arrays.stream(names.split(" ", -1)).map(Target::parse).toList();
  }

  /**
   * "sm_80 compute_80", then any of @12.4 (the toolkit), @zstd, @v5 (AMD's code object
   * version), @bare. " + " begins another container.
   */
  static GpuBinary binary(String spelling) {
    int next = spelling.indexOf(" + ");
    if (next >= 0) {
      return binary(spelling.substring(0, next)).toBuilder()
          .addAllContainers(binary(spelling.substring(next + 3)).containers())
          .build();
    }
    List<String> parts = List.of(spelling.split("@", -1));
    GpuBinary binary = GpuBinary.of(targets(parts.get(0)));
    for (String part : parts.subList(1, parts.size())) {
      binary = with(binary, part);
    }
    return binary;
  }

  private static GpuBinary with(GpuBinary binary, String part) {
    if (part.equals("zstd")) {
      return BinaryEdits.mapImages(
          binary, it -> it.toBuilder().compression(Image.Compression.ZSTD).build());
    } else if (part.equals("bare")) {
      return BinaryEdits.mapContainers(
          binary, it -> it.toBuilder().role(Container.Role.BARE).build());
    } else if (part.startsWith("v")) {
      int version = Integer.parseInt(part.substring(1));
      return BinaryEdits.mapImages(binary, it -> it.toBuilder().codeObjectVersion(version).build());
    }
    return GpuBinary.of(binary.containers().get(0).targets(), Toolkit.parse(part));
  }

  static Container container(String spelling) {
    return binary(spelling).containers().get(0);
  }

  /**
   * "8.6", or "3.0/3.5" for either, then any of @535.54.03, @cuda12.2, @rocm6.2, @windows, @A=1.
   */
  static Device device(String spelling) {
    List<String> parts = List.of(spelling.split("@", -1));
    List<Architecture> architectures =
        Arrays.stream(parts.get(0).split("/", -1)).map(Architecture::parse).toList();
    Device.Builder device =
        Device.builder(parts.get(0), architectures.get(0).vendor()).architectures(architectures);
    for (String part : parts.subList(1, parts.size())) {
      if (part.contains("=")) {
        device.putEnvironment(
            part.substring(0, part.indexOf('=')), part.substring(part.indexOf('=') + 1));
      } else if (part.startsWith("compat")) {
        device.forwardCompatibility(Toolkit.parse(part.substring("compat".length())));
      } else if (part.startsWith("cuda")) {
        device.cuda(Toolkit.parse(part));
      } else if (part.startsWith("rocm")) {
        device.rocm(RocmVersion.parse(part));
      } else if (part.equals("windows")) {
        device.os(HostOs.WINDOWS);
      } else {
        device.driver(DriverVersion.parse(part));
      }
    }
    return device.build();
  }

  static List<Device> fleet(String spellings) {
    return Arrays.stream(spellings.split(" ", -1)).map(Given::device).toList();
  }

  /** Returns "NATIVE sm_80" or "FAILS no-image 209". */
  static String summary(Verdict verdict) {
    return verdict.outcome()
        + verdict
            .cause()
            .map(cause -> " " + cause + verdict.errorCode().map(code -> " " + code).orElse(""))
            .orElseGet(() -> " " + Words.list(verdict.chosen()));
  }

  static List<String> noteIds(Verdict verdict) {
    return verdict.notes().stream().map(Note::id).toList();
  }

  /**
   * Returns "add sm_90, CUDA 12.8 and add sm_120": commas part the fixes, and "and" their steps.
   */
  static String spelled(List<Fix> fixes) {
    return String.join(", ", fixes.stream().map(Given::spelled).toList());
  }

  static String spelled(Fix fix) {
    if (fix instanceof Fix.Steps it) {
      return String.join(" and ", it.steps().stream().map(Given::spelled).toList());
    } else if (fix instanceof Fix.AddTarget it) {
      return "add " + it.target();
    } else if (fix instanceof Fix.UseToolkit it) {
      return "CUDA " + it.toolkit();
    } else if (fix instanceof Fix.UpdateDriver it) {
      return "driver " + it.minimum();
    } else if (fix instanceof Fix.InstallForwardCompatibility it) {
      return "compat " + it.cuda();
    } else if (fix instanceof Fix.UpdateJetPack it) {
      return "JetPack " + it.minimum();
    } else if (fix instanceof Fix.UpdateRocm it) {
      return "ROCm " + it.minimum();
    } else if (fix instanceof Fix.UseCodeObjectVersion it) {
      return "v" + it.version();
    } else if (fix instanceof Fix.SetVariable it) {
      return it.name() + "=" + it.value();
    } else if (fix instanceof Fix.UnsetVariable it) {
      return "unset " + it.name();
    }
    return fix.id();
  }

  /** Returns the GPUs of one machine, as the engine sees them. */
  static List<Device> machine(List<Device> gpus) {
    return Machine.builder().devices(gpus).build().devices().stream()
        .map(HipMachine::simplified)
        .toList();
  }
}
