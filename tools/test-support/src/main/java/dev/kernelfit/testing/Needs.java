package dev.kernelfit.testing;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * What a test needs beyond the checkout. Without it the test is skipped, or fails when the build
 * runs with {@code -Dkernelfit.requireAll}. Call these inside the test method or a test factory, so
 * that the skip is counted.
 */
public final class Needs {
  private Needs() {}

  /** Returns a file of this checkout. */
  public static Path project(String relative) {
    return Path.of(System.getProperty("kernelfit.root", "."), relative).normalize();
  }

  /** Returns a file or folder of the reference data beside the checkout. */
  public static Path shared(String relative) {
    Path path = Path.of(System.getProperty("kernelfit.shared", "../shared"), relative).normalize();
    require(Files.exists(path), path.toString());
    return path;
  }

  /** Returns the program of this name on the PATH. */
  public static Path tool(String name) {
    Optional<Path> found =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv().getOrDefault("PATH", ""))
            .map(folder -> Path.of(folder, name))
            .filter(Files::isExecutable)
            .findFirst();
    require(found.isPresent(), name + " on the PATH");
    return found.orElseThrow();
  }

  /** For a test that changes its root folder. */
  public static void root() {
    require(System.getProperty("user.name").equals("root"), "root");
  }

  private static void require(boolean present, String what) {
    if (Boolean.getBoolean("kernelfit.requireAll")) {
      assertTrue(present, "needs " + what);
    }
    assumeTrue(present, "needs " + what);
  }
}
