package dev.kernelfit.rules.engine;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.judgement.Reason;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Knows the files that no program loads, on any device, by where they lie. */
final class Bystanders {
  private final Set<String> caches = new HashSet<>();
  private final IdentityHashMap<Subject, Optional<Standing>> standings = new IdentityHashMap<>();

  Bystanders(List<Inventory> inputs) {
    inputs.forEach(
        input ->
            input
                .dataFiles()
                .forEach(file -> KnownFiles.cacheAround(file.toString()).ifPresent(caches::add)));
  }

  /**
   * Returns whether a file lies in a cache. What is above its input says nothing: the user named
   * that.
   */
  boolean isCached(Location file, String input) {
    String name = file.toString();
    for (int end = name.indexOf('/', input.length() - 1);
        end >= 0;
        end = name.indexOf('/', end + 1)) {
      if (caches.contains(name.substring(0, end + 1))) {
        return true;
      }
    }
    return !name.equals(input)
        && KnownFiles.isCached(
            name.startsWith(input)
                ? name.substring(input.length() - Location.of(input).fileName().length())
                : name);
  }

  Optional<Standing> of(Subject subject) {
    return standings.computeIfAbsent(subject, this::find);
  }

  private Optional<Standing> find(Subject subject) {
    GpuBinary file = subject.file();
    if (isCached(file.location(), subject.input())) {
      return Optional.of(Standing.excused(Role.BYSTANDER, Reason.IN_A_CACHE));
    } else if (KnownFiles.isOfDriver(file.name())) {
      return Optional.of(Standing.excused(Role.BYSTANDER, Reason.OF_THE_DRIVER));
    }
    boolean isForLinking =
        KnownFiles.isStub(file.name())
            || (file.os().isPresent()
                && file.linkage().isEmpty()
                && file.name().matches("(?s).*\\.(?:a|o|lib|obj)"));
    return subject
        .owner()
        .filter(unused -> isForLinking)
        .map(unused -> Standing.excused(Role.BYSTANDER, Reason.ONLY_FOR_LINKING));
  }
}
