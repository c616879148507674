package dev.kernelfit.gate;

import static java.util.stream.Collectors.groupingBy;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.rules.code.Host;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Finds each binary of one release in another, across a change of version in its name. */
final class FileMatching {
  private record File(GpuBinary binary, String path) {}

  private record Key(Host host, String sign) {}

  // Also the hash that auditwheel gives a library, and a pre-release's suffix.
  private static final Pattern VERSION =
      Pattern.compile(
          "-[0-9a-f]{8}(?=\\.)|(?:[-_.]v?)?\\d[\\d.]*(?<!\\.)(?:-?(?:snapshot|rc|alpha|beta|dev)\\d*)?");

  /** From the surest sign to the weakest. Each pairs only files that it tells from all others. */
  private static final List<Function<File, String>> SIGNS =
      List.of(
          File::path,
          file -> unversioned(file.path()),
          file -> file.binary().location().fileName(),
          file -> unversioned(file.binary().location().fileName()),
          file -> unversioned(file.binary().libraryName().orElse(file.binary().name())));

  private FileMatching() {}

  /** Returns those of the earlier release in their order, and then those that were added. */
  static List<FileMatch> of(GateResult before, GateResult after) {
    List<File> earlier = files(before);
    List<File> unpaired = new ArrayList<>(earlier);
    List<File> added = files(after);
    Map<String, GpuBinary> successors = new HashMap<>();
    if (earlier.size() == 1 && added.size() == 1) {
      successors.put(unpaired.remove(0).binary().name(), added.remove(0).binary());
    }
    for (Function<File, String> sign : SIGNS) {
      Function<File, Key> key = it -> new Key(Host.of(it.binary()), sign.apply(it));
      Map<Key, List<File>> olds = unpaired.stream().collect(groupingBy(key));
      Map<Key, List<File>> news = added.stream().collect(groupingBy(key));
      olds.keySet().removeIf(it -> !isAlone(olds, it) || !isAlone(news, it));
      for (Map.Entry<Key, List<File>> old : olds.entrySet()) {
        news.getOrDefault(old.getKey(), List.of())
            .forEach(it -> successors.put(old.getValue().get(0).binary().name(), it.binary()));
      }
      unpaired.removeIf(it -> olds.containsKey(key.apply(it)));
      added.removeIf(it -> olds.containsKey(key.apply(it)));
    }
    List<FileMatch> matches = new ArrayList<>();
    for (File file : earlier) {
      GpuBinary successor = successors.get(file.binary().name());
      matches.add(new FileMatch(Optional.of(file.binary()), Optional.ofNullable(successor)));
    }
    added.forEach(it -> matches.add(new FileMatch(Optional.empty(), Optional.of(it.binary()))));
    return List.copyOf(matches);
  }

  private static boolean isAlone(Map<Key, List<File>> files, Key key) {
    return files.getOrDefault(key, List.of()).size() == 1;
  }

  private static List<File> files(GateResult result) {
    List<File> files = new ArrayList<>();
    for (GpuBinary binary : result.binaries()) {
      // An input without GPU code has a stand-in, which is no file.
      if (binary.mayHaveGpuCode() || binary.linkage().isPresent()) {
        String path = binary.name().substring(inputOf(binary.name(), result).length());
        files.add(new File(binary, path.replace('\\', '/').replaceFirst("^!?/", "")));
      }
    }
    return files;
  }

  /** Returns the name of the input that a file lies in, or nothing if its name does not tell. */
  static String inputOf(String file, GateResult result) {
    return result.inputs().stream().filter(file::startsWith).findFirst().orElse("");
  }

  private static String unversioned(String name) {
    return VERSION.matcher(name.toLowerCase(Locale.ROOT)).replaceAll("");
  }
}
