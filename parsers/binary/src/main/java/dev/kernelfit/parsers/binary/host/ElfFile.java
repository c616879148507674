package dev.kernelfit.parsers.binary.host;

import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.parsers.binary.io.Bytes;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** An ELF program, library or object. Without section headers it is one undivided section. */
public final class ElfFile implements HostFile {
  private static final int PT_LOAD = 1;
  private static final int PT_DYNAMIC = 2;
  private static final int PT_INTERP = 3;
  private static final int LONGEST_PATH = 4096;
  private static final int SHF_ALLOC = 2;
  private static final int SHF_EXECINSTR = 4;
  private static final int OSABI_NONE = 0;
  private static final int OSABI_GNU = 3;

  private final Bytes file;
  private final Elf elf;
  private final int word;
  private final int sectionCount;
  private final Bytes sectionNames;
  private final AddressMap addresses = new AddressMap();
  private final Optional<DynamicSection> dynamic;

  public ElfFile(Bytes file) {
    this.file = file;
    this.elf = new Elf(file);
    this.word = elf.wordSize();
    this.sectionCount = elf.sectionCount();
    this.sectionNames = sectionCount > 0 ? elf.sectionNames() : file;
    Elf.Segment dynamicSegment = null;
    for (int i = 0; i < elf.segmentCount(); i++) {
      Elf.Segment segment = elf.segment(i);
      if (segment.size() != 0 && segment.type() == PT_LOAD) {
        addSegment(segment);
      } else if (segment.size() != 0 && segment.type() == PT_DYNAMIC) {
        dynamicSegment = segment;
      }
    }
    this.dynamic =
        Optional.ofNullable(dynamicSegment)
            .filter(segment -> !isDebugFile())
            .map(it -> elf.fields().slice(it.offset(), it.size(), "the dynamic section"))
            .map(rows -> new DynamicSection(rows, elf, addresses));
  }

  private void addSegment(Elf.Segment segment) {
    if (sectionCount == 0 || file.has(segment.offset(), segment.size())) {
      file.slice(segment.offset(), segment.size(), "a segment");
      addresses.add(segment.address(), segment.offset(), segment.size());
    }
  }

  /** A separate debug file keeps the program headers of the file that it was split from. */
  private boolean isDebugFile() {
    for (int i = 0; i < sectionCount; i++) {
      Elf.SectionHeader header = elf.section(i);
      if (header.type() == Elf.SHT_NOBITS && Elf.name(sectionNames, header).equals(".dynamic")) {
        return true;
      }
    }
    return false;
  }

  @Override
  public Optional<HostOs> os() {
    return elf.osAbi() == OSABI_NONE || elf.osAbi() == OSABI_GNU
        ? Optional.of(HostOs.LINUX)
        : Optional.empty();
  }

  @Override
  public Optional<HostCpu> cpu() {
    return Optional.ofNullable(
        switch (elf.machine()) {
          case 3 -> HostCpu.X86;
          case 20 -> HostCpu.PPC;
          case 21 -> elf.isBigEndian() ? HostCpu.PPC64 : HostCpu.PPC64LE;
          case 40 -> HostCpu.ARM;
          case 62 -> HostCpu.X86_64;
          case 183 -> HostCpu.AARCH64;
          case 243 -> word == 8 ? HostCpu.RISCV64 : null;
          default -> null;
        });
  }

  @Override
  public boolean isObject() {
    return elf.type() == Elf.ET_REL;
  }

  @Override
  public int sectionCount() {
    return Math.max(1, sectionCount);
  }

  @Override
  public Section section(int index) {
    if (sectionCount == 0) {
      return Section.undivided(file);
    }
    Elf.SectionHeader header = elf.section(index);
    String name = Elf.name(sectionNames, header);
    Section.Kind kind = Section.Kind.DATA;
    if (header.type() != Elf.SHT_PROGBITS
        || (header.flags() & SHF_ALLOC) == 0
        || name.startsWith(".eh_frame")
        || name.startsWith(".gcc_except_table")) {
      kind = Section.Kind.OTHER;
    } else if ((header.flags() & SHF_EXECINSTR) != 0) {
      kind = Section.Kind.CODE;
    }
    return new Section(name, kind, elf.content(header, "section " + name), header.alignment());
  }

  @Override
  public Optional<String> libraryName() {
    return dynamic.flatMap(DynamicSection::soname);
  }

  @Override
  public Optional<Linkage> linkage() {
    return dynamic.map(it -> it.linkage().interpreter(interpreter()).build());
  }

  private Optional<String> interpreter() {
    return IntStream.range(0, elf.segmentCount())
        .mapToObj(elf::segment)
        .filter(it -> it.type() == PT_INTERP && it.size() != 0)
        .findFirst()
        .map(it -> file.string(it.offset(), LONGEST_PATH));
  }

  @Override
  public int pointerSize() {
    return word;
  }

  @Override
  public long u32(long offset) {
    return elf.fields().u32(offset);
  }

  @Override
  public Map<Long, Long> follow(Set<Long> pointerOffsets) {
    Map<Long, Long> targets = new HashMap<>();
    Map<Long, Long> blankByAddress = new HashMap<>();
    for (long offset : pointerOffsets) {
      long pointer = elf.fields().number(offset, word);
      if (pointer != 0) {
        addresses.offsetOf(pointer).ifPresent(target -> targets.put(offset, target));
      } else {
        addresses.addressOf(offset).ifPresent(address -> blankByAddress.put(address, offset));
      }
    }
    if (!blankByAddress.isEmpty()) {
      dynamic
          .flatMap(DynamicSection::relocations)
          .ifPresent(rows -> followRelocations(rows, blankByAddress, targets));
    }
    return targets;
  }

  /** lld leaves a pointer blank, and gives its value only as a relocation's addend. */
  private void followRelocations(
      Bytes rows, Map<Long, Long> blankByAddress, Map<Long, Long> targets) {
    for (long row = 0; rows.has(row, 3L * word); row += 3L * word) {
      Long offset = blankByAddress.get(rows.number(row, word));
      if (offset != null && !namesSymbol(rows.number(row + word, word))) {
        addresses
            .offsetOf(rows.number(row + 2L * word, word))
            .ifPresent(target -> targets.put(offset, target));
      }
    }
  }

  private boolean namesSymbol(long relocationInfo) {
    return relocationInfo >>> (word == 8 ? 32 : 8) != 0;
  }
}
