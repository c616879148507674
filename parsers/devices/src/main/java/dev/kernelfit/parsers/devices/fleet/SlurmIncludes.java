package dev.kernelfit.parsers.devices.fleet;

import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.parsers.clusters.slurm.SlurmParser;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts in the files that slurm.conf or gres.conf includes. The parser reports a line that is left.
 */
final class SlurmIncludes {
  private static final Pattern SETTING = Pattern.compile("\\s*+(?:#.*|[A-Za-z]++ ?=.*)?");
  private static final Pattern OF_SLURM =
      Pattern.compile(
          "(?im)^[ \\t]*+(?:NodeName|ClusterName|SlurmctldHost|GresTypes|AutoDetect)=|^Name=gpu ");
  private static final int MOST_FILES = 1000;

  private int files;
  private long length;

  private SlurmIncludes() {}

  /** Changes only a file that the user named, and that holds Slurm's settings and nothing else. */
  static String expand(String text, Origin origin) {
    return origin.open().size() == 1 && OF_SLURM.matcher(text).find() && isSettings(text)
        ? new SlurmIncludes().include(text, origin)
        : text;
  }

  private static boolean isSettings(String text) {
    return Paste.clean(text)
        .replace("\\\n", " ")
        .lines()
        .allMatch(
            line -> SETTING.matcher(line).matches() || SlurmParser.INCLUDE.matcher(line).matches());
  }

  private String include(String text, Origin origin) {
    return SlurmParser.INCLUDE
        .matcher(text)
        .replaceAll(
            line ->
                origin
                    .existing(line.group(1))
                    .filter(Files::isRegularFile)
                    .flatMap(file -> read(file, origin))
                    .map(Matcher::quoteReplacement)
                    .orElse("$0"));
  }

  private Optional<String> read(Path file, Origin origin) {
    try {
      length += Files.size(file);
      if (++files > MOST_FILES || length > TextFiles.MAX_BYTES) {
        return Optional.empty();
      }
      // Slurm looks for every file beside the main one.
      Origin inner = new Origin(origin.folder(), origin.enter(file).open(), origin.opened());
      return Optional.of(TextFiles.read(file))
          .filter(SlurmIncludes::isSettings)
          .map(text -> include(text, inner) + "\n");
    } catch (IOException | InvalidInputException unreadable) {
      return Optional.empty();
    }
  }
}
