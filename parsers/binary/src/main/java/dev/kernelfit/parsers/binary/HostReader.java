package dev.kernelfit.parsers.binary;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.Container.Role;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.facts.Toolkits;
import dev.kernelfit.parsers.binary.host.HostFile;
import dev.kernelfit.parsers.binary.host.Section;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.Interrupts;
import dev.kernelfit.parsers.binary.payload.BareImages;
import dev.kernelfit.parsers.binary.payload.Collector;
import dev.kernelfit.parsers.binary.payload.Fatbin;
import dev.kernelfit.parsers.binary.payload.Kpack;
import dev.kernelfit.parsers.binary.payload.OffloadBundle;
import dev.kernelfit.parsers.binary.payload.OffloadImages;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds the GPU code in one host file: by section name, then by searching its other data. */
final class HostReader {
  // No container fits in less, and an object can have a section for each variable.
  private static final int SMALLEST_CONTAINER = 64;

  private final HostFile host;
  private final Bytes file;
  private final String member;
  private final Collector collector;
  private final StraySearch strays;
  private final Wrappers wrappers;
  private final int firstContainer;
  private final List<String> libraries;
  private final Optional<Toolkit> linkedRuntime;
  private final BitSet dataSections = new BitSet();
  private final BitSet codeSections = new BitSet();
  private final BitSet hipSections = new BitSet();
  private Optional<Bytes> kpackMarker = Optional.empty();
  private boolean isUndivided;
  private boolean isGccOffload;
  private boolean isClangOpenMp;
  private boolean knowsToolkit;

  /** Takes the name of the archive member that this file is, or "". */
  HostReader(
      HostFile host,
      Optional<Linkage> linkage,
      Bytes file,
      String member,
      Collector collector,
      StraySearch strays) {
    this.host = host;
    this.file = file;
    this.member = member;
    this.collector = collector;
    this.strays = strays;
    this.wrappers = new Wrappers(host);
    this.firstContainer = collector.containers().size();
    this.libraries = linkage.map(Linkage::libraries).orElse(List.of());
    this.linkedRuntime = CudaRuntimes.linkedTo(libraries);
    this.knowsToolkit = linkedRuntime.isPresent();
  }

  /** Adds the file's containers, and returns the CUDA runtime that it needs. */
  Optional<Toolkit> read() {
    readNamedSections();
    int inNamedSections = found().size();
    search(dataSections);
    if (found().isEmpty()) {
      search(codeSections); // where .incbin puts a file unless told otherwise
    }
    boolean linksToDriver =
        libraries.stream()
            .anyMatch(name -> name.startsWith("libcuda.so") || name.equalsIgnoreCase("nvcuda.dll"));
    dataSections.stream().forEach(i -> strays.searchCompressed(section(i), linksToDriver));
    if (isGccOffload || (found().isEmpty() && mayHaveBareImages())) {
      searchBareImages();
    }
    checkWrappers();
    List<Container> registered = found().subList(0, isUndivided ? found().size() : inNamedSections);
    Optional<Toolkit> runtime =
        linkedRuntime.isEmpty() && wrappers.hasCuda()
            ? Toolkits.thatBuilt(registered)
            : linkedRuntime;
    found().sort(Comparator.comparingLong(Container::offset));
    markDeviceLinking();
    return runtime.or(this::staticRuntime);
  }

  /** A vendor's library is left out: its name tells its CUDA, and only its users count. */
  private Optional<Toolkit> staticRuntime() {
    boolean mayHaveOne =
        strays.sawRuntimeSign()
            && found().isEmpty()
            && !host.isObject()
            && host.libraryName().flatMap(GpuLibrary::named).flatMap(GpuLibrary::vendor).isEmpty();
    return mayHaveOne
        ? StaticRuntime.in(dataSections.stream().mapToObj(i -> host.section(i).bytes()).toList())
        : Optional.empty();
  }

  Map<String, String> codeArchives() {
    return kpackMarker.map(Kpack::archivesOf).orElse(Map.of());
  }

  private List<Container> found() {
    List<Container> all = collector.containers();
    return all.subList(firstContainer, all.size());
  }

  private Section section(int index) {
    Section section = host.section(index);
    return member.isEmpty() ? section : section.named(member + ": " + section.name());
  }

  private long offsetInHost(Bytes part) {
    return part.fileOffset(0) - file.fileOffset(0);
  }

