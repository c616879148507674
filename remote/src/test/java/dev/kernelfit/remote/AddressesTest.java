package dev.kernelfit.remote;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Addresses as text. Nothing here opens a connection. */
class AddressesTest {
  @Test
  void namesHaveDockersAndPipsDefaults() throws IOException {
    for (String name : List.of("ubuntu", "docker.io/ubuntu", "docker.io/library/ubuntu:latest")) {
      var image = RegistryImage.parse("docker://" + name);
      assertThat(List.of(image.getRegistry(), image.getRepository(), image.getQualifier()))
          .containsExactly("registry-1.docker.io", "library/ubuntu", "latest");
    }
    assertThat(PipReleases.pageOf("Flash_Attn", PipReleases.USUAL_INDEX))
        .hasToString("https://pypi.org/simple/flash-attn/");
  }

  @Test
  void plainHttpIsForLoopbackAndNoServerLeadsThere() throws IOException {
    for (String host : List.of("localhost", "127.0.0.2:5000", "[::1]")) {
      Http.checkIsPrivate(URI.create("http://" + host));
      assertThatThrownBy(() -> Http.link(URI.create("https://a.invalid/"), "https://" + host))
          .hasMessageContaining("not safe");
    }
    assertThatThrownBy(() -> Http.checkIsPrivate(URI.create("http://localhost.invalid")))
        .hasMessageContaining("loopback only");
    assertThatThrownBy(() -> Http.link(URI.create("https://localhost/"), "http://localhost/"))
        .hasMessageContaining("not safe");
    assertThatThrownBy(() -> Http.link(URI.create("https://localhost/"), "file:///k.so"))
        .hasMessageContaining("no valid address");
  }

  @Test
  void noProxyNamesHostsAndDomains() throws IOException {
    Connections connections =
        new Connections(
            new Environment(
                Map.of(
                    "HTTPS_PROXY",
                    "localhost:3128",
                    "no_proxy",
                    "A.invalid, .b.invalid,c.invalid:5000")),
            List.of());
    for (String host :
        List.of("a.invalid", "x.a.invalid", "x.b.invalid", "c.invalid:5000", "localhost")) {
      assertThat(connections.proxyFor(URI.create("https://" + host))).as(host).isEmpty();
    }
    for (String host : List.of("xa.invalid", "c.invalid")) {
      assertThat(connections.proxyFor(URI.create("https://" + host)))
          .contains(URI.create("http://localhost:3128"));
    }
  }
}
