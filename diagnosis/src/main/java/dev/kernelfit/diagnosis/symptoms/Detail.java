package dev.kernelfit.diagnosis.symptoms;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.PtxVersion;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import java.util.List;

/** A key for one fact that a {@link Symptom} can carry. */
public final class Detail<T> {
  /** The GPU that the program ran on. */
  public static final Detail<Architecture> GPU = new Detail<>();

  /** Targets that the program has code for. Several lines may each give some. */
  public static final Detail<List<Target>> BUILT_FOR = new Detail<>();

  /** The target that a compiler was asked for. */
  public static final Detail<Target> TARGET = new Detail<>();

  /** The lowest capability that the program, or one of its instructions, takes. */
  public static final Detail<ComputeCapability> MINIMUM = new Detail<>();

  /** The highest capability that the program has code for. */
  public static final Detail<ComputeCapability> MAXIMUM = new Detail<>();

  /** The toolkit that builds or built the program. */
  public static final Detail<Toolkit> TOOLKIT = new Detail<>();

  /** The CUDA version that was asked for and not had. */
  public static final Detail<Toolkit> WANTED_CUDA = new Detail<>();

  /** The newest CUDA version that the driver supports. */
  public static final Detail<Toolkit> DRIVER_CUDA = new Detail<>();

  public static final Detail<DriverVersion> DRIVER = new Detail<>();

  /** The last driver branch for the GPU. */
  public static final Detail<DriverVersion> LEGACY_DRIVER = new Detail<>();

  /** The version of the PTX that was refused. */
  public static final Detail<PtxVersion> PTX = new Detail<>();

  /** The newest PTX that the refusing compiler reads. */
  public static final Detail<PtxVersion> SUPPORTED_PTX = new Detail<>();

  /** A speed that the program measured and printed. */
  public static final Detail<Double> GFLOPS = new Detail<>();

  /** For an error given only by its number: how that number was read, as a sentence. */
  public static final Detail<String> READING = new Detail<>();

  /** The library that a loader complains of, as the message spells it, without its folder. */
  public static final Detail<String> LIBRARY = new Detail<>();

  /** The folder of that library, if the message gives all of it. */
  public static final Detail<String> FOLDER = new Detail<>();

  /** The GPU library that needs that one. */
  public static final Detail<String> NEEDED_BY = new Detail<>();

  /** The GPU libraries that it needs itself, where the message does not say which is missing. */
  public static final Detail<List<String>> NEEDS = new Detail<>();

  /** The capability that the running code was compiled for. */
  public static final Detail<ComputeCapability> RAN_AS = new Detail<>();

  private Detail() {}

  @SuppressWarnings("unchecked") // Symptom's contract: a value has the type of its key
  T cast(Object value) {
    return (T) value;
  }
}
