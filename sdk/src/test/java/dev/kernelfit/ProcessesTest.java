package dev.kernelfit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Unread;
import dev.kernelfit.rules.Compat;
import dev.kernelfit.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reads real child processes, which open the libraries that they are given and then wait. */
class ProcessesTest {
  private static final String HOLDER =
      """
      #include <dlfcn.h>
      #include <unistd.h>
      int main(int count, char **names) {
        while (--count) if (!dlopen(names[count], RTLD_LAZY)) return 1;
        char line = '\\n';
        return write(1, &line, 1) + read(0, &line, 1) - 1;
      }
      """;

  @TempDir Path folder;
  private final List<Process> children = new ArrayList<>();

  @BeforeEach
  void build() throws Exception {
    Needs.tool("gcc");
    assumeTrue(Files.exists(Path.of("/proc/self/maps")));
    Files.writeString(folder.resolve("holder.c"), HOLDER);
    Files.copy(
        Needs.project("sdk/src/test/resources/oracle/edges/ptx.fatbin"),
        folder.resolve("k.fatbin"));
    Files.writeString(
        folder.resolve("k.s"), ".section .nv_fatbin,\"a\"\n.balign 8\n.incbin \"k.fatbin\"\n");
    assertThat(
            shell(
                    """
        gcc holder.c -o holder -ldl
        mkdir -p env/lib env/conda-meta
        gcc -shared -Wl,-z,noexecstack k.s -o env/lib/libk.so
        cp env/lib/libk.so env/lib/libunused.so
        echo '{"name":"k","version":"1","build":"0","files":["lib/libk.so"]}' > env/conda-meta/k.json
        echo '{"name":"u","version":"1","build":"0","files":["lib/libunused.so"]}' > env/conda-meta/u.json
        """)
                .waitFor())
        .isZero();
  }

  @AfterEach
  void end() throws InterruptedException {
    for (Process child : children) {
      child.destroyForcibly().waitFor();
    }
  }

  private Process shell(String script) throws IOException {
    Process child = new ProcessBuilder("sh", "-ec", script).directory(folder.toFile()).start();
    children.add(child);
    return child;
  }

  private long started(String script) throws IOException {
    Process child = shell(script);
    assertThat(child.getInputStream().read()).as("it has loaded its libraries").isEqualTo('\n');
    return child.pid();
  }

  private static Inventory scan(long pid) throws IOException {
    return Inventories.scanProcess(pid, ScanOptions.defaults().withName("it"));
  }

  @Test
  void hasWhatIsLoadedWithItsPackageAndNoSecret() throws IOException {
    Inventory it =
        scan(
            started(
                "TOKEN=secret CUDA_VISIBLE_DEVICES=3 CUDA_DISABLE_PTX_JIT=1 exec ./holder env/lib/libk.so"));

    assertThat(it.unread()).isEmpty();
    assertThat(it.subjects())
        .extracting(file -> file.location().fileName())
        .containsExactly("libk.so");
    assertThat(it.owners().get(it.subjects().get(0).location())).hasToString("k 1");
    assertThat(it.packages()).extracting(SoftwarePackage::name).doesNotContain("u");
    assertThat(it.processes().get(0).environment()).isEqualTo(Map.of("CUDA_DISABLE_PTX_JIT", "1"));
  }

  @Test
  void itsVariablesApplyUnlessTheDeviceSetsThem() throws IOException {
    Inventory it = scan(started("CUDA_DISABLE_PTX_JIT=1 exec ./holder env/lib/libk.so"));
    Device device = Devices.parse("B200@590").get(0);

    assertThat(Compat.canLoad(it, device)).isFalse();
    assertThat(
            Compat.canLoad(
                it, device.toBuilder().putEnvironment("CUDA_DISABLE_PTX_JIT", "0").build()))
        .isTrue();
  }

  @Test
  void aReplacedLibraryIsReadAsItWasLoadedOrIsNamed() throws Exception {
    long pid = started("exec ./holder env/lib/libk.so");
    assertThat(shell("rm env/lib/libk.so; cp holder env/lib/libk.so").waitFor()).isZero();
    Inventory it = scan(pid);

    assertThat(
            Stream.concat(
                it.subjects().stream().map(GpuBinary::location),
                it.unread().stream().map(Unread::location)))
        .extracting(Location::fileName)
        .containsExactly("libk.so");
  }

  @Test
  void aProcessInAChrootIsReadThroughItsRoot() throws Exception {
    assumeTrue(shell("chroot / true").waitFor() == 0, "chroot needs root");
    Inventory it =
        scan(
            started(
                """
        for it in $(ldd holder | grep -o '/[^ ]*'); do mkdir -p ".$(dirname $it)"; cp $it .$it; done
        exec chroot . /holder /env/lib/libk.so
        """));

    assertThat(it.subjects()).extracting(GpuBinary::name).containsExactly("it!/env/lib/libk.so");
    assertThat(it.packages()).extracting(SoftwarePackage::name).containsExactly("k");
  }

  @Test
  void aProcessThatCannotBeReadIsABadInput() throws Exception {
    Process ended = shell("true");
    ended.waitFor();

    assertThat(scan(ended.pid()).unread())
        .containsExactly(Unread.of("it", Unread.Kind.BAD_INPUT, "no such process is running"));
    assertThat(Processes.scan(folder, 1, ScanOptions.defaults().scanner("it")).unread().toString())
        .contains("only on Linux");
  }
}
