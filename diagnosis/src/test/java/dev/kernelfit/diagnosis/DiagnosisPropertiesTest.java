package dev.kernelfit.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.rules.Finding;
import dev.kernelfit.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Pattern;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class DiagnosisPropertiesTest {
  private static final String TABLES = "diagnosis/src/main/resources/dev/kernelfit/parsers/errors/";
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{([a-z-]+)}");

  private static List<String> column(String table, String column) throws IOException {
    return Table.read(Files.newInputStream(Needs.project(TABLES + table))).stream()
        .map(row -> row.get(column))
        .toList();
  }

  /** Known messages with sound and absurd values, among GPUs, drivers and compile lines. */
  @Provide
  Arbitrary<String> pastes() throws IOException {
    Arbitrary<String> message =
        Combinators.combine(
                Arbitraries.of(column("messages.tsv", "message")),
                Arbitraries.of(
                    "sm_10",
                    "sm_21",
                    "cc35",
                    "sm_87",
                    "sm_90a",
                    "sm_101",
                    "sm_990",
                    "sm_40",
                    "gfx90a",
                    "gfx11-generic"),
                Arbitraries.of("0.0", "1.0", "6.5", "8.6", "11.0", "12.7", "13.0", "99.9"))
            .as(
                (template, target, version) ->
                    PLACEHOLDER
                        .matcher(template)
                        .replaceAll(
                            name ->
                                name.group(1).matches("gpu|cubin|m..imum|.*targets?")
                                    ? target
                                    : name.group(1).matches("count|branch|wheel")
                                        ? "118"
                                        : version));
    Arbitrary<String> fact =
        Arbitraries.of(
            "GeForce GT 640",
            "Geforce 9600 M",
            "Tesla K80",
            "RTX 5090",
            "Jetson Orin",
            "Radeon RX 6600",
            "driver 100.14",
            "driver 390.87",
            "driver 535.104.05",
            "driver 999.1",
            "double precision",
            "built with CUDA 12.9",
            "built with CUDA 30.1",
            "built for sm_80",
            "libgomp: x",
            "nvcc -arch=sm_75 a.cu",
            "nvcc -arch=native a.cu",
            "hipcc --offload-arch=gfx90a a.cpp");
    return Arbitraries.oneOf(
            message,
            Arbitraries.of(
                Table.load("error-codes.tsv").stream().map(row -> row.get("runtime")).toList()),
            fact)
        .list()
        .ofMaxSize(7)
        .map(lines -> String.join("\n", lines));
  }

  @Property(seed = "6", tries = 2000)
  void anyMixGetsOneLineFindingsAndNoContradiction(@ForAll("pastes") String text) {
    List<Finding> findings = Explained.findings(text);

    assertThat(findings).isNotEmpty().doesNotHaveDuplicates();
    assertThat(findings)
        .allSatisfy(
            each ->
                assertThat(each.explanation())
                    .isNotBlank()
                    .doesNotContain("\n", "null", "Optional"));
    if (findings.size() > 1) {
      assertThat(findings).extracting(Finding::cause).doesNotContain(Cause.UNRECOGNISED);
    }
  }
}
