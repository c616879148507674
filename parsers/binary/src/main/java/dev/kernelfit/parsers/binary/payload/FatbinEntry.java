package dev.kernelfit.parsers.binary.payload;

import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GencodeTarget.Kind;
import dev.kernelfit.core.GencodeTarget.Scope;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Image.Compression;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.binary.host.Elf;
import dev.kernelfit.parsers.binary.io.Bytes;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One image of a fatbin. NVIDIA does not document its header. In files of CUDA 9.2 to 13.2 it has,
 * in little-endian order: at 0x00 the kind, 0x02 a version, 0x04 the header's size, 0x08 the padded
 * payload's size, 0x10 the compressed size or 0, 0x18 the minor and major of the PTX ISA or the ELF
 * ABI, 0x1C the architecture, 0x28 the flags, and 0x38 the uncompressed size or 0.
 */
final class FatbinEntry implements StoredImage {
  private static final int VERSION = 0x0101;
  private static final int SHORTEST_HEADER = 0x30;
  private static final int OPEN_SIZE_FIELD = 0x38;

  private static final long FLAG_64_BIT = 0x1;
  private static final long FLAG_LZ4 = 0x2000;
  private static final long FLAG_ZSTD = 0x8000;
  private static final long FLAG_OBFUSCATED = 0x10000;
  private static final long FLAG_ARCHITECTURE = 0x100000;
  private static final long FLAG_FAMILY = 0x200000;

  private final Collector collector;
  private final Bytes header;
  private final Bytes payload;
  private final long size;
  private final long flags;
  private final long sm;
  private final long openSize;
  private final boolean isCompressed;
  private final @Nullable GencodeTarget target;
  private Optional<Toolkit> toolkit = Optional.empty();

  /** Reads the entry that starts at a position, and checks it against the start of its payload. */
  FatbinEntry(Bytes entries, long at, Collector collector) {
    this.collector = collector;
    this.header = entries.slice(at, entries.u32(at + 4), "a fatbin entry's header");
    if (header.size() < SHORTEST_HEADER || header.u16(2) != VERSION) {
      throw header.damaged(0, "this is no fatbin entry");
    }
    Bytes padded = entries.slice(at + header.size(), header.u64(8), "a fatbin entry");
    this.size = header.size() + padded.size();
    this.flags = header.u64(0x28);
    this.sm = header.u32(0x1c);
    Kind kind = kindOf(header.u16(0));
    this.target = kind == null ? null : collector.versions.target(kind, sm, scope(), header);
    long compressedSize = kind == null ? 0 : header.u32(0x10);
    this.isCompressed = compressedSize != 0;
    this.payload = isCompressed ? padded.slice(0, compressedSize, "compressed data") : padded;
    this.openSize =
        isCompressed && header.has(OPEN_SIZE_FIELD, 8)
            ? header.u64(OPEN_SIZE_FIELD)
            : padded.size();
    if (kind == null) {
      collector.raiseDoubt(
          "The fatbin entry at offset "
              + header.fileOffset(0)
              + " is of kind "
              + header.u16(0)
              + ", which kernelfit does not know.");
    } else if (isReadable()) {
      checkPayloadStart();
    }
  }

  static boolean startsAt(Bytes bytes, long at) {
    return bytes.has(at, 4) && bytes.u16(at + 2) == VERSION;
  }

  private static @Nullable Kind kindOf(int number) {
    return switch (number) {
      case 1 -> Kind.PTX;
      case 2 -> Kind.CUBIN;
      case 8 -> Kind.LTO;
      default -> null;
    };
  }

  private Scope scope() {
    if ((flags & FLAG_ARCHITECTURE) != 0) {
      return Scope.ARCHITECTURE;
    }
    return (flags & FLAG_FAMILY) != 0 ? Scope.FAMILY : Scope.PORTABLE;
  }

  private Compression compression() {
    if ((flags & FLAG_ZSTD) != 0) {
      return Compression.ZSTD;
    }
    return (flags & FLAG_LZ4) != 0 ? Compression.LZ4 : Compression.NONE;
  }

