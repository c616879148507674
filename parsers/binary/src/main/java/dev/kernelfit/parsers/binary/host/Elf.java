package dev.kernelfit.parsers.binary.host;

import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.Limits;
import java.util.Optional;

/** The tables of an ELF file of either class and byte order. Host files and GPU code share it. */
public final class Elf {
  public static final String MAGIC = "\177ELF";
  public static final long MAGIC_NUMBER = 0x464C457FL;
  public static final int HEADER_SIZE = 64;

  public static final int ET_REL = 1;
  public static final int EM_CUDA = 190;
  public static final int EM_AMDGPU = 224;
  public static final int SHT_PROGBITS = 1;
  public static final int SHT_SYMTAB = 2;
  public static final int SHT_NOTE = 7;
  public static final int SHT_NOBITS = 8;
  public static final int SHT_DYNSYM = 11;

  private static final int SHT_STRTAB = 3;
  private static final int STB_WEAK = 2;
  private static final int SHN_LORESERVE = 0xff00;
  private static final int SHN_XINDEX = 0xffff;
  private static final int LONGEST_SECTION_NAME = 128;

  /** One row of the section table. */
  public record SectionHeader(
      long nameOffset, long type, long flags, long offset, long size, long link, long alignment) {}

  /** One row of the program header table. */
  public record Segment(long type, long offset, long address, long size) {}

  private final Bytes content;
  private final Bytes fields;
  private final int word;

  /** Reads the identification only, so the first {@link #HEADER_SIZE} bytes are enough. */
  public Elf(Bytes file) {
    int elfClass = file.u8(4);
    int byteOrder = file.u8(5);
    if (!file.matches(0, MAGIC) || elfClass < 1 || elfClass > 2 || byteOrder < 1 || byteOrder > 2) {
      throw file.damaged(0, "this is no valid ELF header");
    }
    this.content = file;
    this.fields = byteOrder == 2 ? file.bigEndian() : file;
    this.word = 4 * elfClass;
  }

  /** Returns the {@code e_machine} of little-endian ELF at the start of these bytes, or else 0. */
  public static int machineOf(Bytes bytes) {
    return bytes.matches(0, MAGIC) && bytes.has(18, 2) && bytes.u8(5) == 1 ? bytes.u16(18) : 0;
  }

  /** Returns the whole file, with numbers in its byte order. */
  public Bytes fields() {
    return fields;
  }

  public int wordSize() {
    return word;
  }

  public boolean isBigEndian() {
    return fields.u8(5) == 2;
  }

  public int osAbi() {
    return fields.u8(7);
  }

  public int abiVersion() {
    return fields.u8(8);
  }

  public int type() {
    return fields.u16(16);
  }

  public int machine() {
    return fields.u16(18);
  }

  public long version() {
    return fields.u32(20);
  }

  public long flags() {
    return fields.u32(24 + 3L * word);
  }

  /** Returns one of the six 16-bit fields that end the header. */
  private int half(int index) {
    return fields.u16(28 + 3L * word + 2L * index);
  }

  private long sectionTableOffset() {
    return fields.number(24 + 2L * word, word);
  }

  private int sectionHeaderSize() {
    return 16 + 6 * word;
  }

  /** Returns the number of sections, having checked that their table is whole. */
  public int sectionCount() {
    if (sectionTableOffset() == 0) {
      return 0;
    }
    if (half(3) != sectionHeaderSize() && half(4) != 0) {
      throw fields.damaged(0, "the ELF header gives a wrong size for section headers");
    }
    // A count that does not fit the header stands in the first section.
    long count = half(4) != 0 ? half(4) : section(0).size();
    fields.table(sectionTableOffset(), count, sectionHeaderSize(), "the section table");
    Limits.check(count, Limits.SECTIONS, "sections");
    return (int) count;
  }

  public SectionHeader section(long index) {
    Bytes row =
        fields.slice(
            sectionTableOffset() + index * sectionHeaderSize(),
            sectionHeaderSize(),
            "the section table");
    return new SectionHeader(
        row.u32(0),
        row.u32(4),
        row.number(8, word),
        row.number(8 + 2L * word, word),
        row.number(8 + 3L * word, word),
        row.u32(8 + 4L * word),
        row.number(16 + 4L * word, word));
  }

