package dev.kernelfit.parsers.binary.host;

import com.google.common.base.Splitter;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.Interrupts;
import dev.kernelfit.parsers.binary.io.Limits;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/** What ld.so reads of an ELF file. As there, addresses lead the way. */
final class DynamicSection {
  private static final long DT_NULL = 0;
  private static final long DT_NEEDED = 1;
  private static final long DT_HASH = 4;
  private static final long DT_STRTAB = 5;
  private static final long DT_SYMTAB = 6;
  private static final long DT_RELA = 7;
  private static final long DT_RELASZ = 8;
  private static final long DT_STRSZ = 10;
  private static final long DT_SONAME = 14;
  private static final long DT_RPATH = 15;
  private static final long DT_BIND_NOW = 24;
  private static final long DT_RUNPATH = 29;
  private static final long DT_FLAGS = 30;
  private static final long DT_GNU_HASH = 0x6ffffef5L;
  private static final long DT_VERSYM = 0x6ffffff0L;
  private static final long DT_FLAGS_1 = 0x6ffffffbL;
  private static final long DT_VERDEF = 0x6ffffffcL;
  private static final long DT_VERNEED = 0x6ffffffeL;
  private static final int DF_BIND_NOW = 8;
  private static final int DF_1_NOW = 1;
  private static final int MOST_BYTES_IN_MEMORY = 8 << 20;
  private static final int LONGEST_NAME = 1024;
  private static final int LONGEST_SEARCH_PATH = 1 << 18;
  private static final int MOST_ENTRIES = 16_384;

  private final Bytes rows;
  private final Elf elf;
  private final Bytes file;
  private final AddressMap addresses;
  private final Set<Long> neededNames = new LinkedHashSet<>();
  private final Map<Long, Long> values = new HashMap<>();

  DynamicSection(Bytes rows, Elf elf, AddressMap addresses) {
    this.rows = rows;
    this.elf = elf;
    this.file = elf.fields();
    this.addresses = addresses;
    int word = elf.wordSize();
    for (long count = 0; ; count++) {
      long row = count * 2 * word;
      if (!rows.has(row, 2L * word)) {
        throw rows.damaged(0, "the dynamic section has no end");
      }
      Limits.check(count, MOST_ENTRIES, "entries in its dynamic section");
      long tag = rows.number(row, word);
      if (tag == DT_NULL) {
        return;
      } else if (tag == DT_NEEDED) {
        neededNames.add(rows.number(row + word, word));
      } else {
        values.put(tag, rows.number(row + word, word));
      }
    }
  }

  Optional<String> soname() {
    return value(DT_SONAME).map(this::name);
  }

  Linkage.Builder linkage() {
    List<String> needed = neededNames.stream().map(this::name).toList();
    Linkage.Builder linkage =
        Linkage.builder().needed(needed).rpath(folders(DT_RPATH)).runpath(folders(DT_RUNPATH));
    SymbolVersions versions = new SymbolVersions(this::name);
    table(DT_VERNEED, "required versions")
        .map(versions::required)
        .ifPresent(linkage::requiredVersions);
    table(DT_VERDEF, "defined versions").map(versions::defined).ifPresent(linkage::definedVersions);
    table(DT_SYMTAB, "symbols").ifPresent(it -> functions(it, versions).addTo(linkage));
    return linkage.isLazy(
        !values.containsKey(DT_BIND_NOW)
            && (value(DT_FLAGS).orElse(0L) & DF_BIND_NOW) == 0
            && (value(DT_FLAGS_1).orElse(0L) & DF_1_NOW) == 0);
  }

  private GpuFunctions functions(Bytes table, SymbolVersions versions) {
    GpuFunctions functions = new GpuFunctions();
    Optional<Bytes> indexes = table(DT_VERSYM, "symbols' versions");
    // The names lie in no order, so reading them from the file would take a call for each.
    Bytes stored = strings();
    Bytes names =
        stored.size() > MOST_BYTES_IN_MEMORY ? stored : Bytes.of(stored.head(MOST_BYTES_IN_MEMORY));
    Elf.Symbols symbols = elf.symbols(table, names);
    for (long i = 1, count = symbolCount(); i < count; i++) {
      Interrupts.check();
      Optional<String> name = functions.nameAt(names, symbols.nameOffset(i));
      if (name.isPresent() && symbols.isDefined(i)) {
        functions.addExport(name.get());
      } else if (name.isPresent() && !symbols.isWeak(i)) {
        functions.addImport(
            versions.libraryOf(indexes.isPresent() ? indexes.get().u16(2 * i) : 0), name.get());
      }
    }
    return functions;
  }

  /** No entry gives it. A hash table does, but GNU's may be empty if the file defines nothing. */
  private long symbolCount() {
    return elf.firstSection(Elf.SHT_DYNSYM)
        .map(it -> elf.symbols(it).count())
        .or(() -> table(DT_HASH, "hash table").map(it -> it.u32(4)))
        .or(() -> table(DT_GNU_HASH, "hash table").map(this::countByGnuHash))
        .orElse(0L);
  }

  /** The symbols end with the chain of the last bucket, whose final entry is odd. */
  private long countByGnuHash(Bytes table) {
    Bytes buckets = table.from(16 + table.u32(8) * elf.wordSize());
    long last = LongStream.range(0, table.u32(0)).map(i -> buckets.u32(4 * i)).max().orElse(0);
    while (last != 0 && (buckets.u32(4 * (table.u32(0) + last - table.u32(4))) & 1) == 0) {
      last++;
    }
    return Math.max(last + 1, table.u32(4));
  }

  /** Returns the relocations that have addends. */
  Optional<Bytes> relocations() {
    return value(DT_RELASZ)
        .filter(size -> size != 0)
        .flatMap(
            size -> table(DT_RELA, "relocations").map(it -> it.slice(0, size, "the relocations")));
  }

  private Optional<Long> value(long tag) {
    return Optional.ofNullable(values.get(tag));
  }

  private List<String> folders(long tag) {
    return value(tag)
        .map(offset -> Splitter.on(':').splitToList(string(offset, LONGEST_SEARCH_PATH)))
        .orElse(List.of());
  }

  /** Returns the rest of the file from the start of a table. */
  private Optional<Bytes> table(long tag, String what) {
    return value(tag)
        .map(address -> addresses.offsetOf(address).orElseThrow(() -> lacks(what)))
        .map(file::from);
  }

  private RuntimeException lacks(String what) {
    return rows.damaged(0, "the dynamic section does not lead to its " + what);
  }

  private Bytes strings() {
    Bytes rest = table(DT_STRTAB, "names").orElseThrow(() -> lacks("names"));
    return rest.slice(0, value(DT_STRSZ).orElse(rest.size()), "the dynamic section's names");
  }

  private String name(long offset) {
    return string(offset, LONGEST_NAME);
  }

  private String string(long offset, int longest) {
    Bytes strings = strings();
    if (!strings.has(offset, 1)) {
      throw rows.damaged(0, "the dynamic section has a name outside its table of names");
    }
    return strings.string(offset, longest);
  }
}
