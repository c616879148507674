package dev.kernelfit.reports.check;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.wording.Words;
import java.util.ArrayList;
import java.util.List;

/** Short names for files. */
final class FileNames {
  private static final Splitter STEPS = Splitter.onPattern("(?<=[/\\\\])");

  private FileNames() {}

  /** Returns the first few, each with as much of its path as tells it from the others. */
  static String few(List<Location> files, int most) {
    List<String> names = new ArrayList<>(Lists.transform(files, Location::toString));
    for (int i = 0; i < Math.min(most, files.size()); i++) {
      names.set(i, shortest(files.get(i), files));
    }
    return Words.firstOf(names, most);
  }

  static String shortest(Location file, List<Location> all) {
    String name = "";
    for (String step : Lists.reverse(STEPS.splitToList(file.toString()))) {
      name = step + name;
      String ending = "/" + name;
      if (all.stream()
          .noneMatch(
              it ->
                  !it.equals(file)
                      && ("/" + it).replace('\\', '/').endsWith(ending.replace('\\', '/')))) {
        break;
      }
    }
    return name;
  }
}
