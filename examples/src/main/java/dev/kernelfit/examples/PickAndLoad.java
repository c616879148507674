package dev.kernelfit.examples;

import dev.kernelfit.Preflight;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Loads the best of several builds of a JNI library. */
public final class PickAndLoad {
  private PickAndLoad() {}

  /** Takes the builds' paths, and says which was loaded or why none was. */
  public static void main(String[] args) {
    List<Path> variants = Stream.of(args).map(Path::of).toList();

    Preflight here = Preflight.here();
    Optional<Path> best = here.best(variants);
    if (best.isPresent()) {
      System.load(best.get().toAbsolutePath().toString());
    } else {
      variants.forEach(variant -> System.err.println(here.check(variant).explanation()));
    }
    best.ifPresent(variant -> System.out.println("Loaded " + variant));
  }
}
