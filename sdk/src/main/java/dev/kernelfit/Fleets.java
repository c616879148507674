package dev.kernelfit;

import dev.kernelfit.core.Fleet;
import dev.kernelfit.parsers.devices.fleet.FleetSources;
import dev.kernelfit.parsers.devices.fleet.FleetWriter;
import dev.kernelfit.parsers.devices.host.LocalProbe;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CancellationException;

/**
 * Makes a {@link Fleet} from reports, names and this machine, and saves it.
 *
 * <pre>{@code
 * Fleet fleet = Fleets.resolve(List.of("node1.txt", "fleet.jsonl", "T4@535"), Path.of(""));
 * Fleets.write(fleet, System.out);
 * }</pre>
 *
 * <p>Bad input is never thrown. An argument, file or record that cannot be read is among {@link
 * Fleet#unread}, and all the others are kept. All methods are thread-safe, and throw {@link
 * CancellationException} if the thread is interrupted.
 */
public final class Fleets {
  private Fleets() {}

  /**
   * Reads what a user gave as devices. Each argument is the report, cluster listing, fleet file or
   * folder of them that has that name, if there is one, and otherwise a description as {@link
   * Devices#of} takes it.
   *
   * @param folder what a relative file name starts from
   */
  public static Fleet resolve(List<String> arguments, Path folder) {
    return FleetSources.resolveAll(arguments, folder);
  }

  /**
   * Reads a report or a fleet file from a stream, and leaves the stream open. It opens no file that
   * the text names.
   *
   * @param name what messages call the stream, and the name of a machine that has no other
   */
  public static Fleet read(InputStream in, String name) {
    return FleetSources.readOrUnread(in, name);
  }

  /**
   * Reads a text, such as an editor's unsaved buffer, as if a file held it. A bad line of a plain
   * fleet file is among {@link Fleet#unread}, with the file's name and its {@link
   * dev.kernelfit.core.Unread#line}.
   *
   * @param file what messages call the text, and where the files that it names are looked for. It
   *     is not opened, and need not exist.
   */
  public static Fleet parse(CharSequence text, Path file) {
    return FleetSources.readOrUnread(text, file);
  }

  /** Returns this machine, probed as {@link Devices#localReport} describes. */
  public static Fleet local() {
    return LocalProbe.thisMachine();
  }

  /**
   * Writes the fleet file: a line of JSON for each GPU, failure and unread input. Warnings are not
   * saved.
   *
   * @throws IOException if {@code out} throws it
   */
  public static void write(Fleet fleet, Appendable out) throws IOException {
    FleetWriter.write(fleet, out);
  }
}
