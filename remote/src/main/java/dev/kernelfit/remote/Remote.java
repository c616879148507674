package dev.kernelfit.remote;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.kernelfit.Inventories;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.Status;
import dev.kernelfit.rules.Outcome;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Scans what a name stands for, with the user's own credentials, proxy and Maven settings.
 * Immutable.
 *
 * <pre>{@code
 * ScanOptions options = ScanOptions.defaults().withCache(ScanCache.ofUser());
 * List<Inventory> image = Remote.ofUser().forFleet(fleet).scanAll("docker://ghcr.io/o/app:1", options);
 * }</pre>
 */
public final class Remote {
  private static final String PART = "\\s*(\\w[\\w.+-]*)\\s*";

  private final Environment environment;
  private final Set<Platform> platforms;
  private final String index;

  private Remote(Environment environment, Set<Platform> platforms, String index) {
    this.environment = environment;
    this.platforms = platforms;
    this.index = index;
  }

  /** Returns one that goes by the variables of this process. */
  public static Remote ofUser() {
    return of(System.getenv());
  }

  /** Returns one that goes by these variables, such as {@code HOME} and {@code HTTPS_PROXY}. */
  public static Remote of(Map<String, String> variables) {
    Environment environment = new Environment(Map.copyOf(variables));
    return new Remote(
        environment, Set.of(), environment.get("PIP_INDEX_URL").orElse(PipReleases.USUAL_INDEX));
  }

  /** Returns true if this starts with docker://, maven:, pip:, https:// or http://. */
  public static boolean isName(String input) {
    for (String start : List.of("docker://", "maven:", "pip:", "https://", "http://")) {
      if (input.startsWith(start)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Returns a copy that fetches only for the platforms of these machines. Without a fleet it
   * fetches every platform of an image, and the wheel for Linux on x86-64.
   */
  public Remote forFleet(Fleet fleet) {
    return new Remote(
        environment, ImmutableSet.copyOf(Lists.transform(fleet.devices(), Platform::of)), index);
  }

  /** Returns a copy that takes wheels from this simple index. */
  public Remote withIndexUrl(String url) {
    return new Remote(environment, platforms, requireNonNull(url));
  }

  /**
   * Does for a {@linkplain #isName name} what {@link Inventories#scanAll(Path, ScanOptions)} does
   * for a file, so a failure is an {@link Unread}. An image's inventory has its digest in its name.
   */
  public List<Inventory> scanAll(String name, ScanOptions options) throws InterruptedIOException {
    String shown = shown(name);
    try {
      if (name.startsWith("docker://")) {
        return List.of(RegistryImage.scan(name, environment, platforms, options));
      } else if (name.startsWith("http")) {
        return Addresses.scanAll(name, environment, options.withName(shown));
      }
      Matcher maven =
          Pattern.compile("maven:" + PART + ":" + PART + ":" + PART + "(?::" + PART + ")?")
              .matcher(name);
      Matcher pip =
          Pattern.compile("pip:" + PART + "(?:\\[[^]]*])?\\s*===?\\s*([\\w.+!-]+)\\s*")
              .matcher(name);
      if (!maven.matches() && !pip.matches()) {
        throw new Refusal(
            "is neither maven:GROUP:ARTIFACT:VERSION[:CLASSIFIER] nor pip:NAME==VERSION");
      }
      try (Releases releases = maven.matches() ? maven(maven, 4) : pip(pip)) {
        return List.of(
            releases.scan(maven.matches() ? maven.group(3) : pip.group(2), options.withName(name)));
      }
    } catch (IOException e) {
      return List.of(Inventory.of(Unread.of(Location.of(shown), Unread.Kind.BAD_INPUT, reason(e))));
    }
  }

  /**
   * Tries a package's versions from the newest down, without pre-releases and yanked ones. It stops
   * at one that passes the gate, and at one that cannot be fetched or read, as that might have.
   *
   * @param spec {@code maven:GROUP:ARTIFACT[::CLASSIFIER]} or {@code pip:NAME}
   * @param most how many to try
   * @param listener is told of each as soon as it is judged
   * @return those that were tried
   * @throws IOException if the versions cannot be listed, or there are none
   */
  public List<Attempt> newest(
      String spec, Gate gate, ScanOptions options, int most, Consumer<Attempt> listener)
      throws IOException {
    Matcher maven =
        Pattern.compile("maven:" + PART + ":" + PART + "(?:::" + PART + ")?").matcher(spec);
    Matcher pip = Pattern.compile("pip:" + PART).matcher(spec);
    if (!maven.matches() && !pip.matches()) {
      throw new InvalidInputException(
          shown(spec) + ": is neither maven:GROUP:ARTIFACT[::CLASSIFIER] nor pip:NAME");
    }
    List<Attempt> tried = new ArrayList<>();
    try (Releases releases = maven.matches() ? maven(maven, 3) : pip(pip)) {
      List<String> versions = releases.versions();
      if (versions.isEmpty()) {
        throw Refusal.absent("no released version was found");
      }
      for (String version : Iterables.limit(versions, most)) {
        Attempt attempt = attempt(releases, version, gate, options);
        tried.add(attempt);
        listener.accept(attempt);
        if (attempt.status() == Status.PASSED || attempt.status() == Status.BAD_INPUT) {
          break;
        }
      }
    } catch (Refusal e) {
      throw new IOException(spec + ": " + e.getMessage(), e);
    }
    return List.copyOf(tried);
  }

  private static Attempt attempt(Releases releases, String version, Gate gate, ScanOptions options)
      throws InterruptedIOException {
    String name = releases.nameOf(version);
    try {
      return Attempt.of(
          version, name, gate.check(List.of(releases.scan(version, options.withName(name)))));
    } catch (IOException e) {
      boolean isAbsent = e instanceof Refusal refusal && refusal.status == 404;
      return new Attempt(
          version, name, isAbsent ? Status.UNKNOWN : Status.BAD_INPUT, Outcome.UNKNOWN, reason(e));
    }
  }

  private Releases maven(Matcher name, int classifier) throws IOException {
    return new MavenReleases(
        name.group(1), name.group(2), Objects.toString(name.group(classifier), ""), environment);
  }

  private Releases pip(Matcher name) throws IOException {
    return new PipReleases(name.group(1), index, environment, platforms);
  }

  /** Leaves out a password, and a query, which may be a signature. */
  private static String shown(String name) {
    return name.replaceFirst("://([^/]*|[^/:]*:(?!\\d*/)[^@]*)@(?!sha\\d+:)", "://")
        .replaceFirst("(?s)[?#].*", "");
  }

  private static String reason(IOException e) throws InterruptedIOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("interrupted");
    }
    return e instanceof Refusal ? String.valueOf(e.getMessage()) : e.toString();
  }
}
