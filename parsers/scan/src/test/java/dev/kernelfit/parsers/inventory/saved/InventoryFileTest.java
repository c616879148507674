package dev.kernelfit.parsers.inventory.saved;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.PtxVersion;
import dev.kernelfit.core.RunningProcess;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.paths.SealedPaths;
import dev.kernelfit.parsers.files.UnreadableException;
import dev.kernelfit.testing.Needs;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class InventoryFileTest {
  private static byte[] write(Inventory inventory) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    InventoryFile.write(List.of(inventory), out);
    return out.toByteArray();
  }

  private static List<Inventory> read(byte[] file) throws IOException {
    return InventoryFile.read(new ByteArrayInputStream(file));
  }

  /** Never write this file again: it stands for those that users keep. */
  private static byte[] versionOne() throws IOException {
    return Files.readAllBytes(Needs.project("parsers/scan/src/test/resources/version-1.inventory"));
  }

  private static byte[] holding(String json) throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(body)) {
      out.write(json.getBytes(UTF_8));
    }
    CRC32 crc = new CRC32();
    crc.update(body.toByteArray());
    return ("kernelfit inventory 1 crc32 %08x\n".formatted(crc.getValue())
            + body.toString(ISO_8859_1))
        .getBytes(ISO_8859_1);
  }

  @Property(tries = 200, seed = "15")
  void everyAccessorOfEveryValueIsSaved(@ForAll long seed) throws Exception {
    Inventory inventory = new RandomValues(seed).next(Inventory.class);

    assertThat(read(write(inventory)))
        .as("a new accessor needs a line in Schema")
        .containsExactly(inventory);
  }

  @Test
  void theFirstVersionKeepsOpening() throws IOException {
    Image ptx =
        Image.builder(Target.parse("compute_90a"))
            .ptxVersion(PtxVersion.of(8, 4))
            .toolkit(Toolkit.of(12, 4))
            .compression(Image.Compression.ZSTD)
            .is32Bit(true)
            .storedBytes(5_000_000_000L)
            .build();
    Image amd = Image.builder(Target.parse("gfx90a:xnack-")).codeObjectVersion(5).build();
    GpuBinary library =
        GpuBinary.builder("app.tar!/lib/libk.so.1")
            .os(HostOs.LINUX)
            .cpu(HostCpu.X86_64)
            .runtime(Toolkit.of(12, 0))
            .libraryName("libk.so.1")
            .linkage(
                Linkage.builder()
                    .addNeeded("libcudart.so.12")
                    .addDelayed("late.dll")
                    .addRpath("$ORIGIN")
                    .addRunpath("/opt/lib")
                    .putRequiredVersions("libc.so.6", List.of("GLIBC_2.27"))
                    .addDefinedVersions("K_1")
                    .build())
            .addContainers(
                Container.builder()
                    .contents(Container.Contents.UNDECODABLE)
                    .role(Container.Role.RELOCATABLE)
                    .location(".nv_fatbin")
                    .offset(4096)
                    .addImages(ptx, amd)
                    .addKernels("saxpy")
                    .build())
            .addPossibilities(GpuBinary.builder("other").build())
            .addAssumptions("It is whole.")
            .doubt("It may be packed.")
            .build();
    Inventory image =
        Inventory.builder("app.tar")
            .knowsPackages(false)
            .addBinaries(library)
            .addUnread(Unread.of("app.tar!/größe.7z", Unread.Kind.NOT_EXAMINED, "is a 7z archive"))
            .putLinkTargets(Location.parse("app.tar!/lib/libk.so"), "libk.so.1")
            .addContainerImages(
                ContainerImage.builder(Location.parse("app.tar"))
                    .os(HostOs.LINUX)
                    .cpu(HostCpu.AARCH64)
                    .putEnvironment("PATH", "/bin")
                    .addCommand("app", "--serve")
                    .workingFolder("/srv")
                    .addLoaderFolders("/lib")
                    .build())
            .build();

    assertThat(read(versionOne()))
        .containsExactly(image, Inventory.builder("empty").knowsPackages(false).build());
  }

  @Test
  void theSecondVersionKeepsOpening() throws IOException {
    SoftwarePackage owner =
        SoftwarePackage.builder(
                SoftwarePackage.Kind.CONDA,
                "ucx",
                "1.22.0",
                Location.parse("pid 7!/conda-meta/ucx.json"))
            .variant("h0_1")
            .addDependencies("libgcc")
            .addOptionalDependencies("cuda-cudart")
            .isOnlyDependency(true)
            .os(HostOs.LINUX)
            .cpu(HostCpu.X86_64)
            .build();
    Location file = Location.of("pid 7").member("wow!/libk.so");
    Inventory process =
        Inventory.builder("pid 7")
            .addBinaries(GpuBinary.builder(file).build())
            .addPackages(owner)
            .putOwners(file, owner)
            .putLinkTargets(Location.parse("pid 7!/lib"), "usr/lib")
            .addProcesses(
                RunningProcess.builder(Location.of("pid 7"))
                    .putEnvironment("HSA_XNACK", "1")
                    .build())
            .build();
    Inventory image =
        Inventory.builder("env")
            .putLinkTargets(Location.of("env"), SealedPaths.of("/home/me/env"))
            .addContainerImages(
                ContainerImage.builder(Location.of("env/a.tar")).index("web:1").build())
            .build();

    // Never write this file again either.
    Path saved = Needs.project("parsers/scan/src/test/resources/version-2.inventory");
    assertThat(read(Files.readAllBytes(saved))).containsExactly(process, image);
  }

  @Test
  void theFirstVersionMarksASeparatorInAPartWithANul() throws IOException {
    String json = "[{\"name\":\"a!\",\"dataFiles\":[\"a!!/b.jar!/c!\\u0000/d\"]}]";
    assertThat(read(holding(json)).get(0).dataFiles())
        .containsExactly(Location.of("a!").member("b.jar").member("c!/d"));
  }

  @Test
  void anyChangedMissingOrAddedByteIsNoticed() throws IOException {
    byte[] sound = versionOne();
    for (int at = 0; at < sound.length; at++) {
      byte[] changed = sound.clone();
      changed[at] ^= 1;
      for (byte[] damaged :
          List.of(changed, Arrays.copyOf(sound, at), Arrays.copyOf(sound, sound.length + at + 1))) {
        assertThatThrownBy(() -> read(damaged)).hasMessageContaining("truncated or damaged");
      }
    }
  }

  @Test
  void whatALaterReleaseAddsIsRefusedAndNotPassedOver() {
    assertThatThrownBy(() -> read("kernelfit inventory 3 anything\n".getBytes(UTF_8)))
        .hasMessageContainingAll("newer kernelfit", "its format is 3");
    assertThatThrownBy(() -> read(holding("[{\"name\":\"a\",\"firmware\":[]}]")))
        .hasMessageContainingAll("newer kernelfit", "'firmware'");
    assertThatThrownBy(() -> read(holding("[{\"binaries\":[{\"os\":\"plan9\"}]}]")))
        .hasMessageContainingAll("newer kernelfit", "'plan9'");
  }

  @Test
  void malformedContentIsABadInput() {
    String deep = "[{\"binaries\":[" + "{\"possibilities\":[".repeat(100_000);
    String text = "[{\"binaries\":[{\"containers\":[{\"offset\":\"far\"}]}]}]";
    for (String json : List.of("", "[]", "{}", "[{\"name\":null}]", "[{", deep, text)) {
      assertThatThrownBy(() -> read(holding(json))).isInstanceOf(UnreadableException.class);
    }
  }
}
