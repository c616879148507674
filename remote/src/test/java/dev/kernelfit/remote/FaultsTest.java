package dev.kernelfit.remote;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import dev.kernelfit.Fleets;
import dev.kernelfit.Inventories;
import dev.kernelfit.ScanCache;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class FaultsTest {
  @TempDir Path home;
  private Server server;
  private Images images;
  private String layer;
  private String name;
  private Remote remote;
  private ScanOptions options = ScanOptions.defaults();
  private Inventory sound;

  @BeforeEach
  void serve() throws IOException {
    server = new Server();
    images = new Images();
    images.serveOn(server);
    layer = "/v2/team/app/blobs/" + images.layers.get("amd64");
    name = "docker://" + server.host() + "/team/app:1";
    remote = Remote.of(Map.of("HOME", home.toString(), "KERNELFIT_TIMEOUT", "1"));
    sound = scan();
    server.requests.clear();
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private Inventory scan() throws IOException {
    return remote.scanAll(name, options).get(0);
  }

  private static GateResult check(Inventory inventory, Policy policy) {
    return Gate.forFleet(Fleets.resolve(List.of("T4@580"), Path.of("")))
        .withPolicy(policy)
        .check(List.of(inventory));
  }

  private void assertRefused(String cause) throws IOException {
    Inventory found = scan();
    assertThat(found.unread()).singleElement().asString().contains(cause);
    assertThat(check(found, Policy.strict()).status()).isEqualTo(Status.BAD_INPUT);
  }

  @Test
  void theDigestIsInEveryReport() throws IOException {
    assertThat(sound.name()).isEqualTo(name + "@" + images.digest);
    assertThat(sound.unread()).isEmpty();
    assertThat(sound.binaries()).hasSize(2);
    for (Report.Format format : Report.Format.values()) {
      StringBuilder report = new StringBuilder();
      Report.of(check(sound, Policy.strict())).write(format, report);
      assertThat(report).as("%s", format).contains(images.digest);
    }
  }

  @Test
  void onlyTheFleetsPlatformIsFetchedAndTheAnswerIsTheSame() throws IOException {
    remote = remote.forFleet(Fleets.resolve(List.of("T4@580"), Path.of("")));
    Inventory one = scan();

    assertThat(server.requests).noneMatch(it -> it.contains(images.layers.get("arm64")));
    for (Policy policy : List.of(Policy.strict(), Policy.strict().withoutGuesses())) {
      assertThat(check(one, policy).status()).isEqualTo(check(sound, policy).status());
      assertThat(
              check(one, policy).rows().stream()
                  .map(it -> it.verdict() + " " + it.verdict().notes()))
          .isNotEmpty()
          .isEqualTo(
              check(sound, policy).rows().stream()
                  .map(it -> it.verdict() + " " + it.verdict().notes())
                  .toList());
    }
  }

  @Test
  void aCachedLayerIsNotFetchedAndACorruptOneIsNotCached() throws IOException {
    options = options.withCache(ScanCache.in(home));
    server.failOnce(
        layer, it -> Server.send(it, 200, images.blobs.get(images.layers.get("arm64"))));
    assertThat(scan().unread()).isNotEmpty();
    assertThat(scan()).isEqualTo(sound);
    server.requests.clear();

    assertThat(scan()).isEqualTo(sound);
    assertThat(server.requests)
        .noneMatch(it -> images.layers.values().stream().anyMatch(it::contains));
  }

  @Test
  void aLayoutIsAHitUntilABlobIsDamaged() throws Exception {
    Path layout = images.saveAsLayout(home.resolve("layout"));
    List<String> log = new ArrayList<>();
    options = options.withCache(ScanCache.in(home).withLog(log::add));
    Thread.sleep(100); // until its stamp is believed
    assertThat(Inventories.scan(layout, options))
        .isEqualTo(Inventories.scan(layout, options))
        .isEqualTo(Inventories.scan(layout));
    assertThat(log).singleElement().asString().contains("not scanned again");

    Files.write(
        layout.resolve("blobs/" + images.layers.get("amd64").replace(':', '/')),
        images.blobs.get(images.layers.get("arm64")));
    assertThat(Inventories.scan(layout, options).unread())
        .singleElement()
        .asString()
        .contains("corrupt");
  }

  @Test
  void aCutOrStalledDownloadGoesOn() throws IOException {
    for (long millis : new long[] {0, 5000}) {
      server.requests.clear();
      server.failOnce(layer, server.cutting(millis));
      assertThat(scan()).isEqualTo(sound);
      assertThat(server.requests)
          .contains(layer + "  bytes=" + server.files.get(layer).length / 2 + "-");
    }
  }

  @Test
  void aServerWithoutRangesStartsOver() throws IOException {
    server.faults.put(
        layer,
        it -> {
          if (Server.header(it, "Range").isEmpty()) {
            server.cutting(0).handle(it);
          }
          Server.send(it, 200, server.files.get(layer));
        });
    assertThat(scan()).isEqualTo(sound);
  }

  @Test
  void aDownloadThatNeverEndsIsGivenUp() throws IOException {
    server.faults.put(layer, server.cutting(0));
    assertRefused("cut at byte");
    server.faults.put(layer, it -> Http.sleep(30_000));
    assertRefused("timed out");
    server.faults.put(
        layer,
        it -> {
          it.sendResponseHeaders(200, 0);
          for (byte one : server.files.get(layer)) {
            it.getResponseBody().write(one);
            it.getResponseBody().flush();
            Http.sleep(100);
          }
        });
    assertRefused("timed out");
  }

  @Test
  void anyCorruptBlobOrManifestIsRefused() throws IOException {
    name += "@" + images.digest;
    scan();
    for (String path :
        server.requests.stream().map(String::strip).filter(server.files::containsKey).toList()) {
      byte[] right = server.files.get(path);
      byte[] wrong = right.clone();
      wrong[5] ^= 1; // in a layer, gzip's time, which only the digest covers
      server.files.put(path, wrong);
      assertRefused("corrupt");
      server.files.put(path, right);
    }
  }

  @Test
  void throttlingIsWaitedOutUpToALimit() throws IOException {
    String soon =
        DateTimeFormatter.RFC_1123_DATE_TIME.format(
            ZonedDateTime.now(ZoneOffset.UTC).plusSeconds(1));
    server.failOnce(layer, Server.answering(429, "Retry-After", "1"));
    server.failOnce("/v2/team/app/manifests/1", Server.answering(503, "Retry-After", soon));
    assertThat(scan()).isEqualTo(sound);

    server.faults.put(layer, Server.answering(429, "Retry-After", "3600"));
    assertRefused("Try again in 3600 seconds");
    server.faults.put(layer, Server.answering(429, "Retry-After", "0"));
    assertRefused("too many requests");
  }

  @Test
  void aRedirectCarriesNoCredentialsAndCannotAskForThem() throws IOException {
    Files.writeString(
        Files.createDirectory(home.resolve(".docker")).resolve("config.json"),
        "{\"auths\":{\"" + server.host() + "\":{\"auth\":\"YW5uOnNlY3JldA==\"}}}");
    try (Server storage = new Server()) {
      images.serveOn(storage);
      HttpHandler redirect =
          Server.answering(
              307, "Location", "http://" + storage.host() + layer + "?signature=secret");
      HttpHandler challenge = Server.answering(401, "WWW-Authenticate", "Basic realm=\"r\"");
      server.faults.put(
          layer,
          it -> (Server.header(it, "Authorization").isEmpty() ? challenge : redirect).handle(it));
      assertThat(scan()).isEqualTo(sound);
      assertThat(server.requests).anyMatch(it -> it.contains("Basic YW5uOnNlY3JldA=="));

      storage.faults.put(
          layer,
          Server.answering(
              401, "WWW-Authenticate", "Bearer realm=\"http://" + storage.host() + "/token\""));
      assertRefused("401");
      assertThat(scan().toString()).doesNotContain("secret");
      assertThat(storage.requests).containsOnly(layer + "  ");
    }
  }

  @Test
  void whatIsNoImageIsNamed() throws IOException {
    server.faults.put(layer, Server.answering(302, "Location", layer));
    assertRefused("too many redirects");
    server.put("/v2/team/app/manifests/1", "<html>Sign in to this network</html>");
    assertRefused("no manifest of an image");
    name += "1";
    assertRefused("404");
    server.close();
    assertRefused("cannot connect to " + server.host());
    name = "docker://" + server.host() + "/Team App";
    assertRefused("is no name of an image");
  }
}
