package dev.kernelfit;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.diagnosis.Diagnosis;
import dev.kernelfit.parsers.errors.Excerpt;
import dev.kernelfit.parsers.text.TextFiles;
import dev.kernelfit.rules.Finding;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Explains a failure from what its user has at hand: an error message or a whole log, perhaps with
 * a device report and a compile line in the same text.
 *
 * <pre>{@code
 * Finding likeliest = Failures.explain(log).get(0);
 * System.err.println(likeliest.explanation());
 * likeliest.fixes().forEach(System.err::println);
 * }</pre>
 *
 * <p>Only the text and the arguments count: nothing is run, and this machine is not looked at.
 */
public final class Failures {
  private Failures() {}

  /**
   * Explains a failure from its text alone.
   *
   * @param text the text as it is, with any timestamps, colour codes, quoting or prose
   * @return at least one finding, the likeliest first. An unrelated error has the cause {@link
   *     Cause#NOT_COMPATIBILITY}, and text with nothing known {@link Cause#UNRECOGNISED}.
   * @throws InvalidInputException if the text has more than 32 Mi characters
   * @throws CancellationException if the thread is interrupted
   */
  public static List<Finding> explain(CharSequence text) {
    return explain(text, List.of(), List.of());
  }

  /**
   * Explains a failure from a saved log.
   *
   * @param log a file in UTF-8, or what its byte order mark says
   * @return at least one finding, as for {@link #explain(CharSequence)}
   * @throws InvalidInputException if it is a folder, or has more than 32 Mi characters
   * @throws IOException if it cannot be read
   * @throws CancellationException if the thread is interrupted
   */
  public static List<Finding> explain(Path log) throws IOException {
    if (Files.isDirectory(log)) {
      throw new InvalidInputException(log + ": is a folder, not a text file");
    }
    try (InputStream in = Files.newInputStream(log)) {
      return explain(readExcerpt(in, log.toString()));
    }
  }

  /**
   * Explains a failure whose binaries or GPUs are known. Either list may be empty; one that is not
   * replaces what the text says on that point.
   *
   * @param text the text as it is, with any timestamps, colour codes, quoting or prose
   * @param binaries the program and any of its libraries
   * @param devices the GPUs that it may have run on
   * @return at least one finding, as for {@link #explain(CharSequence)}
   * @throws InvalidInputException if the text has more than 32 Mi characters
   * @throws CancellationException if the thread is interrupted
   */
  public static List<Finding> explain(
      CharSequence text, List<GpuBinary> binaries, List<Device> devices) {
    return explain(text, Inventory.builder("").binaries(binaries).build(), devices);
  }

  /**
   * Explains a failure of a whole application, such as a jar, a folder or a container image, which
   * is judged as {@code Compat.check} does.
   *
   * @param text the text as it is
   * @param application what was run, from {@link Inventories}
   * @param devices the GPUs that it may have run on, or none to take those of the text
   * @return at least one finding, as for {@link #explain(CharSequence)}
   * @throws InvalidInputException if the text has more than 32 Mi characters
   * @throws CancellationException if the thread is interrupted
   */
  public static List<Finding> explain(
      CharSequence text, Inventory application, List<Device> devices) {
    return Diagnosis.of(text, application, devices);
  }

  /**
   * Reads a log to its end, and returns the passages that {@code explain} would use: all of a short
   * log, and little of a long one. Use it for standard input, to join several logs into one text,
   * or to explain a log with its binaries and devices. The stream is left open.
   *
   * @param in UTF-8, or what its byte order mark says
   * @param name what to call it in a message
   * @return text for {@link #explain(CharSequence, List, List)}
   * @throws InvalidInputException if it has more than 32 Mi characters
   * @throws IOException if it cannot be read
   * @throws CancellationException if the thread is interrupted
   */
  public static String readExcerpt(InputStream in, String name) throws IOException {
    try {
      return Excerpt.of(TextFiles.open(in));
    } catch (InvalidInputException tooLarge) {
      throw new InvalidInputException(name + ": " + tooLarge.getMessage(), tooLarge);
    }
  }

  /**
   * Reads a whole text into memory, and leaves the stream open. For a log, {@link #readExcerpt} is
   * faster and needs little memory.
   *
   * @param in UTF-8, or what its byte order mark says
   * @param name what to call it in a message
   * @return its text
   * @throws InvalidInputException if it is larger than 32 MiB
   * @throws IOException if it cannot be read
   */
  public static String readText(InputStream in, String name) throws IOException {
    return TextFiles.read(in, name);
  }
}
