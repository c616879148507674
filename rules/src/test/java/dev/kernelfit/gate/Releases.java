package dev.kernelfit.gate;

import com.google.common.base.Splitter;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Made-up releases for the tests of the matrix and the diff. */
final class Releases {
  private Releases() {}

  /** Returns an x86_64 library, for Windows if it is named like one. */
  static GpuBinary library(String name, String toolkit, String targets) {
    List<Target> parsed = Splitter.on(' ').splitToStream(targets).map(Target::parse).toList();
    return hosted(
        toolkit.isEmpty() ? GpuBinary.of(parsed) : GpuBinary.of(parsed, Toolkit.parse(toolkit)),
        name);
  }

  private static GpuBinary hosted(GpuBinary code, String name) {
    HostOs os = name.endsWith(".dll") ? HostOs.WINDOWS : HostOs.LINUX;
    return code.toBuilder().name(name).os(os).cpu(HostCpu.X86_64).build();
  }

  static List<Inventory> jar(String name, GpuBinary... members) {
    Inventory.Builder jar = Inventory.builder(name);
    for (GpuBinary member : members) {
      jar.addBinaries(member.toBuilder().name(name + "!/" + member.name()).build());
    }
    return List.of(jar.build());
  }

  /** Returns up to three libraries of one name, for either system and either vendor. */
  static List<Inventory> random(Random random) {
    List<GpuBinary> members = new ArrayList<>();
    for (int i = random.nextInt(3); i >= 0; i--) {
      String name = (char) ('a' + i) + "/libk" + (random.nextInt(4) == 0 ? ".dll" : ".so");
      Toolkit toolkit = oneOf(Toolkit.known().subList(22, Toolkit.known().size()), random);
      List<Target> targets = new ArrayList<>();
      for (int j = random.nextInt(4); j >= 0; j--) {
        ComputeCapability gpu = oneOf(toolkit.capabilities(), random);
        targets.add(random.nextBoolean() ? GencodeTarget.cubin(gpu) : GencodeTarget.ptx(gpu));
      }
      members.add(
          random.nextInt(6) == 0
              ? library(name, "", oneOf(List.of("gfx90a", "gfx942 gfx11-generic"), random))
              : hosted(GpuBinary.of(targets, toolkit), name));
    }
    return jar("app.jar", members.toArray(GpuBinary[]::new));
  }

  static <T> T oneOf(List<T> values, Random random) {
    return values.get(random.nextInt(values.size()));
  }
}
