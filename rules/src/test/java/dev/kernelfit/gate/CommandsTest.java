package dev.kernelfit.gate;

import static dev.kernelfit.gate.LinkedFile.at;
import static dev.kernelfit.gate.LinkedFile.folder;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.CommandStep;
import dev.kernelfit.core.CommandStep.Kind;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.rules.ApplicationVerdict;
import dev.kernelfit.rules.Compat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an image's command and its system mean for the answer, by docs/containers.md. */
class CommandsTest {
  private static final Gate GATE =
      Gate.forFleet(
          Fleet.of(
              List.of(
                  Images.gpu("7.5@580.65.06").toBuilder()
                      .os(HostOs.LINUX)
                      .cpu(HostCpu.X86_64)
                      .build())));
  private static final String LD_SO = "/lib/ld-linux-x86-64.so.2";
  private static final CommandStep PYTHON = CommandStep.builder(Kind.RUNS, "/bin/python").build();

  private static ContainerImage.Builder starting(CommandStep... steps) {
    return Images.config("i").addCommand("/bin/python").addSteps(steps);
  }

  private static Inventory.Builder image(ContainerImage.Builder config, LinkedFile... files) {
    return folder("i", files).toBuilder()
        .addBinaries(at("i!" + LD_SO).build(), at("i!/bin/python").startedBy(LD_SO).build())
        .addContainerImages(config.build());
  }

  private static LinkedFile kernels() {
    return at("i!/opt/libk.so").with("sm_75");
  }

  private static int status(Gate gate, Inventory.Builder input) {
    return gate.check(List.of(input.build())).status().exitCode();
  }

  @Test
  void pythonIsAGuessAndABrokenToolDoesNotMatter() {
    Inventory.Builder image =
        image(
            starting(PYTHON), kernels(), at("i!/bin/tool").startedBy(LD_SO).needing("libgone.so"));

    assertThat(status(GATE, image)).isZero();
    assertThat(Compat.check(image.build(), Images.gpu("7.5@580")).notes())
        .anyMatch(
            it -> it.id().equals("command-not-followed") && it.text().contains("/bin/python"));
  }

  @ParameterizedTest
  @CsvSource({
    "env/lib/libstdc++.so.6, GLIBCXX_3.4.30, 0",
    "env/lib/libstdc++.so.6, GLIBCXX_3.4.29, 1",
    "env/x86_64-conda-linux-gnu/sysroot/lib/libstdc++.so.6, GLIBCXX_3.4.30, 1",
    "conda/pkgs/libstdcxx/lib/libstdc++.so.6, GLIBCXX_3.4.30, 1"
  })
  void aRequiredFilesLibraryHasToBeSomewhereWithItsVersion(
      String path, String version, int status) {
    Inventory.Builder image =
        image(
                starting(PYTHON),
                kernels()
                    .requiring("libstdc++.so.6", "GLIBCXX_3.4.30")
                    .needing("libnvidia-ml.so.1"),
                at("i!/usr/lib/libstdc++.so.6").defining("GLIBCXX_3.4.21"),
                at("i!/" + path).defining(version))
            .addDataFiles(Location.parse("i!/conda/pkgs/urls.txt"));

    assertThat(status(GATE, image)).isEqualTo(status);
  }

  @Test
  void theCommandHasToStartWhateverTheEntry() {
    Inventory.Builder image =
        image(starting(CommandStep.builder(Kind.MISSING, "/ap").build()), kernels());

    assertThat(Images.answer(GATE.withEntry("libk.so").check(List.of(image.build()))))
        .isEqualTo("FAILS bad-command");
  }

  @Test
  void anImageInFormat1GivesNoAlarmAndSaysWhy() {
    Inventory image =
        image(starting(), kernels().needing("libc.so.6")).knowsPackages(false).build();
    ApplicationVerdict verdict = Compat.check(image, Images.gpu("7.5@580"));

    assertThat(verdict.loads()).isTrue();
    assertThat(verdict.notes()).anyMatch(it -> it.text().contains("Save it again"));
  }

  @ParameterizedTest
  @CsvSource({"good.sh, 0", "no-path.sh, 1", "other.sh, 1"})
  void aWrapperStandsForItsProgramAndAnyOtherScriptForAll(String entry, int status) {
    CommandStep.Builder app = CommandStep.builder(Kind.RUNS, "/app");
    ContainerImage.Builder config =
        starting(PYTHON)
            .putWrappers("/no-path.sh", app.build())
            .putWrappers("/good.sh", app.putEnvironment("LD_LIBRARY_PATH", "/opt").build());
    Inventory.Builder image =
        image(
                config,
                kernels(),
                at("i!/app").startedBy(LD_SO).needing("libk.so"),
                at("i!/unused").with("sm_90"))
            .addScripts(Location.parse("i!/" + entry));

    assertThat(status(GATE.withEntry(entry), image)).isEqualTo(status);
  }

  @ParameterizedTest
  @CsvSource({"libmine.so, 1", "libpng16.so.16, 0", "libbfd-2.42-system.so, 0"})
  void aProgramOfASelfContainedFolderBringsItsOwnLibraries(String name, int status) {
    Inventory folder =
        folder("f", at("f/libk.so").with("sm_75"), at("f/app").startedBy(LD_SO).needing(name));

    assertThat(status(GATE.selfContained(), folder.toBuilder())).isEqualTo(status);
    assertThat(status(GATE, folder.toBuilder())).isZero();
  }
}
