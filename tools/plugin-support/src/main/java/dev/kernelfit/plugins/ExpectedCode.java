package dev.kernelfit.plugins;

import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.paths.Glob;
import dev.kernelfit.rules.Compat;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a build must find GPU code, so that a moved library cannot turn its check off.
 *
 * @param isRequired false for a module that only inherits the check
 * @param artifacts patterns of group:artifact, each of which must have some
 */
public record ExpectedCode(boolean isRequired, List<String> artifacts) {
  /** Returns a sentence for each pattern that is not met. Takes an inventory for each artifact. */
  List<String> unmet(List<Inventory> found) {
    List<String> errors = new ArrayList<>();
    for (String pattern : artifacts) {
      List<Inventory> matches =
          found.stream().filter(it -> new Glob(pattern.strip()).matches(it.name())).toList();
      if (matches.isEmpty() && isRequired) {
        errors.add(
            "requireGpuCode names "
                + pattern
                + ", which is the group:artifact of nothing that is checked.");
      } else if (!matches.isEmpty() && matches.stream().noneMatch(ExpectedCode::hasOrUsesGpuCode)) {
        errors.add(
            pattern
                + " has no GPU code, which requireGpuCode asks of it. Use another version or classifier.");
      }
    }
    return errors;
  }

  private static boolean hasOrUsesGpuCode(Inventory artifact) {
    return !Compat.needs(artifact).isEmpty();
  }
}
