package dev.kernelfit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Location;
import dev.kernelfit.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RealPathsTest {
  @Test
  void aFolderUnderAnotherNameLeadsToItsRealPath(@TempDir Path folder) throws IOException {
    Path real = folder.toRealPath();
    Files.copy(Needs.project("parsers/binary/src/test/resources/libjit.so"), real.resolve("k.so"));
    assertThat(Inventories.scan(real).linkTargets()).isEmpty();
    assertThat(Inventories.scan(real, ScanOptions.defaults().withName("env")).linkTargets())
        .isEqualTo(Map.of(Location.of("env"), real.toString()));
  }
}
