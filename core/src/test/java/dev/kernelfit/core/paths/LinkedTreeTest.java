package dev.kernelfit.core.paths;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LinkedTreeTest {
  private static final Map<String, String> LINKS =
      Map.of("lib", "/usr/lib", "usr/lib/up", "../../../opt", "loop", "loop/x");

  // As path_resolution(7) describes: ".." is taken after a link, and stays at the root.
  @ParameterizedTest
  @CsvSource({"lib/k.so, usr/lib/k.so", "lib/../bin, usr/bin", "/./lib//up/k, opt/k", "loop,"})
  void followsLinksAndDots(String path, String real) {
    assertThat(LinkedTree.ofPaths(LINKS::get).resolve("", path))
        .isEqualTo(Optional.ofNullable(real));
  }
}
