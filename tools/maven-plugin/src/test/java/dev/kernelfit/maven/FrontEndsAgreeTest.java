package dev.kernelfit.maven;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.kernelfit.Binaries;
import dev.kernelfit.Devices;
import dev.kernelfit.Fleets;
import dev.kernelfit.Inventories;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.cli.Main;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.PackageRow;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report;
import dev.kernelfit.rules.ApplicationVerdict;
import dev.kernelfit.rules.Compat;
import dev.kernelfit.rules.ContainerMode;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Zips;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugin.logging.SystemStreamLog;
import org.apache.maven.project.MavenProject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The API, the command and the Maven plugin give one status, one text and one JSON report. {@link
 * GradleAgreesIT} adds the Gradle plugin.
 */
class FrontEndsAgreeTest {

  @TempDir Path folder;

  /**
   * A case's setting is "-", "exclude GLOB", "waive GLOB DEVICE", "mode MODE", or an outcome and an
   * action.
   */
  record Case(List<String> files, List<String> devices, List<String> setting) {}

  private record Answer(boolean passed, List<String> lines, String json) {
    // The command is given whole paths, which widen its columns.
    Answer {
      lines = lines.stream().map(it -> it.replaceAll("(?<=\\S) {2,}", "  ")).toList();
    }

    static Answer of(GateResult result) {
      List<String> lines = new ArrayList<>();
      Report.of(result).print((level, line) -> lines.add(line));
      return new Answer(result.passed(), lines, Report.of(result).toString(Report.Format.JSON));
    }
  }

  @BeforeEach
  void writeInputs() throws IOException {
    // libk.so has sm_75 and sm_80. An H100 ran the three programs: by JIT, in part, and with no
    // kernel.
    byte[] library = Files.readAllBytes(Needs.project("examples/data/libsaxpy.so"));
    Files.write(folder.resolve("libk.so"), library);
    for (String program : List.of("all-jit", "one-object-wrong", "no-kernels")) {
      Files.copy(
          Needs.project("sdk/src/test/resources/oracle/programs/" + program),
          folder.resolve(program));
    }
    Path fatbin = Needs.project("parsers/binary/src/test/resources/plain.fatbin");
    GpuBinary inImage =
        Binaries.read(fatbin).toBuilder().location(Location.parse("image!/k.fatbin")).build();
    Inventory image =
        Inventory.builder("image")
            .addBinaries(inImage)
            .addContainerImages(
                ContainerImage.builder(Location.parse("image"))
                    .putEnvironment("NVIDIA_REQUIRE_CUDA", "cuda>=12.8")
                    .build())
            .build();
    Inventories.save(List.of(image), folder.resolve("image.inventory"));
    byte[] cut = Arrays.copyOf(library, library.length / 2);
    byte[] sevenZip =
        Arrays.copyOf(new byte[] {'7', 'z', (byte) 0xbc, (byte) 0xaf, 0x27, 0x1c, 0, 4}, 64);
    Files.write(folder.resolve("cut.jar"), Zips.of(Map.of("libk.so", library, "libcut.so", cut)));
    Files.write(
        folder.resolve("packed.jar"), Zips.of(Map.of("libk.so", library, "more.7z", sevenZip)));
    Files.writeString(
        folder.resolve("broken.txt"),
        "Failed to initialize NVML: Driver/library version mismatch\n");
    Files.writeString(
        folder.resolve("torn.json"),
        "{\"format\":1,\"architectures\":[\"7.5\"]}\n\"format\":1,\"architectures\":[\"9.0\"]}\n");
  }

