package dev.kernelfit.core.facts;

import dev.kernelfit.core.Toolkit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The CUDA release whose driver first has each function of libcuda. */
public final class DriverFunctions {
  private static final Map<String, Toolkit> FIRST = new HashMap<>();

  static {
    for (Table.Row row : Table.load("driver-functions.tsv")) {
      Toolkit release = Toolkit.parse(row.get("cuda"));
      row.list("functions").forEach(name -> FIRST.put(name, release));
    }
  }

  private DriverFunctions() {}

  /** Returns it, unless the function is older than CUDA 10 or is not known. */
  public static Optional<Toolkit> firstRelease(String symbol) {
    return Optional.ofNullable(FIRST.get(symbol.replaceFirst("_pt(?:sz|ds)$", "")));
  }
}
