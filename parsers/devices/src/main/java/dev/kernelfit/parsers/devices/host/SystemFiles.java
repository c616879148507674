package dev.kernelfit.parsers.devices.host;

import dev.kernelfit.parsers.text.TextFiles;
import java.io.IOException;
import java.nio.file.Path;

/** Reads the files in which a system describes itself. */
final class SystemFiles {
  private SystemFiles() {}

  /** Returns a file's text, or nothing on a system that lacks it. */
  static String read(Path root, String file) {
    try {
      return TextFiles.read(root.resolve(file));
    } catch (IOException absent) {
      return "";
    }
  }
}