  @ParameterizedTest
  @CsvSource({
    "libk.so,                  T4,            -,                   0",
    "libk.so,                  T4 H100,       -,                   1",
    "libk.so,                  T4@470,        -,                   1",
    "libk.so,                  T4 H100,       waive libk.so H100,  0",
    "libk.so,                  H100 B200,     waive libk.so H100,  1",
    "all-jit,                  H100,          -,                   0",
    "all-jit,                  H100,          jit warn,            0",
    "all-jit,                  H100,          jit fail,            1",
    "one-object-wrong,         H100,          -,                   1",
    "one-object-wrong,         H100,          partial pass,        0",
    "no-kernels,               H100,          -,                   3",
    "all-jit no-kernels,       H100,          -,                   3",
    "all-jit no-kernels,       H100,          unknown warn,        0",
    "all-jit libk.so,          H100,          exclude libk.so,     0",
    "image.inventory,          A100@550,      -,                   3",
    "image.inventory,          A100@550,      mode legacy,         1",
    "image.inventory,          A100@550,      mode cdi,            0",
    "libk.so missing.so,       T4,            -,                   2",
    "cut.jar,                  T4,            -,                   2",
    "cut.jar,                  T4,            exclude libcut.so,   0",
    "packed.jar,               T4,            -,                   3",
    "packed.jar,               T4,            exclude *.7z,        0",
    "libk.so,                  T4 broken.txt, -,                   1",
    "libk.so,                  torn.json,     -,                   2",
    "libk.so,                  T4 gxf1032,    -,                   2"
  })
  void agree(String files, String devices, String setting, int status) throws Exception {
    Splitter words = Splitter.on(' ');
    Case given =
        new Case(words.splitToList(files), words.splitToList(devices), words.splitToList(setting));
    assertThat(agreedResult(folder, given).status().exitCode()).isEqualTo(status);
  }

