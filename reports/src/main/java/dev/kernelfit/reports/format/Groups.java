package dev.kernelfit.reports.format;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Groups what a report says once for several things. */
public final class Groups {
  private Groups() {}

  /** Returns the items that have equal keys, in the order in which each key first appears. */
  public static <T> List<List<T>> by(Collection<T> items, Function<T, ?> key) {
    Map<Object, List<T>> groups =
        items.stream().collect(groupingBy(key, LinkedHashMap::new, toList()));
    return List.copyOf(groups.values());
  }
}
