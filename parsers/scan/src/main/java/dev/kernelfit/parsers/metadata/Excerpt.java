package dev.kernelfit.parsers.metadata;

import com.google.common.collect.ImmutableMap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.kernelfit.core.Location;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** What is kept of a file that describes others, or of one record in it. Immutable. */
public record Excerpt(Location location, Metadata kind, Map<String, List<String>> fields) {
  public Excerpt {
    fields = ImmutableMap.copyOf(Maps.transformValues(fields, List::copyOf));
  }

  public static Excerpt of(Location location, Metadata kind, ListMultimap<String, String> fields) {
    return new Excerpt(location, kind, Multimaps.asMap(fields));
  }

  public Excerpt moved(UnaryOperator<Location> move) {
    return new Excerpt(move.apply(location), kind, fields);
  }

  /** Returns true if it marks an odd archive that is this file, or holds it. */
  public boolean marks(Location file) {
    return kind == Metadata.ODD_ARCHIVE
        && Collections.indexOfSubList(file.parts(), location.parts()) == 0;
  }

  public List<String> all(String field) {
    return fields.getOrDefault(field, List.of());
  }

  /** Returns a field's first value, or "". */
  String get(String field) {
    return all(field).isEmpty() ? "" : all(field).get(0);
  }
}
