package dev.kernelfit.diagnosis.symptoms;

import dev.kernelfit.core.facts.ErrorCodes;
import java.util.Map;
import java.util.Optional;

/**
 * One recognised message: what it reports, and the facts that it carries.
 *
 * @param tool who prints it, as docs/error-reference.md names them
 * @param quote the words that matched, on one line
 * @param details each value has the type of its key
 */
public record Symptom(Kind kind, String tool, String quote, Map<Detail<?>, Object> details) {
  public static final String CUDA = "CUDA";
  public static final String HIP = "HIP";
  public static final String GCC = "GCC";
  public static final String LOADER = "loader";
  public static final String NVHPC = "NVHPC";
  public static final String NVRTC = "NVRTC";
  public static final String PYTORCH = "PyTorch";

  /** The "tool" of a person's own words, which count for less than a program's. */
  public static final String PROSE = "prose";

  /** How much a message says about whether something went wrong. */
  public enum Role {
    /** A failure that a binary, a driver or a GPU can be to blame for. */
    FAILURE,
    /** A failure to build, so the flags beside it describe no binary. */
    BUILD_FAILURE,
    /** A warning, after which the program may well run. */
    WARNING,
    /** A failure with many causes, which often follows a more telling one. */
    VAGUE,
    /** An error that no other target, driver or GPU generation would cure. */
    UNRELATED,
    /** No error: a line that tells something about the build or the machine. */
    CONTEXT
  }

