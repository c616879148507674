package dev.kernelfit.rules.loader;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.io.Resources;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.rules.loader.Lookup.Source;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Agreement with glibc's ld.so and ldconfig, each run inside a generated tree. */
@Tag("slow")
class RealLoaderTest {
  private static final int TREES = Integer.getInteger("kernelfit.trees", 400);
  private static final Path LD_SO = Path.of("/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2");
  private static final Pattern MISSING = Pattern.compile("(\\S+) => not found");

  @TempDir Path folder;

  @Test
  void loadsTheSameFilesInTheSameOrderAndMissesTheSame() throws Exception {
    assumeTrue(Files.exists(LD_SO), "needs Debian or Ubuntu on x86-64");
    byte[] template = template();
    Files.write(
        folder.resolve("trace.c"),
        Resources.toByteArray(Resources.getResource(getClass(), "trace.c")));
    Run.in(folder, Needs.tool("gcc"), "trace.c", "-o", "trace").succeeded();
    Files.copy(LD_SO, folder.resolve("ld.so"));
    Set<Source> sources = EnumSet.noneOf(Source.class);
    // In the last, a link is called otherwise than the soname of its file.
    for (int seed : IntStream.concat(IntStream.range(0, TREES), IntStream.of(2478)).toArray()) {
      Path root = folder.resolve("tree" + seed);
      RandomTree tree = new RandomTree(root, template, seed);
      String trace = trace(root, tree);
      Inventory image = tree.inventory();
      Loader loader = Loader.over(List.of(image), List.of());
      List<Lookup> lookups =
          loader.start(loader.entryPoint(image.containerImages().get(0)).orElseThrow()).lookups();
      assertThat(lookups.stream().filter(Lookup::isMissing).map(it -> fileName(it.name())))
          .as(() -> root + "\n" + trace + describe(lookups))
          .containsExactlyElementsOf(
              MISSING.matcher(trace).results().map(it -> fileName(it.group(1))).toList());
      lookups.forEach(lookup -> sources.add(lookup.source()));
    }
    assertThat(sources).isEqualTo(EnumSet.complementOf(EnumSet.of(Source.PROGRAM_FOLDER)));
  }

  private byte[] template() throws IOException, InterruptedException {
    List<Object> link =
        new ArrayList<>(List.of(Needs.tool("gcc"), "-shared", "-nostdlib", "-s", "empty.c"));
    link.addAll(List.of("-Wl,--no-as-needed,-z,noseparate-code,-z,norelro", "-L.", "-o"));
    Files.writeString(folder.resolve("empty.c"), "int unused;");
    List<Object> template = new ArrayList<>(link);
    template.addAll(List.of("template.so", "-Wl,-rpath," + RandomTree.ROOM));
    for (int i = 1; i < RandomTree.ENTRIES; i++) {
      link.add("lib" + i + ".so");
      Run.in(folder, link.toArray()).succeeded();
      link.remove(link.size() - 1);
      template.add("-l" + i);
    }
    Run.in(folder, template.toArray()).succeeded();
    return Files.readAllBytes(folder.resolve("template.so"));
  }

  private String trace(Path root, RandomTree tree) throws IOException, InterruptedException {
    Files.createLink(root.resolve("ld.so"), folder.resolve("ld.so"));
    Run.in(folder, "/sbin/ldconfig", "-r", root).succeeded();
    Run run =
        Run.in(
            folder,
            "./trace",
            root,
            RandomTree.WORKING_FOLDER,
            RandomTree.PROGRAM,
            "LD_LIBRARY_PATH=" + tree.libraryPath);
    assumeTrue(!run.output().startsWith("trace: Operation not"), "needs root or user namespaces");
    return run.succeeded();
  }

  private static String describe(List<Lookup> lookups) {
    return lookups.stream()
        .map(
            it ->
                it.name() + " " + it.source() + " " + it.library().map(GpuBinary::name).orElse(""))
        .collect(joining("\n"));
  }

  private static String fileName(String name) {
    return Location.parse(name).fileName();
  }
}
