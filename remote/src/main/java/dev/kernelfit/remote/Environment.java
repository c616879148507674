package dev.kernelfit.remote;

import com.google.common.primitives.Ints;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The user's variables, which say where settings, credentials and proxies are. */
record Environment(Map<String, String> variables) {
  private static final int USUAL_TIMEOUT_SECONDS = 30;

  /** Returns the first of these that is set. */
  Optional<String> get(String... names) {
    return Stream.of(names)
        .map(it -> variables.getOrDefault(it, "").strip())
        .filter(it -> !it.isEmpty())
        .findFirst();
  }

  Path home() {
    return Path.of(get("HOME").orElse(System.getProperty("user.home", "")));
  }

  Path configFolder() {
    return get("XDG_CONFIG_HOME").map(Path::of).orElse(home().resolve(".config"));
  }

  Path dockerFolder() {
    return get("DOCKER_CONFIG").map(Path::of).orElse(home().resolve(".docker"));
  }

  /** Returns how long a server may be silent. */
  int timeoutMillis() {
    return 1000
        * get("KERNELFIT_TIMEOUT")
            .map(Ints::tryParse)
            .filter(it -> it > 0 && it < 100_000)
            .orElse(USUAL_TIMEOUT_SECONDS);
  }

  /** Never prints the variables, which may hold passwords. */
  @Override
  public String toString() {
    return "Environment";
  }
}
