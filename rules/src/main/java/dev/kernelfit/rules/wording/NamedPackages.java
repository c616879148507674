package dev.kernelfit.rules.wording;

import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An input that is a package by name, which its reader does not build. */
public final class NamedPackages {
  private static final Pattern NAME =
      Pattern.compile("(pip:[\\w.-]+)[\\[= ].*|(maven:[\\w.-]+:[\\w.-]+):[^:]+(?::([\\w.-]+))?");

  private NamedPackages() {}

  /** Returns the command that looks for another version of the input that this file lies in. */
  public static Optional<Fix> newest(GpuBinary file) {
    Matcher name = NAME.matcher(file.location().parts().get(0));
    if (!name.matches()) {
      return Optional.empty();
    }
    String spec =
        name.group(1) != null
            ? name.group(1)
            : name.group(2) + (name.group(3) == null ? "" : "::" + name.group(3));
    return Optional.of(
        new Fix.Advice(
            "find-newest",
            "Run kernelfit newest "
                + spec
                + " with the same devices, to find the newest version that fits."));
  }
}
