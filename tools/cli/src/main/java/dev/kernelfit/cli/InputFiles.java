package dev.kernelfit.cli;

import com.google.common.collect.Streams;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Knows the files that a run reads, so that no report replaces one. */
final class InputFiles {
  // What builds, images and packages keep in their folders under the endings of reports.
  private static final Pattern READ_IN_FOLDERS =
      Pattern.compile(
          "(?:.*/)?(?:CMake(?:Lists|Cache)\\.txt|(?:compile_commands|index|manifest|package|\\w*[Pp]resets)\\.json|(?:conda-meta|\\.cmake|[^/]*\\.dist-info)/.*)");

  private final List<Path> files = new ArrayList<>();
  private final List<Path> folders = new ArrayList<>();

  void add(Arguments arguments) {
    arguments.files().forEach(this::add);
    Stream.of("--device", "--build", "--library-path", "--flags")
        .flatMap(it -> arguments.values(it).stream())
        .forEach(this::add);
    for (String build : arguments.values("--build")) {
      folders.add(new File(build).getAbsoluteFile().toPath().resolveSibling(""));
    }
  }

  void add(Fleet fleet) {
    files.addAll(fleet.files());
  }

  void add(Inventory inventory) {
    Streams.concat(
            inventory.binaries().stream().map(GpuBinary::location),
            inventory.unread().stream()
                .filter(it -> it.kind() == Unread.Kind.NOT_EXAMINED)
                .map(it -> Location.parse(it.name())),
            inventory.regions().stream().map(it -> Location.parse(it.name())))
        .forEach(location -> add(location.parts().get(0)));
  }

  private void add(String name) {
    File file = new File(name.equals(Inputs.STANDARD_INPUT) ? "/dev/stdin" : name);
    if (file.exists()) {
      (file.isDirectory() ? folders : files).add(file.toPath());
    }
  }

  /** Refuses a file that is an input, under any of its names. */
  void protect(Path report) throws IOException {
    if (!Files.isRegularFile(report)) {
      return;
    }
    Path real = report.toRealPath();
    boolean isInput = false;
    for (Path file : files) {
      isInput |= Files.exists(file) && Files.isSameFile(file, real);
    }
    if (READ_IN_FOLDERS.matcher(real.toString().replace('\\', '/')).matches()) {
      for (Path folder : folders) {
        isInput |= Files.exists(folder) && real.startsWith(folder.toRealPath());
      }
    }
    if (isInput) {
      throw new InvalidInputException(
          report + ": is an input, and --report would replace it; give the report another name");
    }
  }
}
