package dev.kernelfit.parsers.binary.host;

import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.Limits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;

/** The version tables of one ELF file. */
final class SymbolVersions {

  private static final int VER_FLG_WEAK = 2;
  private static final int MOST_RECORDS = 16_384;

  private final Map<Integer, String> libraryByIndex = new HashMap<>();
  private final LongFunction<String> names;
  private int records;

  SymbolVersions(LongFunction<String> names) {
    this.names = names;
  }

  Map<String, List<String>> required(Bytes table) {
    Map<String, List<String>> required = new LinkedHashMap<>();
    for (Bytes need : chain(table, 12)) {
      String library = names.apply(need.u32(4));
      Set<String> versions = new LinkedHashSet<>();
      for (Bytes version : chain(need.from(need.u32(8)), 12)) {
        libraryByIndex.put(version.u16(6), library);
        if ((version.u16(4) & VER_FLG_WEAK) == 0) {
          versions.add(names.apply(version.u32(8)));
        }
      }
      required.put(library, List.copyOf(versions));
    }
    return required;
  }

  /** Returns the library of the {@link #required} version with this index, or else "". */
  String libraryOf(int index) {
    return libraryByIndex.getOrDefault(index, "");
  }

  List<String> defined(Bytes table) {
    return chain(table, 16).stream().map(it -> names.apply(it.u32(it.u32(12)))).distinct().toList();
  }

  /** Returns records that each give the distance to the next in one field, or 0 at the end. */
  private List<Bytes> chain(Bytes first, int nextField) {
    List<Bytes> chain = new ArrayList<>(List.of(first));
    for (Bytes at = first; at.u32(nextField) != 0; chain.add(at)) {
      Limits.check(++records, MOST_RECORDS, "symbol versions");
      at = at.from(at.u32(nextField));
    }
    return chain;
  }
}
