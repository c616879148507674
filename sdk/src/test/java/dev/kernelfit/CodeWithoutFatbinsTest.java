package dev.kernelfit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import dev.kernelfit.rules.Compat;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.testing.Needs;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Modules in scripts, compiled models and ROCm's split libraries, from the file to the answer. */
class CodeWithoutFatbinsTest {
  private static final String PTX =
      ".version 8.0\n.target sm_90\n.address_size 64\n.visible .entry k()\n{\nret;\n}\n";

  @TempDir Path app;

  private static byte[] fixture(String name) throws IOException {
    return Files.readAllBytes(Needs.project("parsers/binary/src/test/resources/" + name));
  }

  private static byte[] split(String name) throws IOException {
    return Files.readAllBytes(Needs.project("sdk/src/test/resources/split/" + name));
  }

  private void write(String path, byte[] content) throws IOException {
    Files.createDirectories(app.resolve(path).getParent());
    Files.write(app.resolve(path), content);
  }

  private void write(String path, String content) throws IOException {
    write(path, content.getBytes(ISO_8859_1));
  }

  private Outcome on(String gpu) throws IOException {
    return Compat.check(Inventories.scan(app), Devices.of(gpu)).outcome();
  }

  /** A made-up header in the layout of 8.6 and 10.0. */
  private static byte[] engine(int major, int minor, int sm) {
    return ByteBuffer.allocate(256)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put("ftrt".getBytes(UTF_8))
        .putLong(16, 256)
        .put(24, (byte) major)
        .put(25, (byte) minor)
        .put(26, (byte) 1)
        .putInt(0x78, 0x18007)
        .putInt(0x7c, sm / 10)
        .putInt(0x80, 0x18007)
        .putInt(0x84, sm % 10)
        .array();
  }

  @Test
  void modulesInScriptsClassFilesAndResourcesAreJudged() throws IOException {
    write("long.py", "# padding\n".repeat(2000) + "PTX = \"\"\"\n" + PTX + "\"\"\"\n");
    write("Joined.java", "String ptx = \"" + PTX.replace("\n", "\\n\"\n + \"") + "\";");
    write("K.class", "\312\376\272\276\0\0\0\75\1\0\120" + PTX + "\1\0\4Code");
    write(
        "array.c",
        "char k[] = {"
            + HexFormat.ofDelimiter(", ").withPrefix("0x").formatHex(fixture("12.4-sm_90a.cubin"))
            + "};");
    write("blob.dat", "header" + new String(fixture("12.4-sm_90a.cubin"), ISO_8859_1));
    assertThat(Inventories.scan(app).subjects()).hasSize(5);
    assertThat(on("H100@580")).isEqualTo(Outcome.JIT);
    assertThat(on("A100@580")).isEqualTo(Outcome.FAILS);
  }

  @Test
  void aCubinInBase64IsNamed() throws IOException {
    write("k.py", "K = '" + Base64.getEncoder().encodeToString(fixture("12.4-sm_90a.cubin")) + "'");
    assertThat(Inventories.scan(app).unread())
        .extracting(Unread::kind)
        .containsExactly(Unread.Kind.NOT_EXAMINED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"pkg/tests/k.py", "include/k.h", "README.md", "examples/k.py"})
  void testsHeadersAndManualsAreNot(String path) throws IOException {
    write(path, "text\n" + PTX);
    assertThat(Inventories.scan(app).binaries()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "8.6-sm89, L4@580, NATIVE",
    "8.6-sm89, T4@580, FAILS",
    "8.6-sm89, H100@580, UNKNOWN",
    "7.1-sm72, sm_72, NATIVE",
    "7.1-sm72, A100@580, FAILS"
  })
  void realEnginesNeedTheirGpu(String name, String gpu, Outcome expected) throws IOException {
    Inventory engine = Inventories.scan(Needs.shared("public/engines/" + name + ".engine"));
    assertThat(Compat.check(engine, Devices.of(gpu)).outcome()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"10.0.1, NATIVE", "10, NATIVE", "8.6.1, FAILS", "10.9.0, UNKNOWN"})
  void anEngineNeedsItsTensorRt(String library, Outcome expected) throws IOException {
    write("model.bin", engine(10, 0, 89));
    GpuBinary tensorRt =
        GpuBinary.of(List.of(Target.parse("sm_89")), Toolkit.parse("12.0")).toBuilder()
            .name("libnvinfer.so." + library)
            .build();
    Inventory both = Inventories.scan(app).toBuilder().addBinaries(tensorRt).build();
    assertThat(Compat.check(both, Devices.of("L4@580")).outcome()).isEqualTo(expected);
  }

  @Test
  void enginesAreFoundBehindUltralyticsJsonAndInOnnx() throws IOException {
    String engine = new String(engine(8, 6, 75), ISO_8859_1);
    write("yolo.engine", "\2\0\0\0{}" + engine);
    write("ctx.onnx", "\10\12" + " ".repeat(20_000) + "\"\tEPContext*ep_cache_context" + engine);
    assertThat(Inventories.scan(app).subjects()).hasSize(2);
    assertThat(on("T4@580")).isEqualTo(Outcome.NATIVE);
    assertThat(on("L4@580")).isEqualTo(Outcome.FAILS);
  }

  @Test
  void enginesThatNameTheirGpusAreAlternatives() throws IOException {
    write("model_sm75.engine", engine(8, 6, 75));
    write("model_sm89.engine", engine(8, 6, 89));
    assertThat(on("L4@580")).isEqualTo(Outcome.NATIVE);
  }

  @Test
  void anEngineOfAnUnseenReleaseIsUnknownAndACutOneAnError() throws IOException {
    write("model.plan", engine(11, 1, 89));
    assertThat(on("L4@580")).isEqualTo(Outcome.UNKNOWN);
    write("model.plan", Arrays.copyOf(engine(8, 6, 89), 200));
    assertThat(Inventories.scan(app).unread()).singleElement().asString().contains("truncated");
  }

  @Test
  void aSplitLibraryIsJudgedByItsArchives() throws IOException {
    write("lib/libsplit.so", split("libsplit.so"));
    assertThat(on("gfx90a")).isEqualTo(Outcome.UNKNOWN);

    write(".kpack/k_gfx90a.kpack", split("k_gfx90a.kpack"));
    write(".kpack/k_gfx1100.kpack", split("k_gfx1100.kpack"));
    assertThat(Inventories.scan(app).binaries())
        .singleElement()
        .extracting(it -> it.containers().size())
        .isEqualTo(2);
    assertThat(List.of(on("gfx90a"), on("gfx1100"), on("gfx942")))
        .containsExactly(Outcome.NATIVE, Outcome.NATIVE, Outcome.FAILS);

    write(".kpack/k_gfx942.kpack", "KPAK\2\0\0\0" + "\0".repeat(8));
    assertThat(on("gfx942")).isEqualTo(Outcome.UNKNOWN);
    write(".kpack/k_gfx942.kpack", Arrays.copyOf(split("k_gfx90a.kpack"), 1000));
    assertThat(on("gfx942")).isEqualTo(Outcome.UNKNOWN);
    assertThat(Inventories.scan(app).unread()).singleElement().asString().contains("truncated");
  }
}