  private void readNamedSections() {
    OffloadImages unbundled =
        new OffloadImages((member.isEmpty() ? "" : member + ": ") + OffloadBundle.MAGIC, collector);
    long total = 0;
    for (int i = 0; i < host.sectionCount(); i++) {
      Interrupts.check();
      Section section = host.section(i);
      total += section.bytes().size();
      if (total > 2 * file.size()) {
        throw section.bytes().damaged(0, "sections overlap");
      }
      if (section.name().startsWith(OffloadBundle.MAGIC)) {
        String id = section.name().substring(OffloadBundle.MAGIC.length());
        unbundled.add(id, section.bytes(), true);
      } else if (!readByName(section.name(), i) && section.bytes().size() >= SMALLEST_CONTAINER) {
        isUndivided |= section.kind() == Section.Kind.UNDIVIDED;
        codeSections.set(i, section.kind() == Section.Kind.CODE);
        dataSections.set(i, section.kind() == Section.Kind.DATA || isUndivided);
      }
    }
    unbundled.finish();
    if (kpackMarker.isPresent()) { // its .hip_fatbin has been wiped
      collector.raiseDoubt(Kpack.ELSEWHERE);
    } else {
      for (int i = hipSections.nextSetBit(0); i >= 0; i = hipSections.nextSetBit(i + 1)) {
        ContainerRuns.offloadBundles(section(i), collector);
      }
    }
  }

  /** Returns false for a name that means nothing here. A PE image keeps eight characters. */
  private boolean readByName(String name, int index) {
    switch (name) {
      case ".nv_fatbin", ".nv_fatb" ->
          ContainerRuns.fatbins(section(index), Role.ORDINARY, this::mustIdentify, collector);
      case "__nv_relfatbin", "__nv_rel" ->
          ContainerRuns.fatbins(section(index), Role.RELOCATABLE, this::mustIdentify, collector);
      case ".hip_fatbin", ".hip_fat" -> hipSections.set(index);
      case ".llvm.offloading", ".llvm.offloading.relocatable", ".llvm.of" ->
          ContainerRuns.offloadBinaries(section(index), host.isObject(), collector);
      case ".nvFatBinSegment", ".nvFatBi", ".hipFatBinSegment", ".hipFatB" -> {
        Bytes records = section(index).bytes();
        for (long at = 0; at < records.size(); at += 4) {
          wrappers.offer(offsetInHost(records) + at, records.size() - at);
        }
      }
      case ".gnu.offload_funcs", ".gnu.offload_vars" -> isGccOffload = true;
      case "omp_offloading_entries" -> isClangOpenMp = true;
      case ".rocm_kpack_ref", ".kpackrf" -> kpackMarker = Optional.of(section(index).bytes());
      default -> {
        if (name.startsWith(".gnu.offload_lto_")) {
          collector.raiseDoubt(
              "GCC makes the GPU code of this object when it links it; check the linked program.");
        }
        return false;
      }
    }
    return true;
  }

  /** One container is enough to name the runtime, and PTX gives it without being opened. */
  private boolean mustIdentify(Fatbin fatbin) {
    boolean must = !knowsToolkit && !fatbin.hasPtx();
    knowsToolkit |= !fatbin.isEmpty();
    return must;
  }

  private void search(BitSet sections) {
    // Without a runtime to vouch for them, the cubins' own toolkits set the oldest driver.
    boolean identify = linkedRuntime.isEmpty() && !wrappers.hasCuda();
    for (int i = sections.nextSetBit(0); i >= 0; i = sections.nextSetBit(i + 1)) {
      strays.search(section(i), identify, wrappers);
    }
  }

  private boolean mayHaveBareImages() {
    return isClangOpenMp
        || (isUndivided
            && libraries.stream()
                .anyMatch(name -> name.startsWith("libgomp") || name.startsWith("libomptarget")));
  }

  private void searchBareImages() {
    BareImages images = new BareImages(collector);
    for (int i = dataSections.nextSetBit(0); i >= 0; i = dataSections.nextSetBit(i + 1)) {
      images.search(section(i).bytes(), section(i).name());
    }
    images.finish();
  }

  /** A container that a search or a run of padding passed over is still pointed at. */
  private void checkWrappers() {
    Set<Long> starts = new HashSet<>();
    for (Container container : found()) {
      starts.add(container.offset() - file.fileOffset(0));
    }
    for (long target : wrappers.targets()) {
      if (starts.contains(target) || OffloadBundle.startsAt(file, target)) {
        continue;
      }
      if (Fatbin.startsAt(file, target)) {
        new Fatbin(file.from(target), collector).collect(member, Role.ORDINARY);
      } else if (!BareImages.collectIfAny(file.from(target), member, collector)) {
        throw file.damaged(target, "the host code registers a container here, but there is none");
      }
    }
  }

  private void markDeviceLinking() {
    if (!wrappers.hasLinkStep()) {
      return;
    }
    List<Container> containers = found();
    Set<Long> linked = wrappers.linkStepTargets();
    for (int i = 0; i < containers.size(); i++) {
      Container container = containers.get(i);
      long offset = container.offset() - file.fileOffset(0);
      // Pointers in an object are not yet filled in, but nvcc -dlink writes just one container.
      if (linked.contains(offset) || (host.isObject() && containers.size() == 1)) {
        containers.set(i, container.toBuilder().role(Role.LINKED).build());
      } else if (isUndivided
          && Fatbin.startsAt(file, offset)
          && new Fatbin(file.from(offset), collector).isRelocatable()) {
        containers.set(i, container.toBuilder().role(Role.RELOCATABLE).build());
      }
    }
  }
}
