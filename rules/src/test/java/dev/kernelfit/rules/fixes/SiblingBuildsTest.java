package dev.kernelfit.rules.fixes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.Table;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The expected builds are those of PyTorch's RELEASE.md, JAX's .bazelrc and CuPy's build script.
 */
class SiblingBuildsTest {
  @ParameterizedTest
  @CsvSource({
    "PIP, torch, 2.11.0+cu130, 7.0, 580, torch 2.11.0+cu126",
    "PIP, torch, 2.11.0+cu130, 8.0, 550, torch 2.11.0+cu126",
    "PIP, torch, 2.11.0+cu130, 12.0, 570, torch 2.11.0+cu128",
    "PIP, torch, 2.8.0+cu128, 6.1, 570, torch 2.8.0+cu126",
    "PIP, torch, 2.7.1+cu126, 8.0, 470, torch 2.7.1+cu118",
    "PIP, cupy_cuda13x, 14.0.1, 7.0, 535, cupy-cuda12x 14.0.1",
    "PIP, jax-cuda13-pjrt, 0.9.0, 8.0, 550, jax-cuda12-plugin 0.9.0",
    "CONDA, libtorch, 2.10.0, 7.0, 535, libtorch 2.10.0 cuda129",
    "MAVEN, onnxruntime_gpu, 1.22.0, 12.0, 570, onnxruntime_gpu 1.29.0",
    // No build has Blackwell, none runs on that driver, the table knows of no fault, or not this
    // release.
    "PIP, torch, 2.6.0+cu126, 12.0, 580, ",
    "PIP, torch, 2.11.0+cu130, 8.0, 470, ",
    "PIP, torch, 2.11.0+cu130, 7.5, 580, ",
    "PIP, torch, 2.1.0+cu121, 7.0, 535, ",
    "PIP, torch, 2.11.0.dev1+cu130, 7.0, 535, "
  })
  void offersOnlyABuildThatLoads(
      SoftwarePackage.Kind kind,
      String name,
      String version,
      String gpu,
      String driver,
      String expected) {
    SoftwarePackage installed =
        SoftwarePackage.builder(kind, name, version, Location.of("")).build();
    Device device =
        Device.builder(gpu, Vendor.NVIDIA)
            .addArchitectures(Architecture.parse(gpu))
            .driver(DriverVersion.parse(driver))
            .build();

    assertThat(
            SiblingBuilds.fitting(installed, Optional.empty(), List.of(device))
                .map(it -> ((SiblingBuilds.Sibling) it).build()))
        .isEqualTo(Optional.ofNullable(expected));
  }

  @Test
  void eachBuildsToolkitCanBuildItsTargets() {
    for (Table.Row row : Table.load("sibling-builds.tsv")) {
      assertThat(row.list("targets"))
          .as(row.get("build"))
          .allMatch(
              it -> Toolkit.parse(row.get("cuda")).canBuild((GencodeTarget) Target.parse(it)));
      assertThat(row.find("source")).isPresent();
    }
  }
}
