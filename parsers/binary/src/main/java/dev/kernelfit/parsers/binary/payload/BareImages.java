package dev.kernelfit.parsers.binary.payload;

import com.google.common.collect.Comparators;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.Container.Contents;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Target;
import dev.kernelfit.parsers.binary.host.Elf;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.MagicSearch;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Images with no container around them: a file of their own, or the data of an OpenMP program. */
public final class BareImages {

  private static final int LONGEST_PTX_HEADER = 512;

  private final Collector collector;
  private @Nullable MagicSearch search;
  private final Definitions ptxDefinitions;
  private @Nullable Image ptx;
  private long ptxOffset;
  private String ptxLocation = "";

  /** Starts to search a program that GCC, or clang up to 14, built with offloading. */
  public BareImages(Collector collector) {
    this.collector = collector;
    this.ptxDefinitions = new Definitions(collector);
  }

  public static boolean isPtx(Bytes head) {
    return Ptx.matches(head);
  }

  /** Adds a file that is one cubin, PTX module or code object. */
  public static void collectFile(Bytes file, String location, Collector collector) {
    collector.countImage();
    DeviceCode code =
        DeviceCode.of(file, collector).orElseThrow(() -> file.damaged(0, "this is no GPU code"));
    Optional<Image> image = code.describe();
    Definitions definitions = new Definitions(collector);
    if (code instanceof Ptx text) {
      long rest = file.skipZeros(text.read(definitions));
      if (rest < file.size()) {
        throw file.damaged(rest, "PTX goes on after a NUL character");
      }
    } else {
      file.slice(0, new Elf(file).extent(), "an ELF image");
      code.addDefinitions(definitions);
    }
    Contents contents = definitions.any() ? Contents.KERNELS_OR_VARIABLES : Contents.NOTHING;
    collector.add(
        Container.builder()
            .images(image.stream().toList())
            .contents(image.isPresent() ? contents : Contents.UNDECODABLE)
            .kernels(definitions.kernels())
            .role(Container.Role.BARE)
            .location(location)
            .offset(file.fileOffset(0))
            .build());
  }

  /** Adds the image that other data starts with, and returns whether there is one. */
  public static boolean collectIfAny(Bytes start, String location, Collector collector) {
    BareImages images = new BareImages(collector);
    long size = images.read(start, location);
    collector.spend(size);
    images.finish();
    return size > 0;
  }

  /** Finds the images in a section. */
  public void search(Bytes data, String location) {
    if (search == null) {
      search = new MagicSearch(EmbeddedModules.PTX_MAGIC, Elf.MAGIC_NUMBER);
    }
    search.run(data, at -> read(data.from(at), location));
  }

  private long read(Bytes start, String location) {
    int machine = Elf.machineOf(start);
    if (machine == Elf.EM_CUDA || machine == Elf.EM_AMDGPU) {
      Bytes image = start.slice(0, new Elf(start).extent(), "an ELF image");
      collectFile(image, location, collector);
      return image.size();
    }
    Bytes header = start.slice(0, Math.min(start.size(), LONGEST_PTX_HEADER), "");
    if (!Ptx.matches(header) || !header.string(0, LONGEST_PTX_HEADER).contains(".target")) {
      return 0;
    }
    collector.countImage();
    Ptx module = new Ptx(start);
    long length = module.read(ptxDefinitions);
    Image image = module.describe().orElseThrow().toBuilder().storedBytes(length).build();
    if (ptx == null) {
      ptxOffset = start.fileOffset(0);
      ptxLocation = location;
    }
    ptx = ptx == null ? image : linked(ptx, image);
    return length;
  }

  /** libgomp links all PTX modules into one, which needs whatever any of them needs. */
  private static Image linked(Image a, Image b) {
    return Image.builder(
            Target.order().compare(a.target(), b.target()) >= 0 ? a.target() : b.target())
        .ptxVersion(Comparators.max(a.ptxVersion().orElseThrow(), b.ptxVersion().orElseThrow()))
        .is32Bit(a.is32Bit() || b.is32Bit())
        .storedBytes(a.storedBytes() + b.storedBytes())
        .build();
  }

  /** Adds the PTX that was found to the binary. */
  public void finish() {
    if (ptx != null) {
      collector.add(
          Container.builder()
              .addImages(ptx)
              .contents(ptxDefinitions.any() ? Contents.KERNELS_OR_VARIABLES : Contents.NOTHING)
              .kernels(ptxDefinitions.kernels())
              .role(Container.Role.BARE)
              .location(ptxLocation)
              .offset(ptxOffset)
              .build());
    }
  }
}
