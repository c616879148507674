package dev.kernelfit.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import dev.kernelfit.Fleets;
import dev.kernelfit.ScanCache;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.gate.Gate;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.testing.Zips;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagesTest {
  private static final String LINUX = "manylinux_2_17_x86_64.manylinux2014_x86_64";

  @TempDir Path home;
  private Server server;
  private Remote remote;
  private byte[] withCode;
  private byte[] withNone;
  private ScanOptions options = ScanOptions.defaults();
  private final List<String> links = new ArrayList<>();

  @BeforeEach
  void serve() throws IOException {
    server = new Server();
    withCode = Zips.of(Map.of("k/libk.so", Images.library()));
    withNone = Zips.of(Map.of("k/README", new byte[1]));
    // A build's -Dmaven.repo.local would win over the settings below.
    System.clearProperty("maven.repo.local");
    // The mirror stands for every repository, Maven Central too.
    Files.writeString(
        Files.createDirectory(home.resolve(".m2")).resolve("settings.xml"),
        """
        <settings>
          <localRepository>%s</localRepository>
          <mirrors><mirror><id>ours</id><mirrorOf>*</mirrorOf><url>http://%s/m</url></mirror></mirrors>
          <servers><server><id>ours</id><username>ann</username><password>secret</password></server></servers>
        </settings>
        """
            .formatted(home.resolve("local"), server.host()));
    remote =
        Remote.of(
            Map.of(
                "HOME",
                home.toString(),
                "PIP_INDEX_URL",
                "http://ann:secret@" + server.host() + "/simple"));
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private Inventory scan(String name) throws IOException {
    return remote.scanAll(name, options).get(0);
  }

  private void assertRefused(String name, String cause) throws IOException {
    assertThat(scan(name).unread())
        .singleElement()
        .asString()
        .contains(cause)
        .doesNotContain("secret");
  }

  private static Fleet fleet(String... devices) {
    return Fleets.resolve(List.of(devices), Path.of(""));
  }

  private List<Attempt> newest(String spec, String device, int most) throws IOException {
    List<Attempt> told = new ArrayList<>();
    List<Attempt> tried =
        remote.newest(spec, Gate.forFleet(fleet(device)), options, most, told::add);
    assertThat(told).isEqualTo(tried);
    return tried;
  }

  @SuppressWarnings("deprecation") // Maven's checksum is SHA-1
  private String jar(String version, byte[] content) {
    String path = "/m/org/k/lib/" + version + "/lib-" + version + "-cuda.jar";
    server.files.put(path, content);
    server.put(path + ".sha1", Hashing.sha1().hashBytes(content).toString());
    return path;
  }

  private String wheel(String version, String tags, byte[] content, String attributes) {
    String file = "my_lib-" + version + "-" + tags + ".whl";
    server.files.put("/files/" + file, content);
    links.add(
        "<A HREF='../../files/%s#%s' %s>\n%s</A>"
            .formatted(
                file.replace("+", "%2B"),
                Images.digest(content).replace(':', '='),
                attributes,
                file));
    server.put("/simple/my-lib/", String.join("<br>", links));
    return file;
  }

  @Test
  void aJarComesByTheUsersSettingsAndThenFromTheLocalRepository() throws IOException {
    String path = jar("1.0", withCode);
    server.faults.put(
        path,
        it -> {
          if (Server.header(it, "Authorization").equals(Http.basic("ann:secret"))) {
            server.serve(it);
          } else {
            Server.answering(401, "WWW-Authenticate", "Basic realm=\"r\"").handle(it);
          }
        });
    Inventory found = scan("maven:org.k:lib:1.0:cuda");
    assertThat(found.binaries())
        .extracting(GpuBinary::name)
        .containsExactly("maven:org.k:lib:1.0:cuda!/k/libk.so");
    server.requests.clear();
    assertThat(scan("maven:org.k:lib:1.0:cuda")).isEqualTo(found);
    assertThat(server.requests).isEmpty();
  }

  @Test
  void aJarThatIsCorruptMissingOrMisnamedIsRefused() throws IOException {
    server.files.put(jar("1.0", withNone), withCode);
    assertRefused("maven:org.k:lib:1.0:cuda", "corrupt");
    assertRefused("maven:org.k:lib:1.0", "no such jar was found in ours");
    assertRefused("maven:org.k:lib", "GROUP:ARTIFACT:VERSION");
    assertRefused("maven:org.k:lib:../1", "GROUP:ARTIFACT:VERSION");
  }

  @Test
  void theNewestJarThatFits() throws IOException {
    server.put(
        "/m/org/k/lib/maven-metadata.xml",
        Stream.of("1.2", "1.10", "1.9", "1.11", "2.0-rc1", "2.0-M1", "2.0-SNAPSHOT")
            .collect(
                Collectors.joining(
                    "</version><version>",
                    "<metadata><versioning><versions><version>",
                    "</version></versions></versioning></metadata>")));
    jar("1.10", withNone);
    jar("1.9", withCode);
    jar("1.2", withCode);

    List<Attempt> tried = newest("maven:org.k:lib::cuda", "T4", 9);
    assertThat(tried)
        .extracting(Attempt::version, Attempt::status)
        .containsExactly(
            tuple("1.11", Status.UNKNOWN),
            tuple("1.10", Status.UNKNOWN),
            tuple("1.9", Status.PASSED));
    assertThat(tried.get(0).reason()).contains("no such jar");
    assertThat(tried.get(1).reason()).contains("no GPU code");
    assertThat(newest("maven:org.k:lib::cuda", "K80", 3))
        .hasSize(3)
        .last()
        .extracting(Attempt::outcome)
        .isEqualTo(Outcome.FAILS);
    assertThatThrownBy(() -> newest("maven:org.k:other", "T4", 9))
        .hasMessageContaining("no released version");
  }

  @Test
  void theWheelIsTheMachines() throws IOException {
    wheel("2.1.0+cu128", "cp39-cp39-" + LINUX, withNone, "");
    String linux = wheel("2.1.0+cu128", "cp313-cp313-" + LINUX, withCode, "");
    wheel("2.1.0+cu128", "cp314-cp314t-" + LINUX, withNone, "");
    wheel("2.1.0+cu128", "cp314-cp314-musllinux_1_2_x86_64", withNone, "");
    wheel("2.1.0+cu128", "cp314-cp314-win_amd64", withNone, "");
    String arm = wheel("2.1.0+cu128", "cp313-cp313-manylinux_2_28_aarch64", withCode, "");
    String older = wheel("2.1.0+cu92", "cp313-cp313-" + LINUX, withCode, "");

    for (String name :
        List.of("pip:my-lib==2.1.0+cu128", "pip:My.Lib[extra] == 2.1+CU128", "pip:my_lib==2.1.0")) {
      assertThat(scan(name).binaries())
          .singleElement()
          .extracting(GpuBinary::name)
          .isEqualTo(name + "!/" + linux + "!/k/libk.so");
    }
    assertThat(scan("pip:my-lib==2.1.0+cu92").binaries().get(0).name()).contains(older);
    assertRefused("pip:my-lib==2.1.0+cu130", "no wheel of this version");
    remote = remote.forFleet(fleet("8.7"));
    assertThat(scan("pip:my-lib==2.1.0").binaries().get(0).name()).contains(arm);
    assertRefused("pip:my-lib==2.1.0+cu92", "for linux aarch64, only for " + LINUX);
    assertRefused("pip:my-lib>=2", "NAME==VERSION");
    assertThat(server.requests).allMatch(it -> it.contains(Http.basic("ann:secret")));
  }

  @Test
  void aWheelIsCheckedByItsHashAndFetchedOnce() throws IOException {
    options = options.withCache(ScanCache.in(home));
    String path = "/files/" + wheel("1.0", "py3-none-any", withCode, "");
    server.files.put(path, withNone);
    assertRefused("pip:my-lib==1.0", "corrupt");
    server.files.put(path, withCode);
    Inventory found = scan("pip:my-lib==1.0");
    server.files.remove(path);
    assertThat(scan("pip:my-lib==1.0")).isEqualTo(found);
    assertThat(found.binaries()).hasSize(1);
  }

  @Test
  void anIndexInJsonWithFilesOnAnotherHost() throws IOException {
    try (Server files = new Server()) {
      files.files.put("/w", withCode);
      String file =
          "{'filename':'my_lib-%s-py3-none-any.whl','url':'http://"
              + files.host()
              + "/w','yanked':%s,'hashes':{'sha256':'%s'}}";
      String hash = Images.digest(withCode).replace("sha256:", "");
      String page =
          "{'files':["
              + file.formatted("3", "'broken'", "0")
              + ","
              + file.formatted("2", false, hash)
              + "]}";
      server.faults.put(
          "/simple/my-lib/",
          it -> {
            it.getResponseHeaders().add("Content-Type", "application/vnd.pypi.simple.v1+json");
            Server.send(it, 200, page.replace('\'', '"').getBytes(UTF_8));
          });
      assertThat(newest("pip:my-lib", "T4", 9))
          .extracting(Attempt::version, Attempt::status)
          .containsExactly(tuple("2", Status.PASSED));
      assertRefused("pip:my-lib==3", "corrupt");
      assertThat(files.requests).containsOnly("/w  ");
    }
  }

  @Test
  void wheelsAreTriedInPipsOrderUntilOneCannotBeFetched() throws IOException {
    // The examples of PEP 440, newest first.
    List<String> finals =
        List.of("1!0.1", "1.10", "1.9", "1.0.15", "1.0.post456", "1.0+abc.7", "1.0+abc.5", "1.0");
    for (String version : Lists.reverse(finals)) {
      wheel(version, "py3-none-any", withNone, "");
    }
    List.of("2.0rc1", "2.0a12.dev456", "2.0.post1.dev2")
        .forEach(it -> wheel(it, "py3-none-any", withCode, ""));
    wheel("3.0", "py3-none-any", withCode, "data-yanked");
    assertThat(newest("pip:my-lib", "T4", 20)).extracting(Attempt::version).isEqualTo(finals);

    server.files.put("/files/my_lib-1.10-py3-none-any.whl", withCode);
    assertThat(newest("pip:my-lib", "T4", 20))
        .extracting(Attempt::status)
        .containsExactly(Status.UNKNOWN, Status.BAD_INPUT);
  }

  @Test
  void anAddressIsAnyFileAndIsNamedWithoutItsSecrets() throws IOException {
    server.files.put("/a/k.jar", withCode);
    server.failOnce("/a/k.jar", server.cutting(0));
    String address = "http://ann:secret@" + server.host() + "/a/k.jar?token=secret#";
    assertThat(scan(address + Images.digest(withCode).replace(':', '=')).binaries())
        .extracting(GpuBinary::name)
        .containsExactly("http://" + server.host() + "/a/k.jar!/k/libk.so");
    assertRefused(address + "sha256=00", "corrupt");
    assertRefused(address.replace("k.jar", "none.jar"), "404");
    assertRefused(address.replace("k.jar", "k jar"), "no valid address");
  }

  @Test
  void aFixForANamedPackageIsToFindTheNewest() throws IOException {
    jar("1.0", withCode);
    wheel("1.0", "py3-none-any", withCode, "");
    for (Map.Entry<String, String> it :
        Map.of("maven:org.k:lib:1.0:cuda", "maven:org.k:lib::cuda", "pip:my-lib==1.0", "pip:my-lib")
            .entrySet()) {
      GateResult result = Gate.forFleet(fleet("K80", "P100")).check(List.of(scan(it.getKey())));
      assertThat(Report.of(result).toString())
          .contains("kernelfit newest " + it.getValue() + " ")
          .doesNotContain("Rebuild");
    }
  }
}
