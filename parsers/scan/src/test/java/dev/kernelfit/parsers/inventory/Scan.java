package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.HARMLESS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Unread;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One scan and all that it reported. The input is always called "input". */
final class Scan {
  final Inventory inventory;
  final List<GpuBinary> binaries;
  final List<Unread> unread;
  final List<String> errors;
  final List<Long> progress;

  private Scan(Inventory inventory, List<Long> progress) {
    this.inventory = inventory;
    this.binaries = inventory.binaries();
    this.unread = inventory.unread();
    this.errors =
        unread.stream().filter(it -> it.kind() != HARMLESS).map(Unread::toString).toList();
    this.progress = progress;
  }

  static Scan of(Path path) throws IOException {
    List<Long> progress = new ArrayList<>();
    return new Scan(scanner(progress).scan(Source.of(path)).inventory(), progress);
  }

  static Scan of(byte[] content) {
    List<Long> progress = new ArrayList<>();
    try {
      return new Scan(
          scanner(progress).scan(Source.of(new ByteArrayInputStream(content))).inventory(),
          progress);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Scanner scanner(List<Long> progress) {
    return new Scanner("input", false, (name, done, total) -> progress.add(done), null);
  }

  GpuBinary only() {
    assertThat(errors).isEmpty();
    assertThat(binaries).hasSize(1);
    return binaries.get(0);
  }

  List<String> names() {
    return binaries.stream().map(GpuBinary::name).toList();
  }

  List<Unread.Kind> kinds() {
    return unread.stream().map(Unread::kind).toList();
  }
}
