package dev.kernelfit.parsers.devices.reports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.parsers.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BadInputTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "My RTX 3090 fails with error 209.",
        "NVIDIA GeForce RTX 4060 (sm_89) is not supported by this PyTorch build.",
        "Tesla T4 (15 GB) works, 12",
        "nvidia-smi --query-gpu=name --format=csv\nNVIDIA H100 with sm_90 is not compatible",
        "name, age\nAda, 36\n",
        "name\nAda\n",
        "pid, name, used_memory [MiB]\n77, python, 300 MiB\n",
        "{\"format\": \"png\", \"name\": \"Tesla T4\"}",
        "| 1 Tesla T4 | fast |",
        "Product Name : PowerEdge R740",
        "Device Name   Living room speaker",
        "Device Number: 3\nDevice Name: Scanner",
        "Device 0: \"USB keyboard\""
      })
  void otherTextIsToldWhatWeRead(String text) {
    assertThat(DeviceReports.find(text)).isEmpty();
    assertThatThrownBy(() -> Fixtures.report(text))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageContainingAll("is not a device report", "nvidia-smi", "rocminfo", "lspci")
        .hasMessageNotContaining("\n");
  }

  @Test
  void xmlEntitiesAreNotLoaded(@TempDir Path folder) throws IOException {
    Path other = Files.writeString(folder.resolve("other.txt"), "Tesla K80");
    Reading report =
        Fixtures.report(
            "<!DOCTYPE nvidia_smi_log [<!ENTITY e SYSTEM \""
                + other.toUri()
                + "\">]><nvidia_smi_log>"
                + "<gpu><product_name>Tesla T4</product_name></gpu>"
                + "<gpu><product_name>&e;</product_name></gpu></nvidia_smi_log>");
    assertThat(report.fleet().devices()).extracting(Device::name).containsExactly("Tesla T4");
    assertThat(Fixtures.failures(report))
        .anyMatch(failure -> failure.explanation().contains("damaged"));
  }

  @Test
  void refusesInputPastTheLimits() {
    assertThatThrownBy(() -> Fixtures.report(" ".repeat(TextFiles.MAX_BYTES + 1)))
        .hasMessageContaining("32 MiB");
    assertThatThrownBy(() -> Fixtures.report("Device:T4, 1 MHz clock ".repeat(100_001)))
        .hasMessageContaining("100000 GPUs");
  }

  @Test
  void stopsOnInterrupt() {
    String text = Fixtures.text("smi-table.txt");
    Thread.currentThread().interrupt();
    try {
      assertThatThrownBy(() -> Fixtures.report(text)).isInstanceOf(CancellationException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Property(tries = 1500, seed = "3")
  void aDamagedReportGivesAResultOrAOneLineMessage(
      @ForAll("fixtures") String text, @ForAll Random random) {
    StringBuilder damaged = new StringBuilder(text);
    for (int edits = 1 + random.nextInt(4); edits > 0 && !damaged.isEmpty(); edits--) {
      int at = random.nextInt(damaged.length());
      String junk =
          List.of("", "0", "99999999999", "\n", "\"", ":", ",", "{", "...", "|")
              .get(random.nextInt(10));
      damaged.replace(at, at + random.nextInt(random.nextBoolean() ? 3 : 200), junk);
    }
    try {
      Reading report = Fixtures.report(damaged);
      assertThat(
              report.fleet().devices().size()
                  + Fixtures.failures(report).size()
                  + report.fleet().unread().size())
          .isPositive();
    } catch (InvalidInputException e) {
      assertThat(e).hasMessageStartingWith("the text: ").hasMessageNotContaining("\n");
    }
  }

  @Provide
  Arbitrary<String> fixtures() throws IOException {
    return Arbitraries.of(Fixtures.names().stream().map(Fixtures::text).toList());
  }
}
