package dev.kernelfit.parsers.binary;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;

class EmbeddedModulesTest {
  private static String ptx(String target, String kernel) {
    return ".version 8.0\n.target "
        + target
        + "\n.address_size 64\n.visible .entry "
        + kernel
        + "()\n{\nret;\n}\n";
  }

  private static String fixture(String name) {
    return new String(Fixtures.bytes(name), ISO_8859_1);
  }

  /** Without section headers, all of a library is searched, and so is what follows it. */
  private static String targetsIn(String data) {
    String host =
        new String(Fixtures.withoutSectionHeaders(Fixtures.bytes("libcpu.so")), ISO_8859_1);
    return Scan.targets(Scan.read(Fixtures.latin1(host + data)));
  }

  @Test
  void machineCodeOfBothVendorsIsFoundAtAnyAlignment() {
    assertThat(targetsIn("x" + fixture("12.4-sm_90a.cubin") + "y" + fixture("v4.hsaco")))
        .isEqualTo("sm_90a | gfx90a:sramecc-:xnack+");
  }

  @Test
  void modulesThatDifferInTargetAreOneContainer() {
    assertThat(targetsIn(ptx("sm_75", "k_sm75") + ptx("sm_80", "other") + ptx("sm_90", "k_sm90")))
        .isEqualTo("compute_75 compute_90 | compute_80");
  }

  @Test
  void modulesForOneTargetAreAllNeeded() {
    assertThat(targetsIn(ptx("sm_75", "k") + "\0" + ptx("sm_75", "k")))
        .isEqualTo("compute_75 | compute_75");
  }

  @Test
  void ptxNeedsNoNulAfterIt() {
    assertThat(targetsIn("text" + ptx("sm_80", "k") + "called `unwrap()` on { \"a ("))
        .isEqualTo("compute_80");
  }

  @Test
  void templatesAndFragmentsAreNoModules() {
    assertThat(
            targetsIn(
                String.join(
                    "\0",
                    ptx("sm_%d", "k"),
                    ptx("sm_80", "%s"),
                    ptx("sm_80", "k").replace("}", ""),
                    ".version 8.0\n.target sm_80\n.func f() { ret; }",
                    "needs .target sm_70",
                    fixture("12.4-sm_90a.cubin").substring(0, 200))))
        .isEmpty();
  }

  @Test
  void theModulesOfAProfilerAreLeftOut() {
    assertThat(targetsIn(ptx("sm_70", "WaitNs") + ptx("sm_70", "k"))).isEmpty();
  }

  @Test
  void aKernelLibrarysCubinsForSeveralGpusAreFastPaths() {
    String cubins = fixture("12.4-sm_90a.cubin") + fixture("12.9-sm_120a.cubin");
    assertThat(targetsIn(fixture("lz4.fatbin") + cubins)).endsWith("sm_90a sm_120a");
    assertThat(targetsIn(fixture("lz4.fatbin").repeat(158) + cubins))
        .doesNotContain("sm_90a sm_120a");
  }

  @Test
  void gzipIsOpenedInAFileThatLoadsModules() throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(Fixtures.latin1(ptx("sm_30", "k") + "\n".repeat(9000)));
    }
    String data = "cuModuleLoadData\0\37\213\10\0no gzip" + packed.toString(ISO_8859_1);
    assertThat(targetsIn(data)).isEqualTo("compute_30");
    assertThatThrownBy(() -> targetsIn(data.substring(0, data.length() - 6)))
        .hasMessageContaining("does not decode");
  }

  @Test
  void tileIrIsADoubt() {
    assertThat(Scan.read(Fixtures.latin1("\177TileIR\0\15\1\0\0\0")).doubt())
        .get()
        .asString()
        .contains("Tile IR");
  }
}
