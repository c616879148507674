package dev.kernelfit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.paths.SealedPaths;
import dev.kernelfit.rules.loader.Loader;
import dev.kernelfit.testing.Needs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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
        .isEqualTo(Map.of(Location.of("env"), SealedPaths.of(real.toString())));
  }

  @Test
  void aSavedFolderHidesWhereItLayAndAbsoluteSearchPathsStillLeadIntoIt(@TempDir Path folder)
      throws Exception {
    Needs.tool("gcc");
    Path app = Files.createDirectories(folder.toRealPath().resolve("private-name/app"));
    Files.writeString(app.resolve("k.c"), "int main() { return 0; }");
    String build =
        "mkdir lib; gcc -shared k.c -o lib/libmine.so; gcc k.c -o run -Wl,--no-as-needed -Llib -lmine -Wl,-rpath,$PWD/lib; ./run";
    assertThat(new ProcessBuilder("sh", "-ec", build).directory(app.toFile()).start().waitFor())
        .isZero();
    Path saved = folder.resolve("saved");
    Inventories.save(List.of(Inventories.scan(app, ScanOptions.defaults().withName("app"))), saved);
    Inventory inventory = Inventories.scan(saved);

    assertThat(inventory.links().toString()).doesNotContain("private-name");
    Loader loader = Loader.over(List.of(inventory), List.of());
    assertThat(loader.start(loader.file(app + "/run").orElseThrow()).loaded())
        .extracting(GpuBinary::name)
        .containsExactly("app/run", "app/lib/libmine.so");
  }
}
