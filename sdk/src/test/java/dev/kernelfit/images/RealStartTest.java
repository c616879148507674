package dev.kernelfit.images;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Joiner;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.io.Resources;
import dev.kernelfit.Devices;
import dev.kernelfit.Inventories;
import dev.kernelfit.core.Cause;
import dev.kernelfit.rules.ApplicationVerdict;
import dev.kernelfit.rules.Compat;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Agreement with Linux, dash, bash and the loaders of glibc and musl, on generated images. */
@Tag("slow")
class RealStartTest {
  private static final int IMAGES = Integer.getInteger("kernelfit.images", 300);
  private static final Set<Cause> OF_THE_START = Set.of(Cause.MISSING_LIBRARY, Cause.BAD_COMMAND);

  @TempDir Path parts;
  @TempDir Path folder;

  @Test
  void failsJustTheImagesThatDoNotStart() throws Exception {
    Needs.root();
    Stream.of("gcc", "musl-gcc", "tini", "tar").forEach(Needs::tool);
    for (String name : List.of("parts.sh", "start.c")) {
      Files.write(
          parts.resolve(name), Resources.toByteArray(Resources.getResource(getClass(), name)));
    }
    Run.in(parts, "sh", "parts.sh").succeeded();
    List<String> disagreements = new ArrayList<>();
    int started = 0;
    for (int seed = 0; seed < IMAGES; seed++) {
      Path work = folder.resolve("image" + seed);
      RandomImage image = new RandomImage(work.resolve("root"), parts, seed);
      image.save(work.resolve("saved"));
      // NVIDIA's toolkit refreshes the cache, and AMD's documented start only passes devices.
      boolean isNvidia = seed % 3 > 0;
      if (isNvidia) {
        image.ldconfig();
      }
      String output = start(image);
      boolean starts = output.contains("started");
      ApplicationVerdict verdict =
          Compat.check(
              Inventories.scan(work.resolve("saved")),
              Devices.of(isNvidia ? "H100@580" : "gfx90a"));
      boolean isRefused =
          verdict.verdicts().stream()
              .flatMap(it -> it.cause().stream())
              .anyMatch(OF_THE_START::contains);
      boolean isGuess =
          !image.isPlain
              && verdict.notes().stream().anyMatch(it -> it.id().equals("command-not-followed"));
      if ((starts ? isRefused : !isRefused && !isGuess)
          || (isNvidia && verdict.loads() == isRefused)) {
        disagreements.add(
            Joiner.on('\n')
                .join(
                    "image " + seed,
                    image.command,
                    image.environment,
                    image.workingFolder,
                    image.story,
                    output,
                    verdict,
                    verdict.notes()));
      }
      started += starts ? 1 : 0;
      MoreFiles.deleteRecursively(work, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    assertThat(disagreements).isEmpty();
    assertThat(started).isBetween(IMAGES / 5, IMAGES * 4 / 5);
  }

  private String start(RandomImage image) throws IOException, InterruptedException {
    List<Object> line = new ArrayList<>(List.of("./start", image.root, image.workingFolder));
    line.addAll(image.variables());
    line.add("--");
    line.addAll(image.command);
    return Run.in(parts, line.toArray()).output();
  }
}