  @Property(tries = 100, seed = "20")
  void agreeOnGeneratedInputsAndDevices(@ForAll("checks") GeneratedCheck generated)
      throws Exception {
    Path empty = Files.createTempDirectory("kernelfit-agree");
    try {
      List<String> files = generated.writeTo(empty);
      GateResult result = agreedResult(empty, new Case(files, generated.devices(), List.of("-")));
      for (String file : files) {
        assertCompatAgrees(empty, file, generated.devices().get(0));
      }
      Statistics.label("status")
          .collect(result.status())
          .coverage(
              seen ->
                  List.of(Status.PASSED, Status.FAILED)
                      .forEach(status -> seen.check(status).percentage(share -> share > 10)));
    } finally {
      MoreFiles.deleteRecursively(empty, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** {@link Compat} takes one input and one device. */
  private static void assertCompatAgrees(Path folder, String file, String device) throws Exception {
    Inventory input = Inventories.scan(folder.resolve(file), ScanOptions.defaults().withName(file));
    ApplicationVerdict verdict = Compat.check(input, Devices.of(device));
    Case alone = new Case(List.of(file), List.of(device), List.of("-"));
    GateResult result = api(folder, alone, Policy.strict());

    assertThat(command(folder, alone, result.status().exitCode())).isEqualTo(Answer.of(result));
    assertThat(verdict.loads()).isEqualTo(result.passed());
    assertThat(verdict.outcome())
        .isEqualTo(
            result.packages().stream()
                .map(PackageRow::outcome)
                .reduce(Outcome.NATIVE, Outcome::worst));
  }

  @Provide
  Arbitrary<GeneratedCheck> checks() {
    return GeneratedCheck.arbitrary();
  }

  private static GateResult agreedResult(Path folder, Case given) throws Exception {
    GateResult result = api(folder, given, Policy.strict());

    assertThat(command(folder, given, result.status().exitCode())).isEqualTo(Answer.of(result));
    assertThat(plugin(folder, given)).isEqualTo(Answer.of(result));
    assertThat(folder.resolve("target"))
        .isDirectoryContaining("glob:**.xml")
        .isDirectoryContaining("glob:**.md");
    return result;
  }

  static GateResult api(Path folder, Case given, Policy base) throws IOException {
    List<Inventory> inputs = new ArrayList<>();
    for (String file : given.files()) {
      // The command names failing kernels unasked, so all are asked to.
      inputs.add(
          Inventories.scan(
              folder.resolve(file), ScanOptions.defaults().withName(file).withKernels()));
    }
    List<String> setting = given.setting();

    Policy policy =
        switch (setting.get(0)) {
          case "-", "mode" -> base;
          case "exclude" -> base.excluding(setting.get(1));
          case "waive" -> base.waiving(setting.get(1), setting.get(2));
          default ->
              base.on(
                  Outcome.valueOf(setting.get(0).toUpperCase(Locale.ROOT)),
                  Action.parse(setting.get(1)));
        };
    Gate gate = Gate.forFleet(Fleets.resolve(given.devices(), folder)).withPolicy(policy);
    boolean hasMode = setting.get(0).equals("mode");
    return (hasMode ? gate.withContainerMode(ContainerMode.parse(setting.get(1))) : gate)
        .check(inputs);
  }

  private static Answer command(Path folder, Case given, int expectedStatus) throws Exception {
    Path report = folder.resolve("command.json");
    List<String> arguments =
        new ArrayList<>(List.of("check", "--kernels", "--report", report.toString()));
    given.files().forEach(file -> arguments.add(folder.resolve(file).toString()));
    for (String device : given.devices()) {
      Path file = folder.resolve(device);
      arguments.add("--device=" + (Files.exists(file) ? file : device));
    }
    List<String> setting = given.setting();
    switch (setting.get(0)) {
      case "-" -> {}
      case "mode" -> arguments.add("--container-mode=" + setting.get(1));
      case "exclude" -> arguments.add("--exclude=" + setting.get(1));
      case "waive" -> arguments.add("--waive=" + setting.get(1) + "=" + setting.get(2));
      default -> arguments.add("--on-" + setting.get(0) + "=" + setting.get(1));
    }
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    Method run =
        Main.class.getDeclaredMethod(
            "run", InputStream.class, OutputStream.class, OutputStream.class, String[].class);
    run.setAccessible(true);
    Object status =
        run.invoke(null, InputStream.nullInputStream(), out, out, arguments.toArray(String[]::new));
    assertThat(status).isEqualTo(expectedStatus);
    String inFolder = folder + File.separator;
    return new Answer(
        status.equals(0),
        out.toString(UTF_8).replace(inFolder, "").replace("kernelfit: ", "").lines().toList(),
        Files.readString(report).replace(inFolder.replace("\\", "\\\\"), ""));
  }

  private static Answer plugin(Path folder, Case given) throws Exception {
    MavenProject project = new MavenProject();
    project.setFile(folder.resolve("pom.xml").toFile());
    CheckMojo mojo = new CheckMojo();
    set(mojo, "project", project);
    set(mojo, "devices", given.devices());
    set(mojo, "kernels", true);
    set(mojo, "files", given.files().stream().map(it -> folder.resolve(it).toFile()).toList());
    set(mojo, "reportDirectory", folder.resolve("target").toFile());
    set(mojo, "cacheDirectory", folder.resolve("cache").toFile());

    List<String> setting = given.setting();
    switch (setting.get(0)) {
      case "-" -> {}
      case "exclude", "waive" -> set(mojo, "overrides", List.of(override(setting)));
      case "mode" -> set(mojo, "containerMode", setting.get(1));
      case "jit" -> set(mojo, "onJit", setting.get(1));
      case "partial" -> set(mojo, "onPartial", setting.get(1));
      default -> set(mojo, "onUnknown", setting.get(1));
    }
    RecordingLog log = new RecordingLog();
    mojo.setLog(log);
    boolean passed = true;
    try {
      mojo.execute();
    } catch (MojoFailureException e) {
      passed = false;
    }
    return new Answer(passed, log.lines, Files.readString(folder.resolve("target/kernelfit.json")));
  }

  private static FileOverride override(List<String> setting) {
    FileOverride override = new FileOverride();
    override.match = setting.get(1);
    override.skip = setting.get(0).equals("exclude");
    if (!override.skip) {
      override.device = setting.get(2);
      override.onFails = "warn";
    }
    return override;
  }

  /** Sets a parameter as Maven does. */
  static void set(CheckMojo mojo, String parameter, Object value)
      throws ReflectiveOperationException {
    Field field = CheckMojo.class.getDeclaredField(parameter);
    field.setAccessible(true);
    field.set(mojo, value);
  }

  static final class RecordingLog extends SystemStreamLog {
    final List<String> lines = new ArrayList<>();

    @Override
    public void info(CharSequence line) {
      lines.add(line.toString());
    }

    @Override
    public void warn(CharSequence line) {
      lines.add(line.toString());
    }

    @Override
    public void error(CharSequence line) {
      lines.add(line.toString());
    }
  }
}
