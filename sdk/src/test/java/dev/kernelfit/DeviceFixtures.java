package dev.kernelfit;

import dev.kernelfit.testing.Needs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Our own small reports, one or more for each format. */
final class DeviceFixtures {
  private DeviceFixtures() {}

  static Path folder() {
    return Needs.project("parsers/devices/src/test/resources/reports");
  }

  static String text(String name) {
    try {
      return Files.readString(folder().resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
