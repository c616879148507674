package dev.kernelfit.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.kernelfit.Inventories;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Against Distribution's registry, which skopeo fills. */
@Timeout(120)
class RealRegistryTest {
  private static final char[] KEY_PASSWORD = "unused".toCharArray();
  private static final String TLS = ", tls: {certificate: server.crt, key: server.key}";

  @TempDir Path home;
  private final Map<String, String> variables = new HashMap<>();
  private Process registry;
  private Images images;
  private String host;

  @BeforeEach
  void fill() throws Exception {
    variables.put("HOME", home.toString());
    images = new Images();
    images.saveAsLayout(home.resolve("layout"));
    start("", "");
    push("--preserve-digests", "1");
    String request = "req -x509 -newkey rsa:2048 -nodes -days 2 ";
    openssl(request + "-subj /CN=ca -keyout ca.key -out ca.crt");
    openssl(
        request
            + "-subj /CN=server -keyout server.key -out server.crt -CA ca.crt -CAkey ca.key -addext basicConstraints=CA:false -addext subjectAltName=IP:127.0.0.1,DNS:registry.localhost");
  }

  private void push(String option, String tag) throws Exception {
    Run.in(
            home,
            Needs.tool("skopeo"),
            "--insecure-policy",
            "copy",
            "--all",
            option,
            "--dest-tls-verify=false",
            "oci:layout",
            "docker://" + host + "/team/app:" + tag)
        .succeeded();
  }

  private void openssl(String arguments) throws Exception {
    Run.in(
            home,
            Stream.concat(
                    Stream.of(Needs.tool("openssl")), Splitter.on(' ').splitToStream(arguments))
                .toArray())
        .succeeded();
  }

