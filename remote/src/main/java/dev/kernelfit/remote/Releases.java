package dev.kernelfit.remote;

import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Inventory;
import java.io.IOException;
import java.util.List;

/** The versions of one package in its repositories. */
interface Releases extends AutoCloseable {
  /** Returns the newest first, without pre-releases and yanked ones. */
  List<String> versions() throws IOException;

  /** Returns what names one version as an input. */
  String nameOf(String version);

  /** Throws an {@linkplain Refusal#absent absence} if this version has no file that would do. */
  Inventory scan(String version, ScanOptions options) throws IOException;

  @Override
  default void close() {}
}
