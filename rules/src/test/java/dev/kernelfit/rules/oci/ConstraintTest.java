package dev.kernelfit.rules.oci;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.rules.oci.Constraint.Result;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Tsv;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConstraintTest {
  private static final Map<String, Result> RESULTS =
      Map.of("pass", Result.MET, "fail", Result.UNMET, "invalid", Result.INVALID);

  @Test
  void givesTheRecordedAnswersOfLibnvidiaContainer(@TempDir Path folder) throws IOException {
    List<String> lines = Files.readAllLines(Needs.shared("deploy/require.tsv"));
    Path table = folder.resolve("rows.tsv");
    Files.write(table, lines.stream().filter(line -> !line.startsWith("#")).toList());
    List<Map<String, String>> rows = Tsv.rows(table);
    assertThat(rows).hasSizeGreaterThan(50);
    for (Map<String, String> row : rows) {
      Map<String, String> host = new HashMap<>(row);
      host.values().removeIf("-"::equals);
      Constraint constraint = new Constraint("NVIDIA_REQUIRE_CUDA", row.get("expression"));
      Result result = constraint.on(host);
      assertThat(result).as(row.toString()).isEqualTo(RESULTS.get(row.get("result")));
      assertThat(result == Result.MET ? "" : constraint.message(result))
          .isEqualTo(row.getOrDefault("message", ""));
    }
  }
}
