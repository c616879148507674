package dev.kernelfit.parsers.binary;

import dev.kernelfit.parsers.binary.host.CoffFile;
import dev.kernelfit.parsers.binary.host.Elf;
import dev.kernelfit.parsers.binary.host.MachOFile;
import dev.kernelfit.parsers.binary.host.PeFile;
import dev.kernelfit.parsers.binary.host.StaticArchive;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.payload.BareImages;
import dev.kernelfit.parsers.binary.payload.CompressedBundle;
import dev.kernelfit.parsers.binary.payload.Fatbin;
import dev.kernelfit.parsers.binary.payload.Kpack;
import dev.kernelfit.parsers.binary.payload.OffloadBinary;
import dev.kernelfit.parsers.binary.payload.OffloadBundle;
import dev.kernelfit.parsers.binary.payload.TensorRtEngine;

/** What a file is, going by its content. */
public enum Format {
  ELF,
  PE,
  COFF,
  MACH_O,
  STATIC_ARCHIVE,
  THIN_ARCHIVE,
  /** An object for link-time optimisation, which only its own linker can read. */
  INTERMEDIATE,
  FATBIN,
  OFFLOAD_BUNDLE,
  OFFLOAD_BINARY,
  BARE_IMAGE,
  KPACK,
  TILE_IR,
  TENSORRT_ENGINE,
  FOREIGN;

  /** Enough of a file to tell its format, but for PTX behind a longer comment. */
  public static final int HEAD_BYTES = 8192;

  /** Returns true if a file of this name may show its format only after {@link #HEAD_BYTES}. */
  public static boolean mayStartLate(String name) {
    return name.regionMatches(true, name.length() - 4, ".ptx", 0, 4);
  }

  /** Returns how much of a file tells its format. A model may have much before its engine. */
  public static int headBytes(String name) {
    return name.endsWith(".onnx") || name.endsWith(".engine")
        ? TensorRtEngine.LATEST_START
        : HEAD_BYTES;
  }

  /** Returns true for what a system can start, and so may have a payload appended. */
  public boolean isProgram() {
    return this == ELF || this == PE || this == MACH_O;
  }

  public static Format of(Bytes head) {
    long magic = head.has(0, 4) ? head.u32(0) : 0;
    if (magic == Elf.MAGIC_NUMBER) {
      int machine = Elf.machineOf(head);
      return machine == Elf.EM_CUDA || machine == Elf.EM_AMDGPU ? BARE_IMAGE : ELF;
    } else if (magic == Fatbin.MAGIC) {
      return FATBIN;
    } else if (magic == OffloadBinary.MAGIC) {
      return OFFLOAD_BINARY;
    } else if (head.matches(0, OffloadBundle.MAGIC) || isCompressedBundle(head)) {
      return OFFLOAD_BUNDLE;
    } else if (head.matches(0, StaticArchive.MAGIC)) {
      return head.matches(StaticArchive.MAGIC.length(), "debian-binary") ? FOREIGN : STATIC_ARCHIVE;
    } else if (head.matches(0, StaticArchive.THIN_MAGIC)) {
      return THIN_ARCHIVE;
    } else if (PeFile.isImage(head)) {
      return PE;
    } else if (CoffFile.isObject(head)) {
      return COFF;
    } else if (MachOFile.matches(head)) {
      return MACH_O;
    } else if (head.matches(0, "BC\300\336") || CoffFile.isIntermediate(head)) {
      return INTERMEDIATE;
    } else if (head.matches(0, Kpack.MAGIC) && head.matches(5, "\0\0\0")) {
      return KPACK;
    } else if (head.matches(0, "\177TileIR\0")) {
      return TILE_IR;
    } else if (TensorRtEngine.startIn(head) >= 0) {
      return TENSORRT_ENGINE;
    }
    return BareImages.isPtx(head) ? BARE_IMAGE : FOREIGN;
  }

  private static boolean isCompressedBundle(Bytes head) {
    // The high byte of its version keeps text that starts with these letters out.
    return head.matches(0, CompressedBundle.MAGIC) && head.matches(5, "\0");
  }
}
