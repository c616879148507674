package dev.kernelfit.parsers.command;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.kernelfit.core.CommandStep;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.Location;
import dev.kernelfit.parsers.command.Follower.Found;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Where the following stops. {@code RealStartTest} compares what is followed with real shells. */
class FollowerTest {
  private static final Set<String> PROGRAMS =
      Set.of("/bin/bash", "/usr/bin/env", "/app", "/bin/conda");

  private static List<CommandStep> steps(String script, String... arguments) {
    Follower.Root root =
        new Follower.Root() {
          @Override
          public Optional<Found> known(String path) {
            return path.equals("/run")
                ? Optional.of(
                    new Found(true, false, Follower.excerpt("#!/usr/bin/env bash\n" + script)))
                : Optional.of(new Found(true, true, Optional.empty()))
                    .filter(it -> PROGRAMS.contains(path));
          }

          @Override
          public Optional<Found> any(String path) {
            return Optional.empty();
          }

          @Override
          public boolean hasFolder(String path) {
            return path.equals("/bin");
          }

          @Override
          public String real(String path) {
            return path;
          }
        };
    return Follower.steps(
        ContainerImage.builder(Location.of("i")).addCommand("/run").addCommand(arguments).build(),
        root);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '^',
      textBlock =
          """
          exec "$@" => RUNS /app
          exec conda run -n base "$@" => RUNS /bin/conda
          cd /bin && ./gone && /app => MISSING ./gone
          shopt -s nullglob; exec "$@" => NOT_FOLLOWED line 2 of /run
          set -ef -o pipefail; source _activate_current_env.sh; exec "$@" => NOT_FOLLOWED line 2 of /run
          exec "$( bin_dir )/gmx" "${@}" => NOT_FOLLOWED line 2 of /run
          set -e; /gone && echo found; exec /app => NOT_FOLLOWED line 2 of /run
          /gone && echo found || /app => NOT_FOLLOWED line 2 of /run
          echo /app > /tmp/made; exec bash /tmp/made => NOT_FOLLOWED line 2 of /run
          set -e; /app; exec /made => NOT_FOLLOWED line 2 of /run
          exec $GIVEN_AT_THE_START => NOT_FOLLOWED line 2 of /run
          exec bash -lc /gone => NOT_FOLLOWED bash
          exec nvidia-smi => NOT_FOLLOWED nvidia-smi
          exec /run => NOT_FOLLOWED /run
          """)
  void blamesOnlyWhatIsSureToFail(String script, String last) {
    CommandStep step = Iterables.getLast(steps(script, "/app"));

    assertThat(step.kind() + " " + step.subject()).isEqualTo(last);
  }

  @Test
  void keepsOnlyTheVariablesThatDecideWhatLoads() {
    String script = "export TOKEN=secret HSA_OVERRIDE_GFX_VERSION=10.3.0\nCUDA_HOME=/x\nexec /app";

    assertThat(Iterables.getLast(steps(script)).environment())
        .isEqualTo(Map.of("HSA_OVERRIDE_GFX_VERSION", "10.3.0"));
  }

  @Test
  void endsOnAnyText() {
    List<String> pieces =
        List.of(
            "exec ",
            "export ",
            "A=",
            "$A",
            "${A:-",
            "}",
            "$(",
            "dirname ",
            ")",
            "\"",
            "'",
            "\\",
            "\n",
            "\r",
            " ",
            ";",
            "&&",
            "|",
            ">",
            "#",
            ":",
            "/app",
            ". /run",
            "cd ",
            "env ",
            "bash -c ",
            "$@",
            "-",
            "`");
    Random random = new Random(1);
    for (int i = 0; i < 20_000; i++) {
      String script =
          random
              .ints(random.nextInt(12), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(joining());

      assertThat(steps(script)).as(script).hasSizeBetween(2, 40);
    }
    for (String piece : pieces) {
      assertThat(steps(piece.repeat(Follower.LARGEST / piece.length())))
          .as(piece)
          .hasSizeBetween(2, 40);
    }
  }
}
