package dev.kernelfit.gate;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import java.util.List;
import java.util.stream.Stream;

/** Describes a program or library for x86_64, as a scan would find it. */
final class LinkedFile {
  private final GpuBinary.Builder file;
  private final Linkage.Builder linkage = Linkage.builder();

  private LinkedFile(String path) {
    String name = Location.parse(path).fileName();
    boolean isDll = name.endsWith(".dll");
    file = GpuBinary.builder(path).os(isDll ? HostOs.WINDOWS : HostOs.LINUX).cpu(HostCpu.X86_64);
    if (isDll || name.contains(".so")) {
      file.libraryName(name);
    }
  }

  static LinkedFile at(String path) {
    return new LinkedFile(path);
  }

  static Inventory folder(String name, LinkedFile... files) {
    return Inventory.builder(name)
        .binaries(Stream.of(files).map(LinkedFile::build).toList())
        .build();
  }

  /** Gives it kernels: for NVIDIA's GPUs, as CUDA 11.8 builds them. */
  LinkedFile with(String... targets) {
    List<Target> parsed = Stream.of(targets).map(Target::parse).toList();
    file.containers(GpuBinary.of(parsed, Toolkit.of(11, 8)).containers());
    return this;
  }

  LinkedFile runtime(String cuda) {
    file.runtime(Toolkit.parse(cuda));
    return this;
  }

  LinkedFile compilerOf(String cuda) {
    file.compilerRelease(Toolkit.parse(cuda));
    return this;
  }

  LinkedFile soname(String name) {
    file.libraryName(name);
    return this;
  }

  LinkedFile needing(String... libraries) {
    linkage.addNeeded(libraries);
    return this;
  }

  LinkedFile runpath(String... folders) {
    linkage.addRunpath(folders);
    return this;
  }

  LinkedFile requiring(String library, String version) {
    linkage.addNeeded(library).putRequiredVersions(library, List.of(version));
    return this;
  }

  LinkedFile defining(String... versions) {
    linkage.addDefinedVersions(versions);
    return this;
  }

  /** Takes "" for the library if the functions have no symbol version. */
  LinkedFile importing(String library, String... functions) {
    linkage.putImports(library, List.of(functions));
    return this;
  }

  LinkedFile exporting(String... functions) {
    linkage.addExports(functions);
    return this;
  }

  LinkedFile startedBy(String interpreter) {
    linkage.interpreter(interpreter);
    return this;
  }

  LinkedFile lazily() {
    linkage.isLazy(true);
    return this;
  }

  LinkedFile on(HostCpu cpu) {
    file.cpu(cpu);
    return this;
  }

  GpuBinary build() {
    return file.linkage(linkage.build()).build();
  }
}
