package dev.kernelfit.rules;

import dev.kernelfit.core.Location;
import dev.kernelfit.core.Toolkit;
import java.util.Map;
import java.util.Optional;

/**
 * A GPU library that a file links to, or is known to open at run time.
 *
 * @param name its SONAME or DLL name. A {@code *} stands for a minor version that is not known.
 * @param product what it is for people, such as "cuDNN 9". Empty for an application's own library.
 * @param minimumCuda the oldest CUDA that has a library of this name, which sets a floor for the
 *     driver
 * @param packages the packages that supply it, by installer: {@code pip}, {@code conda}, {@code
 *     apt} for the vendor's repository, {@code debian} and {@code maven}
 * @param source where it comes from
 * @param found the file that meets it, if one was found and could be read
 * @param remark sentences on a file that nearly meets it, such as one of another major version
 */
public record Need(
    String name,
    Optional<String> product,
    Optional<Toolkit> minimumCuda,
    Map<String, String> packages,
    Source source,
    Optional<Location> found,
    Optional<String> remark) {

  /** Where a needed library comes from. */
  public enum Source {
    /** It is in the inputs, or on the library path. */
    INPUT,
    /** The host's driver brings it. */
    DRIVER,
    /** It was not found, so the machine has to have it. */
    MACHINE,
    /** It is missing: the application has to bring a fitting one, and does not. */
    MISSING
  }

  /** Returns its {@link #name}. */
  @Override
  public String toString() {
    return name;
  }
}
