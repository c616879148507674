package dev.kernelfit.reports;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The HTML and Markdown of check, matrix and diff. */
class PagesTest {
  private static final String NAME = "<img src=x onerror=\"alert(1)\">[a](b)|*c*&amp;.so";

  @TempDir Path folder;

  private String report(String kind, String ending) throws IOException {
    Inventory jar =
        Inventory.builder("app.jar")
            .addBinaries(Samples.binary(Location.of("app.jar").member(NAME), "sm_75"))
            .build();
    Inventory earlier = Inventory.of(Samples.binary("libk.so", "sm_90"));
    Gate everywhere = Gate.forEveryArchitecture();
    Report report =
        switch (kind) {
          case "check" -> Samples.report(Fleet.of(List.of(Samples.T4, Samples.H100)), jar);
          case "diff" -> Report.of(everywhere.diff(List.of(earlier), List.of(jar)));
          default -> Report.of(everywhere.matrix(List.of(jar)));
        };
    Path file = folder.resolve(kind + ending);
    report.save(file);
    return Files.readString(file);
  }

  @ParameterizedTest
  @ValueSource(strings = {"check", "matrix", "diff"})
  void aPageStandsAloneAndHasEachCauseAndFixInItsCell(String kind) throws IOException {
    assertThat(report(kind, ".html"))
        .doesNotContainPattern("<(script|link|img|iframe|a)\\b|url\\(|@import|https?:")
        .contains("&lt;img src=x onerror=&quot;alert(1)&quot;&gt;[a](b)|*c*&amp;amp;.so")
        .containsPattern("<details[^\n]*&#10007; FAILS[^\n]*Cause: [^\n]*Fix[^\n]*</details>");
  }

  @ParameterizedTest
  @ValueSource(strings = {"check", "matrix", "diff"})
  void namesStayTextInMarkdown(String kind) throws IOException {
    assertThat(report(kind, ".md"))
        .contains("|---|", "\\<img src=x onerror=\"alert(1)\"\\>\\[a\\](b)\\|\\*c\\*\\&amp;.so")
        .doesNotContainPattern("(?<!\\\\)<");
  }

  @Test
  @Tag("slow")
  void aBrowserShowsTheColoursAndOpensAReasonOnAClick() throws Exception {
    Path chromium = Needs.tool("chromium");
    String html = report("matrix", ".html");
    Path picture = folder.resolve("matrix.png");
    browse(chromium, "matrix.html", "--window-size=1200,800", "--screenshot=" + picture);
    BufferedImage image = ImageIO.read(picture.toFile());
    int[] pixels =
        image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth());

    // NATIVE and FAILS each fill far more than their samples in the key.
    for (int colour : new int[] {0xffc5ebcf, 0xfff7c9c5}) {
      assertThat(Arrays.stream(pixels).filter(it -> it == colour).count()).isGreaterThan(5_000);
    }

    // The page allows no script, so the one that clicks goes into a copy without that rule.
    String script =
        """
        <script>
        const cells = document.querySelectorAll('summary.fails');
        const shown = () => [...document.querySelectorAll('.why')].filter(it => it.checkVisibility());
        const before = shown().length;
        cells[1].click();
        cells[0].click();
        document.title = ['seen', before, shown().length, /Cause: /.test(shown()[0].innerText),
            document.images.length, document.body.innerText.includes('<img src=x')].join(' ');
        </script>
        """;
    Files.writeString(
        folder.resolve("clicked.html"),
        html.replaceFirst("<meta http-equiv[^>]*>", "").replace("</body>", script + "</body>"));
    assertThat(browse(chromium, "clicked.html", "--dump-dom"))
        .contains("<title>seen 0 1 true 0 true</title>");
  }

  private String browse(Path chromium, String page, String... options) throws Exception {
    List<Object> command =
        new ArrayList<>(
            List.of(
                chromium,
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + Files.createTempDirectory(folder, "profile")));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox"); // it does not start as root otherwise
    }
    command.addAll(List.of(options));
    command.add(folder.resolve(page).toUri());
    return Run.in(folder, command.toArray()).succeeded();
  }
}
