package dev.kernelfit;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.parsers.files.IoErrors;
import dev.kernelfit.parsers.inventory.Scanner;
import dev.kernelfit.parsers.inventory.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Reads the GPU code in files, with no CUDA or ROCm installed.
 *
 * <pre>{@code
 * GpuBinary library = Binaries.read(Path.of("libmodel.so"));
 * BinaryScan jar = Binaries.scan(Path.of("onnxruntime_gpu.jar"));
 * }</pre>
 *
 * <p>It reads ELF, PE and COFF files, static archives, fatbins, cubins, PTX, AMD code objects and
 * clang's offload bundles, also inside folders, archives, packages and container images. It does
 * not look at the libraries that a file links to, nor at code that a program compiles while it
 * runs.
 *
 * <p>Files are read by position and closed. A large member of an archive is unpacked into {@code
 * java.io.tmpdir} and deleted again. An interrupt ends a call with an {@link
 * java.io.InterruptedIOException}, and stays set.
 */
public final class Binaries {
  private static final int NAMES_IN_A_MESSAGE = 3;
  private static final String CHECK_ALL =
      "; read it with Inventories.scan, and judge it with Compat.check(Inventory, Device)";

  private Binaries() {}

  /**
   * Reads one binary. Of an archive or a folder, it returns the only member that has GPU code.
   *
   * @param file the file, archive or folder
   * @return the binary, which has no containers if there is no GPU code, and a {@linkplain
   *     GpuBinary#doubt doubt} if an archive only links to GPU libraries
   * @throws InvalidInputException if the file is empty, damaged, of another kind or a container
   *     image, or has a member that is damaged or cannot be opened, or several with GPU code
   * @throws IOException if it is missing or cannot be read
   */
  public static GpuBinary read(Path file) throws IOException {
    Inventory inventory = inventory(file, ScanOptions.defaults());
    if (!inventory.containerImages().isEmpty()) {
      throw new InvalidInputException(
          file
              + ": is or holds a container image, whose own libraries and settings decide what loads"
              + CHECK_ALL);
    }
    BinaryScan scan = new BinaryScan(inventory);
    if (!scan.errors().isEmpty()) {
      throw new InvalidInputException(scan.errors().get(0).toString());
    }
    List<GpuBinary> candidates =
        scan.binaries().stream().filter(GpuBinary::mayHaveGpuCode).toList();
    if (candidates.size() > 1) {
      List<String> names =
          candidates.stream().limit(NAMES_IN_A_MESSAGE).map(GpuBinary::name).toList();
      throw new InvalidInputException(
          file
              + ": has "
              + candidates.size()
              + " binaries with GPU code ("
              + String.join(", ", names)
              + (candidates.size() > names.size() ? ", ..." : "")
              + ")"
              + CHECK_ALL);
    }
    String name = file.toString();
    return candidates.stream()
        .findFirst()
        .or(() -> scan.binaries().stream().filter(it -> it.name().equals(name)).findFirst())
        .orElseGet(() -> GpuBinary.builder(Location.of(name)).doubt(bindings(scan)).build());
  }

  private static Optional<String> bindings(BinaryScan scan) {
    return scan.binaries().stream()
        .flatMap(it -> it.linkage().stream())
        .flatMap(it -> it.libraries().stream())
        .filter(it -> GpuLibrary.named(it).flatMap(GpuLibrary::vendor).isPresent())
        .findFirst()
        .map(it -> "It has no kernels of its own, but uses " + it + CHECK_ALL + ".");
  }

  /**
   * Reads every binary in a file, an archive or a folder, with the default options.
   *
   * @param path the file, archive or folder
   * @return what was found
   * @throws InvalidInputException if the file itself is empty, damaged or of another kind
   * @throws IOException if it is missing or cannot be read
   */
  public static BinaryScan scan(Path path) throws IOException {
    return scan(path, ScanOptions.defaults());
  }

  /**
   * Reads every binary in a file, an archive or a folder. A static archive is one binary. Members
   * that are no binaries are passed over, and one that is damaged or cannot be opened becomes a
   * {@link FileError}.
   *
   * @param path the file, archive or folder
   * @param options what else to read, and whom to tell
   * @return what was found
   * @throws InvalidInputException if the file itself is empty, damaged or of another kind
   * @throws IOException if it is missing or cannot be read
   */
  public static BinaryScan scan(Path path, ScanOptions options) throws IOException {
    return new BinaryScan(inventory(path, options));
  }

  /** Throws where an inventory would list its input itself as unread. */
  private static Inventory inventory(Path path, ScanOptions options) throws IOException {
    String name = options.nameOf(path);
    Optional<List<Inventory>> saved = SavedInventories.read(path, name);
    Scanner.Result result =
        saved.isPresent()
            ? new Scanner.Result(SavedInventories.joined(saved.get(), name), Optional.empty())
            : options.scanner(name).scan(Source.of(path));
    if (result.ioFailure().isPresent()) {
      throw IoErrors.naming(name, result.ioFailure().get());
    }
    Inventory inventory = result.inventory();
    Location input = Location.of(inventory.name());
    boolean isProgram = inventory.binaries().stream().anyMatch(it -> it.location().equals(input));
    for (Unread unread : inventory.unread()) {
      if (unread.location().equals(input) && !isProgram) {
        throw new InvalidInputException(unread.toString());
      }
    }
    return inventory;
  }
}
