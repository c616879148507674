package dev.kernelfit;

import com.google.common.collect.ImmutableMap;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Unread;
import dev.kernelfit.parsers.files.IoErrors;
import dev.kernelfit.parsers.flags.BuildLanguage;
import dev.kernelfit.parsers.flags.BuildReader;
import dev.kernelfit.parsers.flags.buildsystems.cmake.configured.ConfiguredFolder;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/**
 * Tells what a build file, or a folder that CMake has configured, would compile.
 *
 * <pre>{@code
 * FlagOptions options = FlagOptions.defaults().withDefinition("USE_CUDA", "ON");
 * Inventory planned = Builds.scan(Path.of("CMakeLists.txt"), options);
 * }</pre>
 *
 * <p>A file is read as what its name says it is. What cannot be followed is never guessed: the
 * binary then has a doubt that names the line. Nothing is run, and no environment variable is read.
 */
public final class Builds {
  private Builds() {}

  /** Returns whether the file's name is that of a build file. The file need not exist. */
  public static boolean isBuildFile(Path file) {
    return BuildLanguage.of(file).isPresent();
  }

  /** Returns whether CMake has configured this folder, or this file is its cache. */
  public static boolean isConfiguredFolder(Path path) {
    return ConfiguredFolder.isAt(path);
  }

  /**
   * Reads a text, such as an editor's unsaved buffer, as the content of a file. The files that it
   * includes, and the CMake project around it, are read from disk; the options' folder is not used.
   * Half-typed text never gives an exception, and a file that is no {@linkplain #isBuildFile build
   * file} has no settings. On interrupt, reading stops with a {@link CancellationException}.
   */
  public static BuildSettings parse(Path file, CharSequence text, FlagOptions options) {
    return new BuildSettings(content -> options.reader().read(file, content), text.toString());
  }

  /**
   * Like {@link #parse}, but keeps apart the builds that one file describes, such as its presets or
   * configurations, as {@link #scan} does. The keys are their names, in the order of the text. A
   * file with one nameless build, or with none, has the empty name alone.
   */
  public static Map<String, BuildSettings> parseEach(
      Path file, CharSequence text, FlagOptions options) {
    BuildReader reader = options.reader();
    ImmutableMap.Builder<String, BuildSettings> builds = ImmutableMap.builder();
    reader
        .readParts(file, text.toString())
        .forEach(
            (name, parsed) ->
                builds.put(
                    name,
                    new BuildSettings(
                        edited -> reader.readParts(file, edited).getOrDefault(name, parsed),
                        parsed)));
    return builds.buildOrThrow();
  }

  /**
   * Lists what a build file or a configured CMake folder builds. A file has a binary for each of
   * its presets or configurations. A configured folder has one for each of CMake's targets with GPU
   * code, whose runtime is the folder's toolkit. What is missing, or would be rejected by the
   * compiler, is no exception but an {@link Unread} of the inventory.
   */
  public static Inventory scan(Path path, FlagOptions options) throws InterruptedIOException {
    String reason;
    try {
      return options.reader().scan(path);
    } catch (IOException e) {
      reason = IoErrors.cause(e);
    } catch (InvalidInputException | CancellationException e) {
      reason = String.valueOf(e.getMessage()).replace(path + ": ", "");
    }
    IoErrors.stopIfInterrupted();
    return Inventory.of(Unread.of(path.toString(), Unread.Kind.BAD_INPUT, reason));
  }

  /**
   * Finds a folder in which CMake has configured the project of this build file, since the file was
   * last saved. It looks up to three levels below the project's root, as in {@code
   * out/build/debug}.
   */
  public static Optional<Path> findConfiguredFolder(Path buildFile) {
    return ConfiguredFolder.findFor(buildFile);
  }
}