  public Optional<SectionHeader> firstSection(int type) {
    for (int i = 0, count = sectionCount(); i < count; i++) {
      SectionHeader section = section(i);
      if (section.type() == type) {
        return Optional.of(section);
      }
    }
    return Optional.empty();
  }

  /** Returns the table that {@link #name} takes. */
  public Bytes sectionNames() {
    long index = half(5) == SHN_XINDEX ? section(0).link() : half(5);
    if (index >= sectionCount() || section(index).type() != SHT_STRTAB) {
      throw fields.damaged(sectionTableOffset(), "no section holds the names of the sections");
    }
    return content(section(index), "the table of section names");
  }

  public static String name(Bytes sectionNames, SectionHeader section) {
    return sectionNames.string(section.nameOffset(), LONGEST_SECTION_NAME);
  }

  public Bytes content(SectionHeader section, String what) {
    boolean isStored = section.type() != SHT_NOBITS && section.type() != 0 && section.size() != 0;
    return isStored
        ? content.slice(section.offset(), section.size(), what)
        : content.slice(0, 0, what);
  }

  public int segmentCount() {
    return half(2);
  }

  /** Checks that the program headers are whole. In a cubin they come last. */
  public void checkProgramHeaders() {
    if (segmentCount() > 0) {
      fields.table(programHeaderOffset(), segmentCount(), segmentSize(), "the program headers");
    }
  }

  private long programHeaderOffset() {
    return fields.number(24L + word, word);
  }

  private int segmentSize() {
    return 8 + 6 * word;
  }

  public Segment segment(int index) {
    Bytes row =
        fields.slice(
            programHeaderOffset() + (long) index * segmentSize(),
            segmentSize(),
            "the program headers");
    return new Segment(
        row.u32(0),
        row.number(word, word),
        row.number(2L * word, word),
        row.number(4L * word, word));
  }

  /** Returns where the last table or section ends, for an ELF file that lies inside other data. */
  public long extent() {
    int count = sectionCount();
    long end =
        Math.max(
            sectionTableOffset() + (long) count * sectionHeaderSize(),
            programHeaderOffset() + (long) segmentCount() * segmentSize());
    for (int i = 0; i < count; i++) {
      SectionHeader section = section(i);
      if (section.type() == SHT_PROGBITS || section.type() == SHT_STRTAB) {
        end = Math.max(end, section.offset() + content(section, "a section").size());
      }
    }
    return end;
  }

  public Symbols symbols(SectionHeader table) {
    return new Symbols(
        fields.slice(table.offset(), table.size(), "the symbol table"),
        content(section(table.link()), "the symbol names"));
  }

  Symbols symbols(Bytes rows, Bytes names) {
    return new Symbols(rows, names);
  }

  /** A symbol table, read by index. */
  public final class Symbols {
    private final Bytes rows;
    private final Bytes names;

    private Symbols(Bytes rows, Bytes names) {
      this.rows = rows;
      this.names = names;
    }

    private long row(long index) {
      return index * (8 + 2L * word);
    }

    private long info(long index) {
      return row(index) + (word == 8 ? 4 : 12);
    }

    public long count() {
      return rows.size() / row(1);
    }

    public int type(long index) {
      return rows.u8(info(index)) & 0xf;
    }

    boolean isWeak(long index) {
      return rows.u8(info(index)) >> 4 == STB_WEAK;
    }

    long nameOffset(long index) {
      return rows.u32(row(index));
    }

    public int other(long index) {
      return rows.u8(info(index) + 1);
    }

    public boolean isDefined(long index) {
      return rows.u16(info(index) + 2) != 0;
    }

    /** Returns the section that defines a symbol, unless it has a special index. */
    public Optional<SectionHeader> home(long index) {
      int home = rows.u16(info(index) + 2);
      return home < SHN_LORESERVE ? Optional.of(section(home)) : Optional.empty();
    }

    public String name(long index) {
      return names.string(nameOffset(index), Limits.SYMBOL_LENGTH);
    }
  }
}
