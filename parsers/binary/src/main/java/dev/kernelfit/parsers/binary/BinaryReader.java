package dev.kernelfit.parsers.binary;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.Container.Role;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.core.facts.Toolkits;
import dev.kernelfit.parsers.binary.host.CoffFile;
import dev.kernelfit.parsers.binary.host.ElfFile;
import dev.kernelfit.parsers.binary.host.HostFile;
import dev.kernelfit.parsers.binary.host.MachOFile;
import dev.kernelfit.parsers.binary.host.PeFile;
import dev.kernelfit.parsers.binary.host.Section;
import dev.kernelfit.parsers.binary.host.StaticArchive;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.Expansion;
import dev.kernelfit.parsers.binary.payload.BareImages;
import dev.kernelfit.parsers.binary.payload.Collector;
import dev.kernelfit.parsers.binary.payload.EmbeddedModules;
import dev.kernelfit.parsers.binary.payload.Kpack;
import dev.kernelfit.parsers.binary.payload.TensorRtEngine;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Reads one binary: a host file, a static archive of them, or GPU code on its own. */
public final class BinaryReader {
  // What tools append to a file of containers: a NUL, or zeros up to a page.
  private static final int MOST_FILE_PADDING = 4096;

  // Objects of AIX (32 and 64 bits), WebAssembly and Go, and macOS's "._" files.
  private static final List<String> OTHER_PLATFORMS =
      List.of("\1\337", "\1\367", "\0asm", "go object ", "\0\5\26");

  private final String fileName;
  private final Collector collector;
  private final EmbeddedModules modules;
  private @Nullable StraySearch strays;
  private final GpuBinary.Builder binary;
  private Optional<Toolkit> runtime = Optional.empty();

  private BinaryReader(String name, String fileName, Collector collector) {
    this.fileName = fileName;
    this.collector = collector;
    this.modules = new EmbeddedModules(collector);

    this.binary = GpuBinary.builder(name);
  }

  /**
   * Reads a file whose format is not {@link Format#FOREIGN}.
   *
   * @param name what results call it
   * @param fileName its name without a folder, which is a static archive's library name
   * @param progress is told the offsets reached
   */
  public static GpuBinary read(
      Format format,
      Bytes file,
      String name,
      String fileName,
      boolean wantsKernels,
      Expansion expansion,
      LongConsumer progress) {
    Collector collector = new Collector(wantsKernels, expansion, progress);
    BinaryReader reader = new BinaryReader(name, fileName, collector);
    if (format == Format.STATIC_ARCHIVE) {
      StaticArchive.forEachMember(
          file, (member, bytes) -> reader.readPart(Format.of(bytes), bytes, member));
      reader.binary.libraryName(fileName);
    } else {
      reader.readPart(format, file, "");
    }
    return reader.finish();
  }

  /** Reads the bare modules in a file that is no binary, such as a script or a class file. */
  public static GpuBinary readModules(Bytes data, boolean wantsKernels, Expansion expansion) {
    BinaryReader reader =
        new BinaryReader("", "", new Collector(wantsKernels, expansion, offset -> {}));
    reader.modules.search(data, "");
    return reader.finish();
  }

  private void readPart(Format format, Bytes file, String member) {
    Section whole = new Section(member, Section.Kind.DATA, file, MOST_FILE_PADDING);
    switch (format) {
      case ELF -> readHost(new ElfFile(file), file, member);
      case PE -> readHost(new PeFile(file), file, member);
      case COFF -> readHost(new CoffFile(file), file, member);
      case MACH_O -> readHost(new MachOFile(file), file, member);
      case FATBIN -> ContainerRuns.fatbins(whole, Role.ORDINARY, fatbin -> true, collector);
      case OFFLOAD_BUNDLE -> ContainerRuns.offloadBundles(whole, collector);
      case OFFLOAD_BINARY -> ContainerRuns.offloadBinaries(whole, true, collector);
      case BARE_IMAGE -> BareImages.collectFile(file, member, collector);
      case KPACK -> Kpack.collect(file, collector);
      case TENSORRT_ENGINE -> binary.tensorRt(TensorRtEngine.collect(file, collector));
      case TILE_IR -> collector.raiseDoubt("It is Tile IR, which kernelfit does not judge.");
      case INTERMEDIATE ->
          collector.assume(
              "Objects built for link-time optimisation were not read, and are taken to have no"
                  + " GPU code.");
      case THIN_ARCHIVE ->
          collector.raiseDoubt("It is a thin archive, which only names its members; check those.");
      case STATIC_ARCHIVE -> {} // no linker looks into an archive within an archive
      case FOREIGN -> {
        if (isBrokenObject(member, file)) {
          collector.raiseDoubt("Its member " + member + " is in no object format that is known.");
        }
      }
    }
  }

  private static boolean isBrokenObject(String name, Bytes file) {
    return (name.endsWith(".o") || name.endsWith(".obj"))
        && OTHER_PLATFORMS.stream().noneMatch(magic -> file.matches(0, magic))
        && !CoffFile.isImport(file)
        && file.latin1(512)
            .chars()
            .anyMatch(c -> c == 0x7f || (c < ' ' && !Character.isWhitespace(c)));
  }

  private void readHost(HostFile host, Bytes file, String member) {
    Optional<Linkage> linkage = host.linkage();
    if (member.isEmpty()) {
      binary.linkage(linkage);
      if (KnownFiles.isCompiler(host.libraryName().orElse(fileName))) {
        binary.compilerRelease(CompilerRelease.in(file));
      }
      binary.driverLibrary(linkage.flatMap(it -> DriverLibraries.read(host, it, file, fileName)));
    }
    if (strays == null) {
      strays =
          new StraySearch(
              collector, modules, !picksItsModules(host.libraryName().orElse(fileName)));
      binary.os(host.os()).cpu(host.cpu()).libraryName(host.libraryName());
    }
    HostReader reader = new HostReader(host, linkage, file, member, collector, strays);
    runtime = Toolkits.newer(runtime, reader.read());
    if (member.isEmpty()) {
      binary.codeArchives(reader.codeArchives());
    }
  }

  /** A vendor's library knows which of its bare modules are for which GPU. */
  private static boolean picksItsModules(String library) {
    return GpuLibrary.named(library).flatMap(GpuLibrary::vendor).isPresent()
        || KnownFiles.isOfDriver(library);
  }

  private GpuBinary finish() {
    // Those of an OpenMP program have been collected as its runtime links them.
    if (collector.containers().stream().noneMatch(it -> it.role() == Role.BARE)) {
      modules.finish();
    }
    List<Container> containers = collector.containers();
    boolean hasRelocatable = false;
    for (Container container : containers) {
      hasRelocatable |= container.role() == Role.RELOCATABLE;
    }
    for (Container container : containers) {
      // nvcc's link step adds a container to every program, with or without -rdc.
      boolean isStub =
          container.role() == Role.LINKED
              && container.contents() != Container.Contents.KERNELS_OR_VARIABLES
              && !hasRelocatable;
      binary.addContainers(isStub ? container.toBuilder().role(Role.ORDINARY).build() : container);
    }
    return binary
        .runtime(runtime)
        .assumptions(collector.assumptions())
        .doubt(collector.doubt())
        .build();
  }
}
