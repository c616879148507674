package dev.kernelfit.parsers.binary.host;

import dev.kernelfit.core.Linkage;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.Limits;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** A Windows program or DLL. */
public final class PeFile extends CoffFile {
  private static final String SIGNATURE = "PE\0\0";
  private static final int SIGNATURE_POINTER = 0x3c;
  private static final int PE32_PLUS = 0x20b;
  private static final int EXPORTS = 0;
  private static final int IMPORTS = 1;
  private static final int CERTIFICATES = 4;
  private static final int DELAYED_IMPORTS = 13;
  private static final int LONGEST_NAME = 260;
  private static final int MOST_IMPORTS = 4096;
  private static final int MOST_FUNCTIONS = 1 << 20;

  private final long imageBase;
  private final int word;
  private final Bytes directories;
  private final AddressMap addresses = new AddressMap();
  private long functionsRead;

  public PeFile(Bytes file) {
    super(file, coffHeader(file));
    long header = coffHeader(file);
    Bytes optional = file.slice(header + HEADER_SIZE, file.u16(header + 16), "the PE header");
    boolean wide = optional.u16(0) == PE32_PLUS;
    this.word = wide ? 8 : 4;
    this.imageBase = wide ? optional.u64(24) : optional.u32(28);
    this.directories = optional.from(wide ? 112 : 96);
    for (int i = 0; i < sectionCount(); i++) {
      Bytes section = sectionHeader(i);
      addresses.add(section.u32(12), section.u32(20), section.u32(16));
    }
    // The signature ends the file and is in no section, so only this shows a small cut.
    if (directory(CERTIFICATES) != 0) {
      file.slice(directory(CERTIFICATES), directories.u32(8 * CERTIFICATES + 4), "the signature");
    }
  }

  public static boolean isImage(Bytes head) {
    return head.matches(0, "MZ")
        && head.has(SIGNATURE_POINTER, 4)
        && head.matches(head.u32(SIGNATURE_POINTER), SIGNATURE);
  }

  private static long coffHeader(Bytes file) {
    return file.u32(SIGNATURE_POINTER) + SIGNATURE.length();
  }

  private long directory(int index) {
    return directories.has(8L * index, 8) ? directories.u32(8L * index) : 0;
  }

  @Override
  public boolean isObject() {
    return false;
  }

  @Override
  public Optional<String> libraryName() {
    OptionalLong exports = addresses.offsetOf(directory(EXPORTS));
    return exports.isPresent() ? nameAt(exports.getAsLong() + 12) : Optional.empty();
  }

  @Override
  public Optional<Linkage> linkage() {
    GpuFunctions functions = new GpuFunctions();
    Linkage.Builder linkage =
        Linkage.builder().needed(imports(functions)).delayed(delayedImports(functions));
    readExports(functions);
    return Optional.of(functions.addTo(linkage).build());
  }

  private void readExports(GpuFunctions functions) {
    Bytes table = mapped(directory(EXPORTS));
    if (table.has(0, 40)) {
      Bytes names = mapped(table.u32(32));
      for (long i = 0; i < table.u32(24) && names.has(4 * i, 4); i++) {
        functionAt(names.u32(4 * i), functions).ifPresent(functions::addExport);
      }
    }
  }

  /** Reads a table of imported functions. One with the top bit set is imported by its number. */
  private String readImports(long name, long table, GpuFunctions functions) {
    String library = at(name).string(0, LONGEST_NAME);
    Bytes rows = mapped(table);
    for (long row = 0; rows.has(row, word) && rows.number(row, word) != 0; row += word) {
      functionAt(rows.number(row, word) + 2, functions)
          .ifPresent(it -> functions.addImport(library, it));
    }
    return library;
  }

  private Optional<String> functionAt(long address, GpuFunctions functions) {
    Limits.check(++functionsRead, MOST_FUNCTIONS, "imported and exported functions");
    return functions.nameAt(mapped(address), 0);
  }

  /** Returns the file from an address on, or nothing if it has no bytes there. */
  private Bytes mapped(long address) {
    return file.from(Math.min(addresses.offsetOf(address).orElse(file.size()), file.size()));
  }

  private Set<String> imports(GpuFunctions functions) {
    Set<String> names = new LinkedHashSet<>();
    if (directory(IMPORTS) != 0) {
      Bytes rows = at(directory(IMPORTS));
      for (long row = 0; rows.u32(row + 12) != 0 && rows.u32(row + 16) != 0; row += 20) {
        Limits.check(row / 20, MOST_IMPORTS, "imported DLLs");
        long table = rows.u32(rows.u32(row) != 0 ? row : row + 16);
        names.add(readImports(rows.u32(row + 12), table, functions));
      }
    }
    return names;
  }

  private Set<String> delayedImports(GpuFunctions functions) {
    Set<String> names = new LinkedHashSet<>();
    // Windows does not read this table, so a packer may leave it where the file has no bytes.
    if (directory(DELAYED_IMPORTS) != 0
        && addresses.offsetOf(directory(DELAYED_IMPORTS)).isPresent()) {
      Bytes rows = at(directory(DELAYED_IMPORTS));
      for (long row = 0; rows.u32(row + 4) != 0; row += 32) {
        Limits.check(row / 32, MOST_IMPORTS, "imported DLLs");
        long name = rows.u32(row + 4);
        boolean isAbsolute = (rows.u32(row) & 1) == 0 && name >= imageBase; // Visual C++ 6
        names.add(readImports(isAbsolute ? name - imageBase : name, rows.u32(row + 16), functions));
      }
    }
    return names;
  }

  private Bytes at(long address) {
    return file.from(
        addresses
            .offsetOf(address)
            .orElseThrow(() -> directories.damaged(0, "the imports lead outside the file")));
  }

  private Optional<String> nameAt(long field) {
    OptionalLong name = addresses.offsetOf(file.u32(field));
    return name.isPresent()
        ? Optional.of(file.string(name.getAsLong(), LONGEST_NAME))
        : Optional.empty();
  }

  @Override
  public Map<Long, Long> follow(Set<Long> pointerOffsets) {
    Map<Long, Long> targets = new HashMap<>();
    for (long offset : pointerOffsets) {
      addresses
          .offsetOf(file.number(offset, pointerSize()) - imageBase)
          .ifPresent(target -> targets.put(offset, target));
    }
    return targets;
  }
}