  /** What a message reports. Messages of one kind have the same suspects. */
  public enum Kind {
    NO_IMAGE(Role.FAILURE),
    NO_LIBRARY_KERNELS(Role.FAILURE),
    MISSING_FUNCTION(Role.FAILURE),
    MISSING_SYMBOL(Role.FAILURE),
    INVALID_IMAGE(Role.FAILURE),
    INVALID_SOURCE(Role.FAILURE),
    CUBIN_REJECTED(Role.FAILURE),
    TRITON_KERNEL_REJECTED(Role.FAILURE),
    BELOW_MINIMUM(Role.FAILURE),
    GPU_LACKS_FEATURE(Role.FAILURE),
    KERNEL_EXCLUDES_GPU(Role.FAILURE),
    KERNEL_EXCLUDES_TARGET(Role.FAILURE),
    ENGINE_FOR_OTHER_GPU(Role.FAILURE),
    TENSORRT_LACKS_GPU(Role.FAILURE),
    NO_ASYNC_ALLOCATOR(Role.FAILURE),
    PTX_TOO_NEW(Role.FAILURE),
    INVALID_PTX(Role.FAILURE),
    JIT_MISSING(Role.FAILURE),
    JIT_DISABLED(Role.FAILURE),
    INSUFFICIENT_DRIVER(Role.FAILURE),
    DRIVER_TOO_OLD(Role.FAILURE),
    DRIVER_LACKS_FUNCTION(Role.FAILURE),
    CONTAINER_NEEDS_NEWER_DRIVER(Role.FAILURE),
    FORWARD_COMPATIBILITY_REFUSED(Role.FAILURE),
    DRIVER_MISMATCH(Role.FAILURE),
    DRIVER_INCOMPLETE(Role.FAILURE),
    NEEDS_OPEN_MODULE(Role.FAILURE),
    DRIVER_IGNORES_GPU(Role.FAILURE),
    STUB_LIBRARY(Role.FAILURE),
    NO_DRIVER(Role.FAILURE),
    DRIVER_LINK_MISSING(Role.FAILURE),
    DRIVER_PART_MISSING(Role.FAILURE),
    CONTAINER_WITHOUT_GPU(Role.FAILURE),
    PLUGIN_NEEDS_MEMORY_SIZE(Role.FAILURE),
    ADAPTER_FAILED(Role.FAILURE),
    ONLY_HOST_LISTED(Role.FAILURE),
    NO_DEVICE(Role.FAILURE),
    SYSTEM_NOT_READY(Role.FAILURE),
    DEVICE_UNAVAILABLE(Role.FAILURE),
    TARGET_REJECTED(Role.BUILD_FAILURE),
    COMPILER_LACKS_TARGET(Role.BUILD_FAILURE),
    TARGETS_INVALID(Role.BUILD_FAILURE),
    INSTRUCTION_REJECTED(Role.BUILD_FAILURE),
    NEEDS_HIGHER_TARGET(Role.BUILD_FAILURE),
    PTX_FOR_HIGHER_TARGET(Role.FAILURE),
    PTX_FOR_ONE_TARGET(Role.FAILURE),
    INPUT_FROM_NEWER_TOOLKIT(Role.BUILD_FAILURE),
    UNCOMPRESS_FAILED(Role.BUILD_FAILURE),
    TOOLKIT_MISSING(Role.BUILD_FAILURE),
    OFFLOAD_MISSING(Role.BUILD_FAILURE),
    OFFLOAD_NEEDS_GPU(Role.BUILD_FAILURE),
    NO_GPU_AT_BUILD(Role.BUILD_FAILURE),
    VERSIONS_DIFFER(Role.BUILD_FAILURE),
    MISSING_LIBRARY(Role.FAILURE),
    LIBRARY_NOT_LOADED(Role.FAILURE),
    LIBRARY_UNUSABLE(Role.FAILURE),
    DLL_DID_NOT_START(Role.FAILURE),
    GLIBC_TOO_OLD(Role.FAILURE),
    BINDING_NOT_LOADED(Role.FAILURE),
    OUTDATED_LIBRARY(Role.FAILURE),
    EXTENSION_FOR_OTHER_PYTORCH(Role.FAILURE),
    NO_NATIVE_BUILD(Role.FAILURE),
    CPU_ONLY_BUILD(Role.FAILURE),
    LAUNCH_TOO_LARGE(Role.FAILURE),
    SHARED_MEMORY_EXCEEDED(Role.FAILURE),
    LAUNCH_TIMED_OUT(Role.FAILURE),
    GPU_NOT_LISTED(Role.WARNING),
    OTHER_LIBRARY_MISSING(Role.WARNING),
    OTHER_LIBRARY_FAILED(Role.WARNING),
    JIT_FALLBACK(Role.WARNING),
    TARGET_DEPRECATED(Role.WARNING),
    HARMLESS(Role.WARNING),
    TENSORRT_SKIPPED(Role.WARNING),
    PROFILE_MISMATCH(Role.VAGUE),
    KERNEL_LIBRARY_FAILED(Role.VAGUE),
    LIBRARY_CALL_FAILED(Role.VAGUE),
    LIBRARY_DID_NOT_START(Role.VAGUE),
    GPU_NOT_USED(Role.VAGUE),
    LIBRARY_SKIPPED(Role.VAGUE),
    SMI_MISSING(Role.VAGUE),
    CONTAINER_WARNS_OF_DRIVER(Role.VAGUE),
    START_FAILED(Role.VAGUE),
    GPU_ACCESS_LOST(Role.VAGUE),
    UNSUPPORTED_OPERATION(Role.VAGUE),
    WRONG_RESULTS(Role.VAGUE),
    OUT_OF_MEMORY(Role.UNRELATED),
    KERNEL_FAULT(Role.UNRELATED),
    HARDWARE_FAULT(Role.UNRELATED),
    HOST_SHARED_MEMORY(Role.UNRELATED),
    INPUT_REFUSED(Role.UNRELATED),
    OTHER_ERROR(Role.UNRELATED),
    USES_DOUBLE_PRECISION(Role.CONTEXT),
    USES_CUDA_FORTRAN(Role.CONTEXT),
    KERNEL_MODULE_LOADED(Role.CONTEXT),
    PROGRAM_FAILED(Role.CONTEXT),
    FACT(Role.CONTEXT);

    private final Role role;

    Kind(Role role) {
      this.role = role;
    }

    public Role role() {
      return role;
    }
    ;

    /** Returns the symptom that an error code is. */
    public static Kind of(ErrorCodes.Code code) {
      return valueOf(code.kind());
    }
  }

  public Symptom {
    details = Map.copyOf(details);
  }

  public <T> Optional<T> get(Detail<T> detail) {
    return Optional.ofNullable(details.get(detail)).map(detail::cast);
  }
}
