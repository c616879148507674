package dev.kernelfit;

import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.StreamedFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;

/**
 * A file that lies elsewhere, such as a layer in a registry, for {@link Inventories}.
 *
 * @param path its name, with a slash between the parts
 * @param size in bytes, or -1 if that is not known
 * @param digest such as "sha256:" and hex digits. With a {@link ScanCache} that has it, the file is
 *     not opened, so its stream must throw at the last byte if the content has another
 */
public record StoredFile(String path, long size, Optional<String> digest, Opener opener) {
  /** Opens the file, on any thread. The scan closes it. */
  @FunctionalInterface
  public interface Opener {
    InputStream open() throws IOException;
  }

  Entry.File entry() {
    Entry.Opener content =
        () -> {
          InputStream in = opener.open();
          return new StreamedFile(in, size, in);
        };
    return new Entry.File(path, size, false, content, digest);
  }
}
