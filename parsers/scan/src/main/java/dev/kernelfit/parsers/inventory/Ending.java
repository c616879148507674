package dev.kernelfit.parsers.inventory;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableMap;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.facts.Table;
import java.util.Locale;
import java.util.Map;

/** What a file's name says that it is: a row of {@code endings.tsv}. */
public enum Ending {
  /** Only programs, libraries and GPU modules are named so. */
  BINARY,
  /** Binaries are named so, and other files too. */
  AMBIGUOUS,
  ZIP,
  /** Any other archive or package that can be opened. */
  ARCHIVE,
  /** One of a kind that cannot be opened. */
  PACKAGE,
  /** One compressed file, whose own name is what stands before this ending. */
  COMPRESSED,
  /** A document, data or source code, which holds no code that a driver loads. */
  DATA,
  UNKNOWN;

  private static final CharMatcher VERSION = CharMatcher.inRange('0', '9').or(CharMatcher.is('.'));

  private static final ImmutableMap<String, Ending> TABLE =
      Table.read(Ending.class.getResourceAsStream("endings.tsv")).stream()
          .flatMap(
              row ->
                  row.list("endings").stream().map(it -> Map.entry(it, valueOf(row.get("says")))))
          .collect(ImmutableMap.toImmutableMap(Map.Entry::getKey, Map.Entry::getValue));

  /** Takes any letter case, and a library's version, as in {@code libk.so.1.2}. */
  public static Ending of(String name) {
    String file = Location.of(name).fileName().toLowerCase(Locale.ROOT);
    int version = file.lastIndexOf(".so.");
    if (version >= 0 && VERSION.matchesAllOf(file.substring(version + ".so".length()))) {
      return BINARY;
    }
    int dot = file.lastIndexOf('.');
    return dot < 0 ? UNKNOWN : TABLE.getOrDefault(file.substring(dot + 1), UNKNOWN);
  }

  /** Returns true if this ending, without its dot, is one of {@link #DATA}. */
  public static boolean isData(String ending) {
    return TABLE.get(ending) == DATA;
  }

  /** Returns the name that a file has once it is decompressed. */
  public static String uncompressed(String name) {
    return of(name) == COMPRESSED ? name.substring(0, name.lastIndexOf('.')) : name;
  }

  /** Returns true if a file of this name must be readable as what the name says. */
  boolean isPromise() {
    return this == BINARY || this == ZIP || this == ARCHIVE || this == PACKAGE;
  }
}
