package dev.kernelfit.core.facts;

import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.RocmVersion;
import java.util.List;
import java.util.stream.Stream;

/** The drivers and ROCm releases that many machines have. No verdict depends on them. */
public final class FamiliarReleases {
  private FamiliarReleases() {}

  public static List<DriverVersion> drivers() {
    return of("driver").map(DriverVersion::parse).toList();
  }

  public static List<RocmVersion> rocm() {
    return of("rocm").map(RocmVersion::parse).toList();
  }

  private static Stream<String> of(String software) {
    return Table.load("familiar-releases.tsv").stream()
        .filter(row -> row.get("software").equals(software))
        .flatMap(row -> row.list("releases").stream());
  }
}
