package dev.kernelfit;

import dev.kernelfit.core.Inventory;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.net.URLConnection;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** Reads libraries that are resources. */
final class ClassPathLibraries {
  private ClassPathLibraries() {}

  /** Takes a name that starts with a slash, which the inventory gets too. */
  static Optional<Inventory> read(ClassLoader classes, String name) throws IOException {
    URL url = classes.getResource(name.substring(1));
    if (url == null) {
      return Optional.empty();
    }
    if (url.getProtocol().equals("file")) {
      // Read by position, a file needs no copy.
      Path file = Path.of(URI.create(url.toString().replace(" ", "%20")));
      return Optional.of(
          Inventories.scan(file, ScanOptions.defaults().withName(name)).toBuilder()
              .linkTargets(Map.of())
              .build());
    }
    URLConnection library = url.openConnection();
    library.setUseCaches(false); // or the jar would stay open
    try (InputStream in = library.getInputStream()) {
      return Optional.of(Inventories.scan(in, ScanOptions.defaults().withName(name)));
    }
  }
}
