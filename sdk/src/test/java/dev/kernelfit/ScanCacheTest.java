package dev.kernelfit;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.kernelfit.parsers.inventory.PartResult;
import dev.kernelfit.parsers.inventory.saved.DiskStore;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import dev.kernelfit.testing.Zips;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScanCacheTest {
  @TempDir Path folder;
  private Path cache;
  private Path jar;
  private byte[] library;

  @BeforeEach
  void fillTheCache() throws IOException {
    cache = folder.resolve("cache");
    library = Files.readAllBytes(Needs.project("examples/data/libsaxpy.so"));
    jar = Files.write(folder.resolve("k.jar"), Zips.of(Map.of("liba.so", library)));
    assertThat(isHit()).isFalse();
  }

  private boolean isHit() {
    return isHit(jar, "k.jar", false);
  }

  /** Hit or miss, the answer must be that of a fresh scan. */
  private boolean isHit(Path file, String name, boolean kernels) {
    List<String> log = new CopyOnWriteArrayList<>();
    ScanOptions plain = ScanOptions.defaults().withName(name);
    ScanOptions options = kernels ? plain.withKernels() : plain;
    try {
      assertThat(
              Inventories.scanAll(file, options.withCache(ScanCache.in(cache).withLog(log::add))))
          .isEqualTo(Inventories.scanAll(file, options));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return log.stream().anyMatch(line -> line.contains("not scanned again"));
  }

  private List<Path> entries() throws IOException {
    return MoreFiles.listFiles(cache.resolve("scans"));
  }

  @Test
  void anUnchangedFileIsNotScannedAgainWhateverItsTime() throws IOException {
    assertThat(isHit()).isTrue();
    Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
    assertThat(isHit()).isTrue();
  }

  @Test
  void aChangeThatKeepsSizeAndTimeIsAMiss() throws Exception {
    Thread.sleep(100); // until its stamp is believed
    assertThat(isHit()).isTrue();
    FileTime time = Files.getLastModifiedTime(jar);
    long size = Files.size(jar);
    Files.setLastModifiedTime(Files.write(jar, Zips.of(Map.of("libb.so", library))), time);
    Thread.sleep(100);

    assertThat(jar).hasSize(size);
    assertThat(isHit()).isFalse();
  }

  @Test
  void anotherNameOrOptionIsAMiss() {
    assertThat(isHit(jar, "other.jar", false)).isFalse();
    assertThat(isHit(jar, "k.jar", true)).isFalse();
    assertThat(isHit(jar, "k.jar", true)).isTrue();
  }

  /** Says whether the cache in one folder has a file, in a JVM of its own. */
  static final class Probe {
    private Probe() {}

    public static void main(String[] args) throws IOException {
      ScanCache cache = ScanCache.in(Path.of(args[0])).withLog(System.out::println);
      Inventories.scan(Path.of(args[1]), ScanOptions.defaults().withCache(cache));
    }
  }

  private boolean isHitWith(String heap, String classPath) throws Exception {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    return Run.in(
            folder,
            java,
            heap,
            "-XX:+UseSerialGC",
            "-cp",
            classPath,
            Probe.class.getName(),
            cache,
            jar)
        .succeeded()
        .contains("not scanned again");
  }

  @Test
  void anotherHeapOrBuildOfKernelfitIsAMiss() throws Exception {
    String classPath = System.getProperty("java.class.path");
    assertThat(isHitWith("-Xmx128m", classPath)).isFalse();
    assertThat(isHitWith("-Xmx128m", classPath)).isTrue();
    assertThat(isHitWith("-Xmx1g", classPath)).isFalse();

    String member = "dev/kernelfit/parsers/binary/io/Limits.class";
    Path build = folder.resolve("build.jar");
    try (InputStream in = ClassLoader.getSystemResourceAsStream(member)) {
      Files.write(build, Zips.of(Map.of(member, in.readAllBytes())));
    }
    assertThat(isHitWith("-Xmx128m", build + File.pathSeparator + classPath)).isFalse();
  }

  @Test
  void aDamagedEntryIsAMissAndIsReplaced() throws IOException {
    Path first = entries().get(0);
    byte[] sound = Files.readAllBytes(first);
    byte[] flipped = sound.clone();
    flipped[sound.length / 2] ^= 1;
    byte[] misplaced = sound.clone();
    misplaced[0] ^= 1;
    for (byte[] damaged :
        List.of(
            new byte[0],
            new byte[sound.length],
            Arrays.copyOf(sound, sound.length - 1),
            flipped,
            misplaced,
            library)) {
      for (Path entry : entries()) {
        Files.write(entry, damaged);
      }
      assertThat(isHit()).isFalse();
      assertThat(first).hasBinaryContent(sound);
    }
  }

  @Test
  void aFolderThatCannotBeWrittenOnlyCostsTime() {
    cache = jar.resolve("under a file");

    assertThat(isHit()).isFalse();
    assertThat(isHit()).isFalse();
  }

  @Test
  void whatWasNotReadFoldersAndLoneLibrariesAreNotKept() throws IOException {
    List<Path> before = entries();
    Path libraries = Files.createDirectory(folder.resolve("lib"));
    Path lone = Files.write(libraries.resolve("libk.so"), library);
    Path cut = Files.write(folder.resolve("cut.jar"), Arrays.copyOf(Files.readAllBytes(jar), 200));
    byte[] sevenZip = {'7', 'z', (byte) 0xbc, (byte) 0xaf, 0x27, 0x1c, 0, 4};
    Path closed = Files.write(folder.resolve("closed.jar"), Zips.of(Map.of("a.7z", sevenZip)));
    Path commands = Files.writeString(folder.resolve("compile_commands.json"), "[]");

    for (Path file :
        List.of(libraries, lone, cut, closed, commands, folder.resolve("missing.jar"))) {
      assertThat(isHit(file, file.getFileName().toString(), false)).isFalse();
    }
    assertThat(entries()).containsExactlyInAnyOrderElementsOf(before);
  }

  @Test
  void anEntryThatIsLongUnusedGoesAndOtherFilesStay() throws IOException {
    Path old = Files.setLastModifiedTime(entries().get(0), FileTime.fromMillis(0));
    Path release = Files.copy(old, old.resolveSibling("1.0.inventory"));
    Files.setLastModifiedTime(release, FileTime.fromMillis(0));

    assertThat(isHit(jar, "other.jar", false)).isFalse();

    assertThat(old).doesNotExist();
    assertThat(release).exists();
  }

  @Test
  void itStaysWithinItsSize() throws IOException {
    DiskStore store = new DiskStore(cache.resolve("scans"), 10 * 4096, line -> {});
    PartResult part = new PartResult(Inventories.scan(jar), List.of(), Optional.empty());
    for (int i = 0; i < 40; i++) {
      store.keep("key " + i, part);
      assertThat(entries()).hasSizeBetween(1, 10);
    }
  }

  @Test
  void scansAtOnceAgreeAndLeaveNoDraft() throws IOException {
    IntStream.range(0, 40).parallel().forEach(i -> isHit(jar, "k" + i % 4 + ".jar", false));

    assertThat(isHit(jar, "k3.jar", false)).isTrue();
    assertThat(entries()).noneMatch(it -> it.toString().endsWith(".new"));
  }

  @Property(tries = 25, seed = "25")
  void noHistoryChangesAnAnswer(@ForAll @Size(12) List<@IntRange(max = 99_999) Integer> steps)
      throws IOException {
    folder = Files.createTempDirectory("kernelfit");
    try {
      fillTheCache();
      for (int step : steps) {
        List<Path> entries = entries();
        switch (step % 5) {
          case 0 -> Files.write(jar, Zips.of(Map.of("lib" + step % 3 + ".so", library)));
          case 1 -> flip(jar, step);
          case 2 -> flip(entries.get(step % entries.size()), step);
          default -> {}
        }
        isHit(jar, step % 7 == 0 ? "tests/k.jar" : "k.jar", step % 11 == 0);
      }
    } finally {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void flip(Path file, int where) throws IOException {
    FileTime time = Files.getLastModifiedTime(file);
    byte[] bytes = Files.readAllBytes(file);
    bytes[where % bytes.length] ^= 1;
    Files.setLastModifiedTime(Files.write(file, bytes), time);
  }
}
