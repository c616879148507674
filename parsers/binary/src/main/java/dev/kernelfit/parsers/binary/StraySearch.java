package dev.kernelfit.parsers.binary;

import com.google.common.primitives.Longs;
import dev.kernelfit.core.Container;
import dev.kernelfit.parsers.binary.host.Elf;
import dev.kernelfit.parsers.binary.host.Section;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.MagicSearch;
import dev.kernelfit.parsers.binary.payload.Collector;
import dev.kernelfit.parsers.binary.payload.CompressedBundle;
import dev.kernelfit.parsers.binary.payload.EmbeddedModules;
import dev.kernelfit.parsers.binary.payload.Fatbin;
import dev.kernelfit.parsers.binary.payload.OffloadBinary;
import dev.kernelfit.parsers.binary.payload.OffloadBundle;

/** Finds containers among other data, where cuBLASLt keeps 469 of its own. */
final class StraySearch {
  private static final String LOADER = "cuModuleLoad";
  private static final long[] OF_CONTAINERS = {
    Fatbin.MAGIC,
    OffloadBundle.MAGIC_START,
    CompressedBundle.MAGIC_NUMBER,
    OffloadBinary.MAGIC,
    Wrappers.CUDA_MAGIC,
    Wrappers.HIP_MAGIC,
    StaticRuntime.SIGN_MAGIC
  };
  private static final long[] OF_MODULES = {
    Elf.MAGIC_NUMBER, EmbeddedModules.PTX_MAGIC, StaticRuntime.magic(LOADER)
  };

  private final Collector collector;
  private final EmbeddedModules modules;
  private final MagicSearch search;
  private final boolean findsModules;
  private boolean sawLoader;
  private boolean sawRuntimeSign;

  StraySearch(Collector collector, EmbeddedModules modules, boolean findsModules) {
    this.findsModules = findsModules;
    this.search =
        new MagicSearch(findsModules ? Longs.concat(OF_CONTAINERS, OF_MODULES) : OF_CONTAINERS);
    this.modules = modules;
    this.collector = collector;
  }

  /** Returns whether a search passed what may be a static CUDA runtime. */
  boolean sawRuntimeSign() {
    return sawRuntimeSign;
  }

  /** Searches a section. One that is the whole file has the wrappers in it as well. */
  void search(Section section, boolean identifyToolkits, Wrappers wrappers) {
    Bytes bytes = section.bytes();
    OffloadBinary binaries = new OffloadBinary(section.name(), false, collector);
    search.run(
        bytes,
        at -> {
          if (Fatbin.isPlausibleAt(bytes, at)) {
            Fatbin fatbin = new Fatbin(bytes.from(at), collector);
            if (identifyToolkits) {
              fatbin.identifyToolkits();
            }
            fatbin.collect(section.name(), Container.Role.ORDINARY);
            return fatbin.size();
          } else if (OffloadBundle.startsAt(bytes, at)) {
            return OffloadBundle.collect(bytes.from(at), section.name(), collector);
          } else if (OffloadBinary.isPlausibleAt(bytes, at)) {
            return binaries.read(bytes.from(at));
          } else if (StaticRuntime.hasSignAt(bytes, at)) {
            sawRuntimeSign = true;
          } else if (bytes.matches(at, LOADER)) {
            sawLoader = true;
          } else if (section.kind() == Section.Kind.UNDIVIDED && at % 4 == 0) {
            wrappers.offer(at, bytes.size() - at);
          }
          return modules.offer(bytes.from(at), section.name());
        });
    binaries.finish();
  }

  /**
   * Searches again for what is compressed, if the file calls the driver. Gzip's magic is slow to
   * find.
   */
  void searchCompressed(Section section, boolean linksToDriver) {
    if (findsModules && (sawLoader || linksToDriver)) {
      modules.searchCompressed(section.bytes(), section.name());
    }
  }
}