  private void start(String tls, String auth) throws Exception {
    stop();
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      host = "127.0.0.1:" + free.getLocalPort();
    }
    Files.writeString(
        home.resolve("config.yml"),
        "version: 0.1\nstorage: {filesystem: {rootdirectory: store}}\nhttp: {addr: '%s'%s}\n%s\n"
            .formatted(host, tls, auth));
    Path log = home.resolve("log");
    registry =
        new ProcessBuilder(Needs.tool("docker-registry").toString(), "serve", "config.yml")
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    while (!Files.readString(log).contains("listening on")) {
      assertThat(registry.isAlive()).as(Files.readString(log)).isTrue();
      Thread.sleep(20);
    }
  }

  @AfterEach
  void stop() throws InterruptedException {
    if (registry != null) {
      registry.destroyForcibly().waitFor();
    }
  }

  private Inventory scan(String tag) throws IOException {
    return Remote.of(variables)
        .scanAll("docker://" + host + "/team/app" + tag, ScanOptions.defaults())
        .get(0);
  }

  private void assertIsTheImage(String tag) throws IOException {
    Inventory found = scan(tag);
    assertThat(found.unread()).isEmpty();
    assertThat(found.name()).endsWith("@" + images.digest);
    assertThat(found.binaries())
        .hasSize(2)
        .isEqualTo(
            Inventories.scan(home.resolve("layout"), ScanOptions.defaults().withName(found.name()))
                .binaries());
  }

  private void assertRefused(String cause) throws IOException {
    assertThat(scan(":1").unread())
        .singleElement()
        .asString()
        .contains(cause)
        .doesNotContain("secret");
  }

  private void write(String path, String json) throws IOException {
    Files.createDirectories(home.resolve(path).getParent());
    Files.writeString(home.resolve(path), json.replace('\'', '"'));
  }

  private void logIn(String file, String key, String login) throws IOException {
    write(
        file,
        "{'auths':{'%s':{'auth':'%s'}}}"
            .formatted(key, Base64.getEncoder().encodeToString(login.getBytes(UTF_8))));
  }

  @Test
  void open() throws Exception {
    assertIsTheImage(":1");
    assertIsTheImage("@" + images.digest);
    assertThat(scan(":2").unread()).singleElement().asString().contains("404");
    push("--format=v2s2", "2");
    assertThat(scan(":2").binaries()).hasSize(2);
  }

  @Test
  void withAPasswordAndAPrivateCa() throws Exception {
    Run.in(home, Needs.tool("htpasswd"), "-Bbc", "users", "ann", "secret").succeeded();
    start(TLS, "auth: {htpasswd: {realm: r, path: users}}");
    assertRefused("is not trusted");
    write(".docker/certs.d/" + host + "/ca.crt", Files.readString(home.resolve("ca.crt")));
    assertRefused("access is denied");
    logIn(".docker/config.json", host, "ann:wrong secret");
    assertRefused("access is denied");
    write(".docker/config.json", "{'auths': secret");
    assertRefused("config.json cannot be read");
    logIn(".docker/config.json", host, "ann:secret");
    assertIsTheImage(":1");

    Files.delete(home.resolve(".docker/config.json"));
    Run.in(
            home,
            Needs.tool("skopeo"),
            "login",
            "--authfile=auth.json",
            "--tls-verify=false",
            "-uann",
            "-psecret",
            host + "/team")
        .succeeded();
    variables.put("REGISTRY_AUTH_FILE", home.resolve("auth.json").toString());
    assertIsTheImage(":1");
  }

  @Test
  void withTokens() throws Exception {
    openssl(
        "pkcs12 -export -in server.crt -inkey server.key -name key -out server.p12 -passout pass:unused");
    KeyStore keys = KeyStore.getInstance(home.resolve("server.p12").toFile(), KEY_PASSWORD);
    KeyManagerFactory managers = KeyManagerFactory.getInstance("PKIX");
    managers.init(keys, KEY_PASSWORD);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(managers.getKeyManagers(), null, null);
    HttpsServer secure = HttpsServer.create(Server.anyPort(), 0);
    secure.setHttpsConfigurator(new HttpsConfigurator(tls));
    byte[] token = ("{\"access_token\":\"" + token(keys) + "\"}").getBytes(UTF_8);
    try (Server service = new Server(secure)) {
      service.faults.put(
          "/token",
          it -> {
            String asked =
                it.getRequestURI().getQuery()
                    + new String(it.getRequestBody().readAllBytes(), UTF_8);
            boolean isKnown =
                Server.header(it, "Authorization").equals(Http.basic("ann:secret"))
                    || asked.endsWith("refresh_token=secret");
            Server.send(
                it,
                isKnown && asked.matches(".*service=s&scope=repository.+team.+app.+pull.*")
                    ? 200
                    : 403,
                token);
          });
      start(
          TLS,
          "auth: {token: {realm: 'https://%s/token', service: s, issuer: i, rootcertbundle: ca.crt}}"
              .formatted(service.host()));
      variables.put("SSL_CERT_FILE", home.resolve("ca.crt").toString());
      assertRefused("access is denied");
      logIn(".docker/config.json", host, "ann:secret");
      assertIsTheImage(":1");

      write(
          "helper/docker-credential-ours",
          "#!/bin/sh\nread host; cat <<E\n{'Username':'<token>','Secret':'secret'}\nE\n");
      Path program = home.resolve("helper/docker-credential-ours");
      assertThat(program.toFile().setExecutable(true)).isTrue();
      write(".docker/config.json", "{'credsStore':'ours'}");
      assertThat(binariesFoundWith("PATH=" + program.getParent() + ":" + System.getenv("PATH")))
          .isEqualTo("2 []");
    }
  }

  /** Scans in a JVM of its own, for what only a process's variables and properties can set. */
  static final class Probe {
    private Probe() {}

    public static void main(String[] args) throws IOException {
      Inventory found = Remote.ofUser().scanAll(args[0], ScanOptions.defaults()).get(0);
      System.out.println(found.binaries().size() + " " + found.unread());
    }
  }

  private String binariesFoundWith(String variable) throws Exception {
    return Run.in(
            home,
            "env",
            "-i",
            variable,
            "HOME=" + home,
            "SSL_CERT_FILE=ca.crt",
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:TieredStopAtLevel=1",
            "-Djdk.http.auth.tunneling.disabledSchemes=",
            "-cp",
            System.getProperty("java.class.path"),
            Probe.class.getName(),
            "docker://" + host + "/team/app:1")
        .succeeded()
        .lines()
        .reduce("", (first, last) -> last);
  }

  private static String token(KeyStore keys) throws GeneralSecurityException {
    String head =
        encoded(
            "{'typ':'JWT','alg':'RS256','x5c':['"
                + Base64.getEncoder().encodeToString(keys.getCertificate("key").getEncoded())
                + "']}");
    String claims =
        encoded(
            "{'iss':'i','aud':'s','exp':%d,'access':[{'type':'repository','name':'team/app','actions':['pull']}]}"
                .formatted(Instant.now().getEpochSecond() + 600));
    Signature signature = Signature.getInstance("SHA256withRSA");
    signature.initSign((PrivateKey) keys.getKey("key", KEY_PASSWORD));
    signature.update((head + "." + claims).getBytes(UTF_8));
    return head
        + "."
        + claims
        + "."
        + Base64.getUrlEncoder().withoutPadding().encodeToString(signature.sign());
  }

  private static String encoded(String json) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString(json.replace('\'', '"').getBytes(UTF_8));
  }

  @Test
  void throughAProxyWithAPassword() throws Exception {
    start(TLS, "");
    int port = Integer.parseInt(host.substring(host.indexOf(':') + 1));
    // Only the proxy knows this name.
    host = "registry.localhost:" + port;
    try (ServerSocket proxy = new ServerSocket(0, 8, InetAddress.getLoopbackAddress())) {
      inBackground(
          () -> {
            while (!proxy.isClosed()) {
              Socket client = proxy.accept();
              inBackground(() -> tunnel(client, port));
            }
          });
      assertThat(
              binariesFoundWith("HTTPS_PROXY=http://bob:secret@127.0.0.1:" + proxy.getLocalPort()))
          .isEqualTo("2 []");
      assertThat(binariesFoundWith("HTTPS_PROXY=127.0.0.1:" + proxy.getLocalPort()))
          .startsWith("0")
          .contains("407");
    }
  }

  private static void tunnel(Socket client, int port) throws IOException {
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
      BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
      if (in.lines().takeWhile(it -> !it.isEmpty()).toList().stream()
          .noneMatch(("Proxy-Authorization: " + Http.basic("bob:secret"))::equalsIgnoreCase)) {
        client
            .getOutputStream()
            .write(
                "HTTP/1.0 407 No\r\nProxy-Authenticate: Basic realm=\"p\"\r\n\r\n".getBytes(UTF_8));
        return;
      }
      client.getOutputStream().write("HTTP/1.0 200 OK\r\n\r\n".getBytes(UTF_8));
      inBackground(() -> server.getInputStream().transferTo(client.getOutputStream()));
      client.getInputStream().transferTo(server.getOutputStream());
    }
  }

  private interface Work {
    void run() throws IOException;
  }

  private static void inBackground(Work work) {
    new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException | UncheckedIOException closed) {
                // So it ends.
              }
            })
        .start();
  }
}
