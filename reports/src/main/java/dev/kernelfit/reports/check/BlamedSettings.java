package dev.kernelfit.reports.check;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Target;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The compilations that a verdict blames, each known by its targets. They tell which of a build
 * file's settings to point to, in SARIF and in an editor.
 */
public record BlamedSettings(Set<Set<Target>> compilations) {
  /** Neighbouring places that together ask for these targets. */
  private record Setting<T>(List<T> places, Set<Target> targets) {}

  /** Returns the compilations that have no image to load, or else all for the device's vendor. */
  public static BlamedSettings of(Verdict verdict) {
    List<Container> failing = verdict.failingContainers();
    Set<Set<Target>> all = targetsOf(failing.isEmpty() ? verdict.binary().containers() : failing);
    Set<Set<Target>> own =
        all.stream()
            .filter(
                it -> it.stream().anyMatch(target -> target.vendor() == verdict.device().vendor()))
            .collect(Collectors.toSet());
    return new BlamedSettings(own.isEmpty() ? all : own);
  }

  /**
   * Returns the settings that ask for these compilations, each as its places. It is empty if no
   * place does.
   *
   * @param places where the text names targets, in its order
   * @param whole all that the text builds
   */
  public <T> List<List<T>> among(
      List<T> places, Function<T, Collection<Target>> targets, GpuBinary whole) {
    Set<Set<Target>> built = new HashSet<>(compilations);
    built.addAll(targetsOf(whole.containers()));
    List<Setting<T>> settings = new ArrayList<>();
    for (int at = 0; at < places.size(); ) {
      Setting<T> setting = first(places.subList(at, places.size()), targets, built);
      settings.add(setting);
      at += setting.places().size();
    }
    List<List<T>> exact =
        settings.stream()
            .filter(setting -> compilations.contains(setting.targets()))
            .map(Setting::places)
            .toList();
    if (!exact.isEmpty()) {
      return exact;
    }
    // A compilation may take its targets from several places, such as a variable and a flag.
    List<T> parts =
        settings.stream()
            .filter(setting -> !setting.targets().isEmpty())
            .filter(
                setting -> compilations.stream().anyMatch(it -> it.containsAll(setting.targets())))
            .flatMap(setting -> setting.places().stream())
            .toList();
    return parts.isEmpty() ? List.of() : List.of(parts);
  }

  /** Returns the most leading places that make up one compilation, or else the first alone. */
  private static <T> Setting<T> first(
      List<T> places, Function<T, Collection<Target>> targets, Set<Set<Target>> built) {
    Set<Target> seen = new HashSet<>(targets.apply(places.get(0)));
    Setting<T> longest = new Setting<>(places.subList(0, 1), Set.copyOf(seen));
    for (int i = 1; i < places.size() && seen.addAll(targets.apply(places.get(i))); i++) {
      if (built.contains(seen)) {
        longest = new Setting<>(places.subList(0, i + 1), Set.copyOf(seen));
      }
    }
    return longest;
  }

  private static Set<Set<Target>> targetsOf(List<Container> containers) {
    return containers.stream().map(it -> Set.copyOf(it.targets())).collect(Collectors.toSet());
  }
}
