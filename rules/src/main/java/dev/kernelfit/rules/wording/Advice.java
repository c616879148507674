package dev.kernelfit.rules.wording;

import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.facts.LibrarySupport;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.rules.Need;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Words the fixes that no tool can try out. */
public final class Advice {
  private Advice() {}

  /** Says how to get those of these libraries that are missing. */
  public static Fix install(List<Need> needs) {
    List<Need> missing = needs.stream().filter(it -> it.source() == Need.Source.MISSING).toList();
    Map<String, Set<String>> byInstaller = new LinkedHashMap<>();
    for (Need need : missing) {
      need.packages()
          .forEach(
              (tool, name) ->
                  byInstaller.computeIfAbsent(tool, it -> new LinkedHashSet<>()).add(name));
    }
    List<String> packages = new ArrayList<>();
    byInstaller.forEach((tool, names) -> packages.add(tool + ": " + String.join(" ", names)));
    List<String> products =
        missing.stream().map(need -> need.product().orElse(need.name())).distinct().toList();
    return new Fix.Advice(
        "install-library",
        "Put %s where the loader finds %s first%s."
            .formatted(
                Words.list(products),
                products.size() == 1 ? "it" : "them",
                packages.isEmpty() ? "" : " (" + String.join("; ", packages) + ")"));
  }

  /** Says what to do about a release that NVIDIA does not support on this GPU. */
  public static Fix otherRelease(LibrarySupport support, ComputeCapability gpu) {
    String text;
    if (support.predates(gpu)) {
      text =
          "Use a build for a later version of %s that supports %s."
              .formatted(support.product(), gpu);
    } else if (support.hasOlderReleases()) {
      text =
          "Use a version of %s before %s that supports %s, or a GPU of %s or later."
              .formatted(support.product(), support.since(), gpu, support.lowest());
    } else {
      text =
          "Use a GPU of %s or later, or exclude %s if the application never calls it."
              .formatted(support.lowest(), support.product());
    }
    return new Fix.Advice("use-other-build", text);
  }
}
