package dev.kernelfit.reports;

import static dev.kernelfit.reports.Samples.H100;
import static dev.kernelfit.reports.Samples.T4;
import static dev.kernelfit.reports.Samples.binary;
import static dev.kernelfit.reports.Samples.gpu;
import static dev.kernelfit.reports.Samples.report;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Unread;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.reports.Report.Format;
import dev.kernelfit.rules.Compat;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Element;

class CheckReportTest {
  private static final Device OLD_T4 = gpu("Tesla T4", "7.5", "470.256.02");
  private static final Device B200 = gpu("B200", "10.0", "570.124.06");
  private static final String HOSTILE = "<b>&|\"*x*\033[2J\u202e\u2028]]>.so";

  @Test
  void fortyLibrariesOnSixtyMachinesFitInFortyLines() {
    Inventory.Builder jar = Inventory.builder("cv.jar");
    for (int i = 0; i < 40; i++) {
      jar.addBinaries(binary("cv.jar!/lib" + i + ".so", i % 2 == 0 ? "sm_90" : "sm_75"));
    }
    Fleet.Builder fleet = Fleet.builder();
    for (int i = 0; i < 60; i++) {
      fleet.addMachines(machine("node" + i, List.of(OLD_T4, H100, B200).get(i % 3)));
    }
    Report report = Report.of(Gate.forFleet(fleet.build()).check(List.of(jar.build())));
    assertThat(report.toString().lines().count()).isLessThanOrEqualTo(40);
    assertThat(report.toString())
        .contains(
            "20 x B200",
            "20 FAILS, 20 NATIVE",
            "lib1.so, lib3.so, lib5.so and 17 more",
            "node1, node4, node7 and 37 more");
    assertThat(report.verbose().toString().lines().filter(line -> line.startsWith("cv.jar!/")))
        .hasSize(120);
    assertThat(report.toString(Format.JSON_LINES)).hasLineCount(2400);
  }

  @Test
  void whatDoesNotDependOnTheDeviceIsSaidOnce() {
    Inventory empty = Inventory.builder("bindings.jar").build();
    String text = report(Fleet.of(List.of(T4, H100, B200)), empty).toString();
    assertThat(text).hasLineCount(1).startsWith("UNKNOWN: bindings.jar has no GPU code.");
  }

  @Test
  void repackagedLibraryIsReportedOnce() {
    Inventory boot = Inventory.of(binary("app.jar!/BOOT-INF/lib/k.jar!/libk.so", "sm_75"));
    Inventory dependency = Inventory.of(binary("k.jar!/libk.so", "sm_75"));
    Inventory other = Inventory.of(binary("other.jar!/libk.so", "sm_80"));
    Fleet fleet = Fleet.of(List.of(H100));
    assertThat(report(fleet, boot, dependency).toString())
        .startsWith("FAILS: k.jar!/libk.so does not")
        .doesNotContain("BOOT-INF");
    assertThat(report(fleet, dependency, other).toString())
        .contains("2 binaries", "k.jar!/libk.so and other.jar!/libk.so");
  }

  @Test
  void jsonHasALineForEachGpuInTheFleetsOrder() {
    Fleet fleet =
        Fleet.builder().addMachines(machine("a", T4), machine("b", H100), machine("c", T4)).build();
    Report report = report(fleet, Inventory.of(binary("k.so", "sm_75")));
    List<String> lines = report.toString(Format.JSON_LINES).lines().toList();
    assertThat(lines)
        .map(line -> JsonParser.parseString(line).getAsJsonObject().get("machines").getAsString())
        .containsExactly("a", "b", "c");
    JsonObject document = JsonParser.parseString(report.toString(Format.JSON)).getAsJsonObject();
    assertThat(document.get("exitCode").getAsInt()).isEqualTo(1);
    assertThat(document.getAsJsonArray("results").asList()).map(Object::toString).isEqualTo(lines);
  }

  @Test
  void junitXmlCountsFailuresErrorsAndWaivers(@TempDir Path folder) throws Exception {
    Inventory input =
        Inventory.of(binary(HOSTILE, "sm_75")).toBuilder()
            .addUnread(Unread.of("cut.so", Unread.Kind.BAD_INPUT, "is cut"))
            .build();
    Gate gate =
        Gate.forFleet(Fleet.of(List.of(T4, H100, B200)))
            .withPolicy(Policy.strict().waiving("*", "B200"));
    Path file = folder.resolve("new/REPORT.XML");
    Report.of(gate.check(List.of(input))).save(file);
    Element root =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(file.toFile())
            .getDocumentElement();
    assertThat(Stream.of("tests", "failures", "errors", "skipped").map(root::getAttribute))
        .containsExactly("4", "1", "1", "1");
    assertThat(((Element) root.getElementsByTagName("failure").item(0)).getAttribute("type"))
        .isEqualTo("no-image");
    assertThat(((Element) root.getElementsByTagName("testcase").item(0)).getAttribute("name"))
        .startsWith("<b>&|\"");
  }

  @Test
  void namesStayText() {
    Report report =
        report(
            Fleet.builder().addMachines(machine(HOSTILE, T4, H100)).build(),
            Inventory.of(binary(HOSTILE, "sm_75")));
    assertThat(report.toString()).doesNotContain("\033", "\u202e", "\u2028");
    assertThat(report.toString(Format.MARKDOWN))
        .contains("\\<b\\>\\&\\|\"\\*x\\*", "sm_75")
        .doesNotContain("<b>");
    String line = report.toString(Format.JSON_LINES).lines().findFirst().orElseThrow();
    assertThat(JsonParser.parseString(line).getAsJsonObject().get("binary").getAsString())
        .isEqualTo(HOSTILE);
  }

  @Test
  void everyFormatSaysWhatWasNotExamined() {
    Inventory input =
        Inventory.of(binary("k.so", "sm_75")).toBuilder()
            .addUnread(Unread.of("more.7z", Unread.Kind.NOT_EXAMINED, "is a 7z archive"))
            .build();
    for (Format format : Format.values()) {
      assertThat(report(Fleet.of(List.of(T4)), input).toString(format))
          .as("%s", format)
          .contains("more.7z");
    }
  }

  @Test
  void verdictAloneReadsLikeACheckOfIt() {
    GpuBinary binary = binary("k.so", "sm_75");
    for (Format format : List.of(Format.TEXT, Format.JSON_LINES)) {
      assertThat(Report.of(Compat.check(binary, H100)).toString(format))
          .isEqualTo(report(Fleet.of(List.of(H100)), Inventory.of(binary)).toString(format));
    }
  }

  private static Machine machine(String name, Device... gpus) {
    return Machine.builder().name(name).addDevices(gpus).build();
  }
}
