package dev.kernelfit.rules.loader;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Location;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/**
 * An image's files, both on disk and as an inventory. Each file also needs a library named after
 * its number, which is never found, so a list of what is missing tells which files were loaded.
 */
final class RandomTree {
  /** The template has this as its RPATH, and at least this many entries to write over. */
  static final String ROOM = "#".repeat(600);

  static final int ENTRIES = 7;
  static final String PROGRAM = "/app/bin/app";
  static final String WORKING_FOLDER = "/opt";

  private static final Location ROOT = Location.parse("image");
  private static final List<String> FOLDERS =
      List.of(
          "/app/bin",
          "/app/lib",
          "/app/lib/sub",
          "/opt",
          "/opt/lib",
          "/opt/v1/lib",
          "/usr/lib",
          "/usr/lib/x86_64-linux-gnu");
  private static final Map<String, String> FOLDER_LINKS =
      Map.of("lib", "usr/lib", "cuda", "/opt/v1", "opt/now", "../cuda/lib", "loop", "/loop/x");
  private static final List<String> ABSOLUTE =
      List.of("/app/lib", "/app/lib/sub", "/opt/lib/", "/cuda/lib", "/opt/now", "/loop", "/gone");
  private static final List<String> RELATIVE =
      List.of("$ORIGIN", "${ORIGIN}/../lib", "$ORIGIN/sub", "/cuda/../lib", "lib", "", "/usr/$LIB");
  private static final List<String> NAMES =
      Stream.of("a", "b", "c", "d", "e", "f").map(it -> "lib" + it + ".so.1").toList();

  private final Path root;
  private final byte[] template;
  private final Random random;
  private final List<GpuBinary> binaries = new ArrayList<>();
  private final List<String> configured;
  final String libraryPath;

  RandomTree(Path root, byte[] template, long seed) throws IOException {
    this.root = root;
    this.template = template;
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    for (String folder : FOLDERS) {
      Files.createDirectories(onDisk(folder));
    }
    for (Map.Entry<String, String> link : FOLDER_LINKS.entrySet()) {
      Files.createSymbolicLink(root.resolve(link.getKey()), Path.of(link.getValue()));
    }
    write(PROGRAM, Optional.empty(), HostCpu.X86_64, 3);
    write("/usr/lib/x86_64-linux-gnu/libc.so.6", Optional.empty(), HostCpu.X86_64, 0);
    for (int i = 8 + random.nextInt(20); i > 0; i--) {
      addLibrary(oneOf(FOLDERS), oneOf(NAMES));
    }
    this.libraryPath = String.join(oneOf(List.of(":", ";")), searchPath(random.nextInt(3)));
    this.configured = Stream.generate(() -> oneOf(ABSOLUTE)).limit(random.nextInt(3)).toList();
    Files.createDirectories(onDisk("/etc"));
    Files.write(onDisk("/etc/ld.so.conf"), configured);
  }

