package dev.kernelfit.parsers.inventory;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.paths.MemberPaths;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Gives each of ROCm's split libraries the code that its {@code .kpack} archives hold for it. */
final class CodeArchives {
  private static final String ANY_GPU = "@GFXARCH@";

  private final Inventory inventory;
  private final List<GpuBinary> loose;
  private final Set<Location> used = new HashSet<>();

  private CodeArchives(Inventory inventory) {
    this.inventory = inventory;
    this.loose = inventory.binaries().stream().filter(it -> it.os().isEmpty()).toList();
  }

  /** An archive that a library names has no answer of its own, as each is for some GPUs only. */
  static Inventory join(Inventory inventory) {
    if (inventory.binaries().stream().allMatch(it -> it.codeArchives().isEmpty())) {
      return inventory;
    }
    CodeArchives archives = new CodeArchives(inventory);
    List<GpuBinary> joined = inventory.binaries().stream().map(archives::withCode).toList();
    return inventory.toBuilder()
        .binaries(joined.stream().filter(it -> !archives.used.contains(it.location())).toList())
        .build();
  }

  private GpuBinary withCode(GpuBinary library) {
    Map<String, Container.Builder> byEntry = new TreeMap<>();
    for (Map.Entry<String, String> reference : library.codeArchives().entrySet()) {
      Predicate<String> isNamed = matcher(library, reference.getKey());
      List<GpuBinary> archives = loose.stream().filter(it -> isNamed.test(it.name())).toList();
      archives.forEach(it -> used.add(it.location()));
      if (archives.stream().anyMatch(it -> it.doubt().isPresent())
          || inventory.unread().stream().anyMatch(it -> isNamed.test(it.name()))) {
        return library;
      }
      archives.stream()
          .flatMap(it -> it.containers().stream())
          .filter(it -> it.location().startsWith(reference.getValue() + "#"))
          .forEach(
              it ->
                  byEntry
                      .computeIfAbsent(it.location(), Container.builder()::location)
                      .addAllImages(it.images()));
    }
    return byEntry.isEmpty()
        ? library
        : library.toBuilder()
            .addAllContainers(byEntry.values().stream().map(Container.Builder::build).toList())
            .doubt(Optional.empty())
            .addAssumptions(
                "Its GPU code is taken to come from the .kpack files in this input, and from no others.")
            .build();
  }

  private static Predicate<String> matcher(GpuBinary library, String path) {
    String wanted = clean(MemberPaths.folder(library.name().replace('\\', '/')) + path);
    int gap = wanted.indexOf(ANY_GPU);
    Pattern pattern =
        Pattern.compile(
            gap < 0
                ? Pattern.quote(wanted)
                : Pattern.quote(wanted.substring(0, gap))
                    + "gfx[^/]+"
                    + Pattern.quote(wanted.substring(gap + ANY_GPU.length())));
    return name -> pattern.matcher(clean(name)).matches();
  }

  private static String clean(String path) {
    return MemberPaths.clean(path.replace('\\', '/'));
  }
}
