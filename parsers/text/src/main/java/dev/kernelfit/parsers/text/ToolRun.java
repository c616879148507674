package dev.kernelfit.parsers.text;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What one run of one tool says about one machine. A parser fills it in; null is "not said". */
public final class ToolRun {
  /** The most GPUs that one text may list. */
  public static final int MAX_GPUS = 100_000;

  /** The tool and its mode, as a user would name it. */
  public final String format;

  /** Where in the paste it starts. */
  public final int position;

  public final List<Sighting> gpus = new ArrayList<>();
  public final Set<String> warnings = new LinkedHashSet<>();

  /** How many GPUs the report says that there are, which may be more than it shows. */
  public int announced;

  public @Nullable DriverVersion driver;
  public @Nullable Toolkit cuda;
  public @Nullable String amdDriver;
  public @Nullable RocmVersion rocm;
  public @Nullable HostOs os;
  public @Nullable HostCpu cpu;

  /** The name of the machine, where the report has a field for it. */
  public @Nullable String host;

  /** Whether it is one node of a cluster, which is passed over if it has no GPU. */
  public boolean isNode;

  /**
   * Whether it only tells of lines that a listing's parser did not know, which may be another
   * tool's.
   */
  public boolean isLeftOver;

  /** The words by which a Slurm job can ask for this node. */
  public List<String> features = List.of();

  /** The maker whose GPUs the tool lists, if it lists only one's. */
  public @Nullable Vendor vendor;

  /** GPUs that the tool knows of and could not describe, whether or not it lists others. */
  public final Set<Machine.Failure> missingGpus = new LinkedHashSet<>();

  /** Whether {@link #cause} says only that the tool is not installed. */
  public boolean isToolMissing;

  /** Why the tool listed no GPU. */
  public @Nullable Cause cause;

  /** The same as a sentence. */
  public @Nullable String explanation;

  public ToolRun(String format, int position) {
    this.format = format;
    this.position = position;
  }

  /** Adds a GPU. */
  public Sighting add(@Nullable Vendor vendor) {
    checkCount(gpus.size() + 1);
    Sighting gpu = new Sighting();
    gpu.vendor = vendor;
    gpus.add(gpu);
    return gpu;
  }

  /** Adds as many GPUs as a node counts, and at least one. */
  public void addAlike(Vendor vendor, int count, Consumer<Sighting> describe) {
    for (int i = 0; i < Math.max(count, 1); i++) {
      describe.accept(add(vendor));
    }
  }

  /** Refuses a text with more than {@link #MAX_GPUS}. */
  public static void checkCount(int gpus) {
    if (gpus > MAX_GPUS) {
      throw new InvalidInputException("lists more than " + MAX_GPUS + " GPUs, the limit");
    }
  }

  /** Records that the tool failed, and why. */
  public void fail(Cause cause, String explanation) {
    this.cause = cause;
    this.explanation = explanation;
  }

  /** Records NVIDIA's driver, if this is its version. Only Linux drivers have three numbers. */
  public void setDriver(String printed) {
    Optional<DriverVersion> version = Values.driver(printed);
    if (version.isPresent()) {
      driver = version.get();
      if (printed.indexOf('.') != printed.lastIndexOf('.')) {
        os = HostOs.LINUX;
      }
    }
  }

  /** Records NVIDIA's driver or its branch, from a field that can hold nothing else. */
  public void setDriverOrBranch(String printed) {
    driver = Values.orWarn(this, () -> DriverVersion.parse(printed));
    setDriver(printed);
  }

  /** Records the CUDA version of the driver, unless no such release exists. */
  public void setCuda(String printed) {
    cuda = Values.orWarn(this, () -> Toolkit.parse(printed));
  }

  /** Records a printed architecture, unless no GPU can have it. */
  public void setArchitecture(Sighting gpu, String printed) {
    gpu.architecture = Values.orWarn(this, () -> Architecture.parse(printed));
  }

  /** Returns whether it holds anything worth reporting. */
  public boolean isInformative() {
    return !gpus.isEmpty()
        || driver != null
        || cuda != null
        || cause != null
        || !missingGpus.isEmpty();
  }
}