  private void addLibrary(String folder, String name) throws IOException {
    Path path = onDisk(folder + "/" + name);
    if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
      return;
    }
    String file = folder + "/" + name;
    if (random.nextInt(3) == 0) {
      file = (random.nextBoolean() ? folder : oneOf(FOLDERS)) + "/" + name + "." + binaries.size();
      Path target =
          random.nextBoolean() ? Path.of(file) : Path.of(folder).relativize(Path.of(file));
      Files.createSymbolicLink(path, random.nextInt(8) == 0 ? Path.of("dangling") : target);
    }
    Optional<String> soname =
        random.nextInt(6) > 0
            ? Optional.of(name)
            : random.nextBoolean() ? Optional.empty() : Optional.of(oneOf(NAMES));
    write(
        file, soname, random.nextInt(7) == 0 ? HostCpu.AARCH64 : HostCpu.X86_64, random.nextInt(4));
  }

  private List<String> searchPath(int length) {
    return Stream.generate(() -> oneOf(random.nextBoolean() ? ABSOLUTE : RELATIVE))
        .limit(length)
        .toList();
  }

  private String need() {
    return (random.nextInt(10) == 0 ? oneOf(List.of("/app/lib/", "$ORIGIN/", "lib/")) : "")
        + oneOf(NAMES);
  }

  private void write(String path, Optional<String> soname, HostCpu cpu, int needs)
      throws IOException {
    Linkage linkage =
        Linkage.builder()
            .addNeeded("file-" + binaries.size())
            .addAllNeeded(Stream.generate(this::need).limit(needs).distinct().toList())
            .rpath(searchPath(random.nextInt(3)))
            .runpath(searchPath(random.nextInt(3) == 0 ? 1 + random.nextInt(2) : 0))
            .build();
    GpuBinary binary =
        GpuBinary.builder(ROOT.member(path.substring(1)).toString())
            .os(HostOs.LINUX)
            .cpu(cpu)
            .libraryName(soname)
            .linkage(linkage)
            .build();
    binaries.add(binary);
    Files.write(onDisk(path), elf(binary, linkage));
  }

  /** Returns the template with other entries at the start of its dynamic section. */
  private byte[] elf(GpuBinary binary, Linkage linkage) {
    List<Map.Entry<Integer, String>> entries = new ArrayList<>();
    linkage.needed().forEach(name -> entries.add(Map.entry(1, name)));
    binary.libraryName().ifPresent(name -> entries.add(Map.entry(14, name)));
    if (!linkage.rpath().isEmpty()) {
      entries.add(Map.entry(15, String.join(":", linkage.rpath())));
    }
    if (!linkage.runpath().isEmpty()) {
      entries.add(Map.entry(29, String.join(":", linkage.runpath())));
    }
    ByteBuffer file = ByteBuffer.wrap(template.clone()).order(ByteOrder.LITTLE_ENDIAN);
    file.putShort(18, (short) (binary.cpu().orElseThrow() == HostCpu.X86_64 ? 62 : 183));
    int segment = (int) file.getLong(0x20);
    while (file.getInt(segment) != 2) {
      segment += 56;
    }
    int dynamic = (int) file.getLong(segment + 8);
    int room = new String(template, ISO_8859_1).indexOf(ROOM);
    long roomInTable = file.getLong(dynamic + 16 * (ENTRIES - 1) + 8);
    file.position(room);
    for (int i = 0; i < ENTRIES; i++) {
      int ignored = 21; // DT_DEBUG
      Map.Entry<Integer, String> entry =
          i < entries.size() ? entries.get(i) : Map.entry(ignored, "");
      file.putLong(dynamic + 16 * i, entry.getKey());
      file.putLong(dynamic + 16 * i + 8, roomInTable + file.position() - room);
      file.put((entry.getValue() + "\0").getBytes(ISO_8859_1));
    }
    return file.array();
  }

  /** Takes the links as they are now, as ldconfig adds some. */
  Inventory inventory() throws IOException {
    Inventory.Builder inventory = Inventory.builder(ROOT.toString()).binaries(binaries);
    try (Stream<Path> files = Files.walk(root)) {
      for (Path link : files.filter(Files::isSymbolicLink).toList()) {
        String name = ROOT.member(root.relativize(link).toString()).toString();
        inventory.putLinkTargets(Location.parse(name), Files.readSymbolicLink(link).toString());
      }
    }
    return inventory
        .addContainerImages(
            ContainerImage.builder(ROOT)
                .addCommand(PROGRAM)
                .workingFolder(WORKING_FOLDER)
                .putEnvironment("LD_LIBRARY_PATH", libraryPath)
                .loaderFolders(configured)
                .build())
        .build();
  }

  private Path onDisk(String path) {
    return root.resolve(path.substring(1));
  }

  private String oneOf(List<String> values) {
    return values.get(random.nextInt(values.size()));
  }
}
