package dev.kernelfit.remote;

import dev.kernelfit.Inventories;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** A file at an address of HTTPS. */
final class Addresses {
  private static final Pattern DIGEST = Pattern.compile("[#&](sha\\d+|md5)=([^&]+)");

  private Addresses() {}

  /** Returns what pip's {@code #sha256=} says. */
  static Optional<String> digestIn(String address) {
    return DIGEST
        .matcher(address.replaceFirst("[^#]*", ""))
        .results()
        .map(it -> it.group(1) + ":" + it.group(2))
        .findFirst();
  }

  /** It is saved first, so that it may be anything that a local file may be. */
  static List<Inventory> scanAll(String text, Environment environment, ScanOptions options)
      throws IOException {
    URI address = Http.address(text, "it");
    String fileName =
        Location.of(String.valueOf(address.getPath()))
            .fileName()
            .replaceAll("[^\\w.+-]|^\\.*$", "_");
    Path folder = Files.createTempDirectory("kernelfit");
    Path file = folder.resolve(fileName);
    try (InputStream in =
        new Http(new Connections(environment, List.of()), address)
            .download(address, -1, digestIn(text))) {
      Files.copy(in, file);
      return Inventories.scanAll(file, options);
    } finally {
      Files.deleteIfExists(file);
      Files.delete(folder);
    }
  }
}
