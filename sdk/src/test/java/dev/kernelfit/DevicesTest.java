package dev.kernelfit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonParser;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.testing.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DevicesTest {
  // Users keep these files. This one must read the same in every later release: never edit it.
  private static final String FROZEN = fixture("fleet-format-1.jsonl");

  private static final Device COMPLETE =
      Device.builder("NVIDIA RTX A4000", Vendor.NVIDIA)
          .index(1)
          .addArchitectures(ComputeCapability.of(8, 6))
          .driver(DriverVersion.parse("551.86"))
          .cuda(Toolkit.of(12, 4))
          .os(HostOs.WINDOWS)
          .cpu(HostCpu.X86_64)
          .memoryBytes(17170956288L)
          .watchdog(true)
          .driverModel("WDDM")
          .computeMode("Default")
          .mig(false)
          .uuid("GPU-1")
          .busId("0000:65:00.0")
          .multiprocessors(48)
          .putEnvironment("CUDA_DISABLE_PTX_JIT", "1")
          .build();

  private static String fixture(String name) {
    try {
      return Files.readString(Needs.project("parsers/devices/src/test/resources/reports/" + name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void oneGpuStandsForAMachineOnlyIfAllAreAlike() {
    assertThat(Devices.representative(Devices.report("T4@535\nT4@535")).name()).isEqualTo("T4");
    assertThatThrownBy(() -> Devices.representative(Devices.report("T4@535\ngfx90a")))
        .hasMessageContaining("differ in architecture");
    assertThatThrownBy(() -> Devices.representative(Devices.report("No devices were found")))
        .hasMessageStartingWith("this machine: ");
  }

  @Test
  void readsAndWritesFormat1() {
    DeviceReport report = Devices.report(FROZEN);
    Device amd =
        Devices.of("gfx90a:sramecc+:xnack-@rocm6.2@linux").toBuilder()
            .name("AMD Instinct MI210")
            .amdDriver("6.8.5")
            .build();
    assertThat(report.devices()).containsExactly(COMPLETE, amd, Devices.of("GeForce GT 730"));
    assertThat(report.warnings()).hasSize(2).anyMatch(line -> line.contains("lab/login.txt"));
    assertThat(FROZEN.lines())
        .startsWith(
            Devices.toJson(COMPLETE, "lab/win.txt"),
            Devices.toJson(amd, "lab/amd.txt"),
            Devices.toJson(Devices.of("GeForce GT 730")));
  }

  @Test
  void hasEveryFieldOfADevice() {
    List<String> fields =
        Stream.of(Device.class.getDeclaredMethods())
            .filter(method -> Modifier.isAbstract(method.getModifiers()))
            .map(Method::getName)
            .filter(name -> !name.equals("amdDriver")) // written as "driver"
            .filter(name -> !name.endsWith("Gpus")) // follow from the order of the records
            .toList();
    Device device = COMPLETE.toBuilder().forwardCompatibility(Toolkit.of(12, 8)).build();
    assertThat(JsonParser.parseString(Devices.toJson(device)).getAsJsonObject().keySet())
        .containsAll(fields);
  }

  @Property(tries = 300, seed = "1")
  void anyNameRoundTrips(@ForAll("awkward") String name) {
    Device device = COMPLETE.toBuilder().name(name).putEnvironment("X" + name, name).build();
    assertThat(Devices.parse(Devices.toJson(device, name) + "\n" + Devices.toJson(device)))
        .containsExactly(device, device);
  }

  @Provide
  Arbitrary<String> awkward() {
    return Arbitraries.of(
            "{",
            "}",
            "\"",
            "\\",
            ":",
            "a",
            "  ",
            "\n",
            "> ",
            "\u201c",
            "\"format\":2",
            "GPU 0: Tesla T4 (UUID: GPU-1)")
        .list()
        .ofMaxSize(6)
        .map(parts -> String.join("", parts));
  }

  @Test
  void opensPrettyPrintedAsAnArrayOrBesideOtherReports() {
    JsonArray array = new JsonArray();
    FROZEN.lines().map(JsonParser::parseString).forEach(array::add);
    String pretty = new GsonBuilder().setPrettyPrinting().create().toJson(array);
    assertThat(Devices.report(pretty)).isEqualTo(Devices.report(FROZEN));
    assertThat(Devices.parse(FROZEN + FROZEN.replace("\n", "") + fixture("rocm-smi.json")))
        .hasSize(7);
  }

  @Test
  void takesFewerFieldsAndUnknownOnes() {
    assertThat(Devices.parse("{\"rack\":{\"row\":4},\"architectures\":[\"8.6\"],\"format\":1.0}"))
        .containsExactly(Devices.of("8.6"));
  }

  @Test
  void aFailureBesideWorkingGpusIsAWarningOfAReport() {
    DeviceReport report = Devices.report("n1: Tesla T4, 7.5\nn2: No devices were found");
    assertThat(report.devices()).hasSize(1);
    assertThat(report.cause()).isEmpty();
    assertThat(report.warnings()).singleElement().asString().startsWith("n2: nvidia-smi");
    assertThatThrownBy(() -> Devices.parse("No devices were found"))
        .hasMessageContaining("sees no GPU");
  }

  @Test
  void namesTheFile(@TempDir Path folder) throws IOException {
    Path empty = Files.createFile(folder.resolve("empty.txt"));
    assertThatThrownBy(() -> Devices.read(empty)).hasMessageStartingWith(empty + ": is empty");
    assertThatThrownBy(() -> Devices.read(folder.resolve("none")))
        .isInstanceOf(NoSuchFileException.class);
  }

  @Test
  void readsTenThousandDevices() {
    assertThat(Devices.parse((Devices.toJson(COMPLETE) + "\n").repeat(10_000)))
        .hasSize(10_000)
        .containsOnly(COMPLETE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {"format":2,"gpus":[]} | has format 2, and this kernelfit reads format 1
      {"format":1,"file":"a","index":0,"na | cut short or damaged
      {"form | cut short or damaged
      {"format":1,"architectures":["8.6"],"driver":"new"} | "driver" cannot be "new"
      {"format":1,"architectures":"8.6"} | has no list "architectures"
      {"format":1,"architectures":["8.6"],"vendor":"amd"} | is no architecture of AMD
      """)
  void refusesARecordRatherThanLoseAGpu(String record, String message) {
    assertThatThrownBy(() -> Devices.report(FROZEN + record))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContaining("line 6: ")
        .hasMessageContaining(message);
  }
}