  private boolean isReadable() {
    return target != null
        && !isIntermediate()
        && (flags & FLAG_OBFUSCATED) == 0
        && (!isCompressed || compression() != Compression.NONE);
  }

  /** The first bytes come with the header's page, so checking them costs no further read. */
  private void checkPayloadStart() {
    if (payload.size() == 0 || openSize <= 0) {
      throw header.damaged(0, "a fatbin entry is empty");
    }
    if (!isCompressed && isCubin()) {
      toolkit = checked(payload).toolkitInHeader();
    } else if (!startsAsDeclared()) {
      throw payload.damaged(0, "an image does not start as its fatbin entry says");
    }
  }

  private boolean startsAsDeclared() {
    if (!isCompressed) {
      int first = payload.u8(0);
      return first == '/' || first == '.' || first == '#' || Character.isWhitespace(first);
    }
    if (compression() == Compression.ZSTD) {
      return payload.u32(0) == ZstdFrame.MAGIC;
    }
    // LZ4 starts with literals, after a length of one or more bytes.
    int literals = payload.u8(0) >> 4;
    return literals > 0 && (!isCubin() || payload.latin1(16).contains(Elf.MAGIC));
  }

  private Cubin checked(Bytes code) {
    Cubin cubin = new Cubin(code, collector);
    if (cubin.sm().orElse(sm) != sm) {
      throw header.damaged(0, "a fatbin entry and its cubin name different architectures");
    }
    return cubin;
  }

  long size() {
    return size;
  }

  boolean isCubin() {
    return target != null && target.kind() == Kind.CUBIN;
  }

  boolean isPtx() {
    return target != null && target.kind() == Kind.PTX;
  }

  /** Returns the ELF ABI of a cubin. */
  int abi() {
    return header.u16(0x18);
  }

  Optional<Toolkit> toolkit() {
    return toolkit;
  }

  /** Gives a cubin that was not opened a sibling's toolkit, or else what its header implies. */
  void assumeToolkit(Optional<Toolkit> sibling) {
    if (toolkit.isEmpty()) {
      // Before CUDA 13, only sm_100 and up had the new ABI.
      boolean needsCuda13 = abi() >= Cubin.NEW_ABI && sm < 100;
      toolkit = sibling.isEmpty() && needsCuda13 ? collector.versions.toolkit(13, 0) : sibling;
    }
  }

  /** Returns true for an input to device linking. It may have to open the image. */
  boolean isRelocatable() {
    return isIntermediate()
        || (isPtx() && header.latin1(4096).contains("--compile-only"))
        || (isCubin() && open().orElse(null) instanceof Cubin cubin && cubin.isRelocatable());
  }

  @Override
  public Optional<Image> describe() {
    if (target == null) {
      return Optional.empty();
    }
    Image.Builder image =
        Image.builder(target)
            .toolkit(toolkit)
            .compression(compression())
            .is32Bit((flags & FLAG_64_BIT) == 0)
            .storedBytes(size);
    if (isPtx()) {
      image.ptxVersion(collector.versions.ptxVersion(header.u16(0x1a), header.u16(0x18), header));
    }
    return Optional.of(image.build());
  }

  @Override
  public long openSize() {
    return openSize;
  }

  @Override
  public boolean isIntermediate() {
    return target != null && target.kind() == Kind.LTO;
  }

  @Override
  public Optional<DeviceCode> open() {
    if (!isReadable()) {
      return Optional.empty();
    }
    Optional<Bytes> code =
        isCompressed
            ? collector.decompressor.decompress(compression(), payload, openSize)
            : Optional.of(payload);
    if (code.isEmpty()) {
      return Optional.empty();
    }
    if (isCubin()) {
      Cubin cubin = checked(code.get());
      toolkit = cubin.toolkit();
      return Optional.of(cubin);
    }
    if (!Ptx.matches(code.get())) {
      throw payload.damaged(0, "an image that should be PTX is not");
    }
    Ptx ptx = new Ptx(code.get());
    if (ptx.sm() > sm) {
      throw header.damaged(0, "a fatbin entry names a lower architecture than its PTX needs");
    }
    return Optional.of(ptx);
  }
}
