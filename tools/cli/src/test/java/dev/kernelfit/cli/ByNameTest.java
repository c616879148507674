package dev.kernelfit.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import com.sun.net.httpserver.HttpServer;
import dev.kernelfit.testing.Zips;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ByNameTest {
  private final Map<String, byte[]> files = new ConcurrentHashMap<>();
  private HttpServer server;
  private String index;

  @BeforeEach
  void serve() throws IOException {
    byte[] library = Files.readAllBytes(Path.of(Cli.SAXPY));
    files.put("/k/k-2-py3-none-any.whl", Zips.of(Map.of("k/README", new byte[1])));
    files.put("/k/k-1-py3-none-any.whl", Zips.of(Map.of("k/libk.so", library)));
    StringBuilder page = new StringBuilder();
    files.forEach(
        (path, wheel) ->
            page.append(
                "<a href='%s#sha256=%s'>%1$s</a>"
                    .formatted(path, Hashing.sha256().hashBytes(wheel))));
    files.put("/k/", page.toString().getBytes(UTF_8));
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        it -> {
          try (it) {
            byte[] file = files.get(it.getRequestURI().getPath());
            it.sendResponseHeaders(file == null ? 404 : 200, 0);
            it.getResponseBody().write(file == null ? new byte[0] : file);
          }
        });
    server.start();
    index = "--index-url=http://127.0.0.1:" + server.getAddress().getPort();
  }

  @AfterEach
  void stop() {
    server.stop(0);
  }

  @Test
  void aWheelIsFetchedOnceUnlessTheCacheIsOff() {
    Cli first = Cli.run("check", "pip:k==1", index, "--device", "T4", "--json");
    assertThat(first.status()).isZero();
    assertThat(first.field("input")).containsExactly("'pip:k==1'");
    files.remove("/k/k-1-py3-none-any.whl");

    assertThat(Cli.run("check", "pip:k==1", index, "--device", "T4", "--json")).isEqualTo(first);
    Cli fresh = Cli.run("check", "pip:k==1", index, "--device", "T4", "--no-cache");
    assertThat(fresh.status()).isEqualTo(2);
    assertThat(fresh.err()).contains("404");
  }

  @Test
  void newestHasALineForEachVersionAndTheStatusOfTheLast() {
    Cli found = Cli.run("newest", "pip:k", index, "--device", "T4", "--json");
    assertThat(found.status()).isZero();
    assertThat(found.field("version")).containsExactly("'2'", "'1'");
    assertThat(found.field("outcome")).containsExactly("'UNKNOWN'", "'NATIVE'");
    assertThat(found.field("loads")).containsExactly("false", "true");

    assertThat(Cli.run("newest", "pip:k", index, "--device", "T4").out()).endsWith("pip:k==1\n");
    assertThat(Cli.run("newest", "pip:k", index, "--device", "K80").status()).isEqualTo(1);
    assertThat(Cli.run("newest", "pip:k", index, "--device", "T4", "--max-versions=1").status())
        .isEqualTo(3);
    assertThat(Cli.run("newest", "pip:k", index, "--device", "no such GPU").status()).isEqualTo(2);
    assertThat(Cli.run("newest", "pip:none", index, "--device", "T4").status()).isEqualTo(2);
  }
}
