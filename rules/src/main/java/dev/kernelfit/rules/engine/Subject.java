package dev.kernelfit.rules.engine;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.rules.Need;
import java.util.List;
import java.util.Optional;

/**
 * A file that gets a verdict, or what stands for an input or an image that has no such file.
 *
 * @param input the name of the input that it lies in
 * @param isNamed whether that input was named, so that it is news if it has no GPU code
 * @param isBinding whether it has no kernels, and no program is known to need it
 * @param unit what tells its package from others, if it is in one
 */
public record Subject(
    GpuBinary file,
    String input,
    boolean isNamed,
    boolean isBinding,
    List<Need> needs,
    Optional<SoftwarePackage> owner,
    Optional<String> unit) {}
