package dev.kernelfit.parsers.inventory;

import java.util.Optional;

/**
 * Keeps what was learned from layers and archives, for later scans by the same release. A key is a
 * part's digest, followed by the options that its result depends on. Any thread may call it.
 */
public interface PartStore {
  Optional<PartResult> find(String key);

  void keep(String key, PartResult result);
}
