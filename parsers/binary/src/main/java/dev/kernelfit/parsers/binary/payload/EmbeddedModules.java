package dev.kernelfit.parsers.binary.payload;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.facts.KnownFiles;
import dev.kernelfit.parsers.binary.host.Elf;
import dev.kernelfit.parsers.binary.io.BadBinaryException;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.Limits;
import dev.kernelfit.parsers.binary.io.MagicSearch;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/**
 * Cubins, PTX and AMD code objects that lie bare in a file's data, for its own code to load. Only
 * what is whole and defines a kernel is a module: compilers hold headers and templates too.
 */
public final class EmbeddedModules {
  public static final long PTX_MAGIC = 0x7265762EL; // ".ver"
  private static final long[] GZIP_MAGICS = {0x00088B1FL, 0x08088B1FL}; // without and with a name
  private static final int GZIP_HEAD = 2048;
  // ONNX Runtime has 158, and bare attention kernels for a few GPUs. A program has a handful.
  private static final int CONTAINERS_OF_A_KERNEL_LIBRARY = 32;
  private static final Pattern GPU_IN_NAME =
      Pattern.compile("(?i)sm_?\\d{2,3}[af]?|gfx\\p{XDigit}{3,4}");

  private record Module(Image image, Set<String> kernels, String location, long offset) {}

  private final Collector collector;
  private final List<Module> modules = new ArrayList<>();

  public EmbeddedModules(Collector collector) {
    this.collector = collector;
  }

  /** Takes the module that starts here, and returns its size, or 0 if there is none. */
  public long offer(Bytes start, String location) {
    int machine = Elf.machineOf(start);
    boolean isElf = machine == Elf.EM_CUDA || machine == Elf.EM_AMDGPU;
    if (!isElf && !Ptx.startsModule(start)) {
      return 0;
    }
    Definitions definitions = Definitions.named(collector);
    long size;
    Optional<Image> image;
    try {
      size = isElf ? new Elf(start).extent() : new Ptx(start).readAmongData(definitions, collector);
      DeviceCode code =
          DeviceCode.of(start.slice(0, size, "a module"), collector)
              .orElseThrow(() -> start.damaged(0, "this is no GPU code"));
      if (isElf) {
        collector.spend(size);
        code.addDefinitions(definitions);
      }
      image = definitions.kernels().isEmpty() ? Optional.empty() : code.describe();
    } catch (BadBinaryException e) {
      if (!e.isDamage()) {
        throw e;
      }
      collector.countImage(); // bounds the time that look-alikes take
      return 0;
    }
    collector.countImage();
    image.ifPresent(
        it -> modules.add(new Module(it, definitions.kernels(), location, start.fileOffset(0))));
    return size;
  }

  /** Takes the modules in data that is searched for nothing else. */
  public void search(Bytes data, String location) {
    new MagicSearch(PTX_MAGIC, Elf.MAGIC_NUMBER).run(data, at -> offer(data.from(at), location));
  }

  /** Takes the modules that are compressed with gzip, as FFmpeg's are. */
  public void searchCompressed(Bytes data, String location) {
    new MagicSearch(GZIP_MAGICS)
        .run(
            data,
            at -> {
              Bytes stored = data.from(at);
              Bytes head = gunzip(stored, GZIP_HEAD);
              if (Ptx.matches(head)
                  || Elf.machineOf(head) == Elf.EM_CUDA
                  || Elf.machineOf(head) == Elf.EM_AMDGPU) {
                Bytes plain = gunzip(stored, (int) (Limits.heapShare() / 4));
                if (plain.size() == 0) {
                  throw stored.damaged(0, "a compressed module does not decode");
                }
                search(plain, location);
              }
              return 0;
            });
  }

  /** Returns nothing for bytes that only start like gzip. */
  private Bytes gunzip(Bytes stored, int most) {
    collector.countImage();
    byte[] plain;
    try (InputStream in = new GZIPInputStream(stored.stream())) {
      plain = in.readNBytes(most);
    } catch (IOException e) {
      plain = new byte[0];
    }
    collector.spend(plain.length);
    if (plain.length == most && most > GZIP_HEAD) {
      collector.raiseDoubt("It has a compressed module that needs a larger Java heap.");
    }
    return stored.decompressedTo(plain);
  }

  /** Adds the modules to the binary. Those that differ only in target are one container. */
  public void finish() {
    if (modules.stream()
        .flatMap(it -> it.kernels().stream())
        .anyMatch(KnownFiles::isKernelOfTool)) {
      return;
    }
    if (collector.containers().size() >= CONTAINERS_OF_A_KERNEL_LIBRARY
        && hasSeveralTargets(modules)
        && modules.removeIf(it -> it.image().target().isMachineCode())) {
      collector.assume(
          "Its bare machine code is taken to be for fast paths, which it uses only where they fit.");
    }
    for (List<Module> family : families()) {
      if (hasSeveralTargets(family)) {
        collector.assume(
            "It has a bare module for several targets, and is taken to load the one that fits best.");
        add(family);
      } else {
        family.forEach(module -> add(List.of(module)));
      }
    }
  }

  private static boolean hasSeveralTargets(List<Module> modules) {
    return modules.stream().map(it -> it.image().target()).distinct().count() > 1;
  }

  /** Sorts together the modules that share a kernel. A source may hide others from a target. */
  private List<List<Module>> families() {
    List<List<Module>> families = new ArrayList<>();
    Map<String, List<Module>> byKernel = new HashMap<>();
    for (Module module : modules) {
      List<String> names =
          module.kernels().stream()
              .map(
                  name ->
                      module.image().target().vendor() + GPU_IN_NAME.matcher(name).replaceAll(""))
              .toList();
      List<Module> family =
          names.stream()
              .map(byKernel::get)
              .filter(Objects::nonNull)
              .findFirst()
              .orElseGet(ArrayList::new);
      if (family.isEmpty()) {
        families.add(family);
      }
      family.add(module);
      names.forEach(name -> byKernel.putIfAbsent(name, family));
    }
    return families;
  }

  private void add(List<Module> forms) {
    collector.add(
        Container.builder()
            .images(forms.stream().map(Module::image).toList())
            .kernels(
                forms.stream()
                    .filter(unused -> collector.wantsKernels())
                    .flatMap(it -> it.kernels().stream())
                    .distinct()
                    .toList())
            .role(Container.Role.BARE)
            .location(forms.get(0).location())
            .offset(forms.get(0).offset())
            .build());
  }
}
