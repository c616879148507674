package dev.kernelfit.diagnosis.refinements;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.diagnosis.evidence.DriverProbe;
import dev.kernelfit.diagnosis.evidence.Evidence;
import dev.kernelfit.diagnosis.suspects.Hypothesis;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.parsers.flags.spelling.Spelling;
import dev.kernelfit.rules.Compat;
import java.util.List;
import java.util.Optional;

/** The CUDA version of the NVIDIA HPC compilers, which choose it by the build machine's driver. */
public final class NvhpcCuda {
  private NvhpcCuda() {}

  /** Proposes the driver's own CUDA version in place of the one that the installation lacks. */
  public static Hypothesis proposeDrivers(Hypothesis finding, Symptom symptom, Evidence evidence) {
    Optional<Toolkit> wanted = symptom.get(Detail.WANTED_CUDA);
    Optional<DriverProbe> probe = DriverProbe.of(evidence);
    if (probe.isEmpty()) {
      return finding;
    }
    DriverProbe driver = probe.get();
    Toolkit cuda = driver.cuda();
    GencodeTarget target = GencodeTarget.cubin(driver.gpu());
    Hypothesis named = finding.and(driver.describe());
    if (wanted.filter(other -> !other.equals(cuda)).isEmpty()
        || !cuda.canBuild(target)
        || !driver.machineCode(cuda).loads()) {
      return named;
    }
    String flags = driver.isStandIn() ? Spelling.nvhpc(cuda) : Spelling.nvhpc(driver.gpu(), cuda);
    Device older = Device.of(driver.gpu()).toBuilder().cuda(wanted.get()).build();
    boolean needsThisDriver =
        Evidence.refuses(Compat.check(GpuBinary.of(List.of(target), cuda), older));
    return named
        .and(
            flags
                + " should compile, if the installation has that version. The result runs on this driver"
                + (needsThisDriver
                    ? ", and would not on one that supports only CUDA " + wanted.get()
                    : "")
                + ".")
        .tryFirst(new Fix.Advice("name-nvhpc-cuda", "Compile with " + flags + "."));
  }
}
