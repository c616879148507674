package dev.kernelfit.remote;

import com.google.common.base.Splitter;
import dev.kernelfit.Inventories;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.StoredFile;
import dev.kernelfit.core.Inventory;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;

/** A project's wheels on a simple index, which answers in JSON (PEP 691) or HTML (PEP 503). */
final class PipReleases implements Releases {
  static final String USUAL_INDEX = "https://pypi.org/simple";
  private static final String PAGES =
      "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1";
  private static final int LARGEST_PAGE_MIB = 64;
  private static final Pattern WHEEL =
      Pattern.compile(
          "[^-/]+-(?<version>[^-/]+)(?<build>-\\d[^-/]*)?-(?<python>[^-/]+)-(?<abi>[^-/]+)-(?<platforms>[^-/]+)\\.whl");

  /** Of one version's wheels for a machine, the last in this order is read. */
  private static final Comparator<Wheel> PREFERENCE =
      Comparator.<Wheel, Boolean>comparing(it -> !it.isYanked)
          .thenComparing(Wheel::version, PythonVersion.ORDER)
          .thenComparing(it -> !it.tag("platforms").equals("any"))
          .thenComparing(it -> !it.tag("platforms").startsWith("musl"))
          .thenComparing(it -> it.tag("python").startsWith("cp") && !it.tag("abi").endsWith("t"))
          .thenComparing(it -> it.tag("python").length())
          .thenComparing(it -> it.tag("python"))
          .thenComparing(it -> it.tag("build").length() + it.tag("build"));

  private record Wheel(
      Matcher name,
      PythonVersion version,
      String link,
      long size,
      Optional<String> digest,
      boolean isYanked) {
    String tag(String part) {
      return Objects.toString(name.group(part), "");
    }

    boolean isFor(Platform machine) {
      return Splitter.on('.').splitToStream(tag("platforms")).anyMatch(machine::runs);
    }
  }

  private final String project;
  private final Set<Platform> platforms;
  private final Http http;
  private final URI page;
  private final List<Wheel> wheels = new ArrayList<>();

  PipReleases(String project, String index, Environment environment, Set<Platform> platforms)
      throws IOException {
    this.project = project;
    this.platforms = platforms.isEmpty() ? Set.of(Platform.USUAL) : platforms;
    URI address = pageOf(project, index);
    this.http = new Http(new Connections(environment, List.of()), address);
    Http.Document answer = http.read(address, PAGES, LARGEST_PAGE_MIB, "");
    this.page = answer.address();
    if (answer.header("Content-Type").contains("json")) {
      for (Json file : Json.of(answer.text()).list("files")) {
        Optional<String> digest =
            Stream.of("sha256", "sha512", "sha384", "sha224", "sha1", "md5")
                .filter(it -> !file.at("hashes").text(it).isEmpty())
                .map(it -> it + ":" + file.at("hashes").text(it))
                .findFirst();
        add(
            file.text("filename"),
            file.text("url"),
            file.size(),
            digest,
            !file.text("yanked").matches("|false"));
      }
    } else {
      for (Element link : Jsoup.parse(answer.text()).select("a[href]")) {
        String target = link.attr("href");
        add(
            link.text().replaceFirst(".*/", ""),
            target,
            -1,
            Optional.empty(),
            link.hasAttr("data-yanked"));
      }
    }
  }

  static URI pageOf(String project, String index) throws Refusal {
    String normal = project.toLowerCase(Locale.ROOT).replaceAll("[-_.]+", "-");
    return Http.address(index.replaceFirst("/*$", "/") + normal + "/", "the index");
  }

  private void add(
      String fileName, String link, long size, Optional<String> digest, boolean isYanked) {
    Matcher name = WHEEL.matcher(fileName);
    if (name.matches()) {
      PythonVersion.parse(name.group("version"))
          .ifPresent(
              it ->
                  wheels.add(
                      new Wheel(
                          name,
                          it,
                          link,
                          size,
                          digest.or(() -> Addresses.digestIn(link)),
                          isYanked)));
    }
  }

  @Override
  public List<String> versions() {
    Map<PythonVersion, String> spelled = new TreeMap<>(PythonVersion.ORDER.reversed());
    wheels.stream()
        .filter(it -> !it.isYanked && it.version.early().isEmpty())
        .forEach(it -> spelled.put(it.version, it.tag("version")));
    return List.copyOf(spelled.values());
  }

  @Override
  public String nameOf(String version) {
    return "pip:" + project + "==" + version;
  }

  @Override
  public Inventory scan(String version, ScanOptions options) throws IOException {
    PythonVersion asked =
        PythonVersion.parse(version)
            .orElseThrow(() -> new Refusal(version + " is no version of a Python package"));
    // As with pip, 2.11.0 is also 2.11.0+cu128.
    List<Wheel> exact = wheels.stream().filter(it -> it.version.equals(asked)).toList();
    List<Wheel> offered =
        exact.isEmpty()
            ? wheels.stream().filter(it -> it.version.withoutLocal().equals(asked)).toList()
            : exact;
    Map<String, StoredFile> files = new TreeMap<>();
    for (Platform machine : platforms) {
      Wheel wheel =
          offered.stream()
              .filter(it -> it.isFor(machine))
              .max(PREFERENCE)
              .orElseThrow(() -> noWheel(offered, machine));
      URI address = Http.link(page, wheel.link);
      files.put(
          wheel.name.group(),
          new StoredFile(
              wheel.name.group(),
              wheel.size,
              wheel.digest.filter(it -> it.matches("sha(256|384|512):.*")),
              () -> http.download(address, wheel.size, wheel.digest)));
    }
    return Inventories.scan(List.copyOf(files.values()), options);
  }

  private Refusal noWheel(List<Wheel> offered, Platform machine) {
    List<String> others = offered.stream().map(it -> it.tag("platforms")).distinct().toList();
    return Refusal.absent(
        Http.host(page)
            + " has no wheel of this version"
            + (others.isEmpty()
                ? ""
                : " for " + machine + ", only for " + String.join(", ", others)));
  }
}
