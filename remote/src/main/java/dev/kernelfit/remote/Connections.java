package dev.kernelfit.remote;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.io.InputStream;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Opens connections through the user's proxy, and trusts their CAs beside Java's. */
final class Connections {
  private final Environment environment;
  private final List<Path> authorities;
  private @Nullable SSLSocketFactory sockets;

  Connections(Environment environment, List<Path> authorities) {
    this.environment = environment;
    this.authorities = new ArrayList<>(authorities);
    for (String name : List.of("SSL_CERT_FILE", "PIP_CERT", "REQUESTS_CA_BUNDLE")) {
      environment
          .get(name)
          .map(Path::of)
          .filter(Files::isRegularFile)
          .ifPresent(this.authorities::add);
    }
  }

  /** No name is looked up, as what a name server says can change. */
  static boolean isLoopback(URI address) {
    String host = String.valueOf(address.getHost());
    return host.equalsIgnoreCase("localhost")
        || (InetAddresses.isUriInetAddress(host)
            && InetAddresses.forUriString(host).isLoopbackAddress());
  }

  /** Sends nothing yet. */
  HttpURLConnection open(URI address) throws IOException {
    Optional<URI> proxy = proxyFor(address);
    HttpURLConnection connection =
        (HttpURLConnection)
            (proxy.isPresent()
                ? address.toURL().openConnection(new Proxy(Proxy.Type.HTTP, socketOf(proxy.get())))
                : address.toURL().openConnection());
    proxy
        .map(URI::getUserInfo)
        .map(Connections::answeringProxy)
        .ifPresent(connection::setAuthenticator);
    if (connection instanceof HttpsURLConnection secure && !authorities.isEmpty()) {
      secure.setSSLSocketFactory(sockets());
    }
    connection.setConnectTimeout(environment.timeoutMillis());
    connection.setReadTimeout(environment.timeoutMillis());
    connection.setInstanceFollowRedirects(false);
    connection.setRequestProperty("User-Agent", "kernelfit");
    return connection;
  }

  /** Loopback is never proxied, so every address that is has HTTPS. */
  Optional<URI> proxyFor(URI address) throws IOException {
    Optional<String> proxy = environment.get("https_proxy", "HTTPS_PROXY");
    String host = "." + address.getHost().toLowerCase(Locale.ROOT);
    boolean isExempt =
        Splitter.onPattern("[, ]")
            .omitEmptyStrings()
            .splitToStream(
                environment.get("no_proxy", "NO_PROXY").orElse("").toLowerCase(Locale.ROOT))
            .map(it -> it.replaceFirst("^\\*?\\.?", "."))
            .anyMatch(
                it ->
                    it.equals(".")
                        || host.endsWith(it)
                        || (host + ":" + address.getPort()).endsWith(it));
    return proxy.isEmpty() || isExempt || isLoopback(address)
        ? Optional.empty()
        : Optional.of(
            Http.address(
                proxy.get().contains("://") ? proxy.get() : "http://" + proxy.get(),
                "HTTPS_PROXY"));
  }

  private static InetSocketAddress socketOf(URI proxy) {
    return InetSocketAddress.createUnresolved(
        proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort());
  }

  private static Authenticator answeringProxy(String userAndPassword) {
    String[] parts =
        (userAndPassword.contains(":") ? userAndPassword : userAndPassword + ":").split(":", 2);
    return new Authenticator() {
      @Override
      protected @Nullable PasswordAuthentication getPasswordAuthentication() {
        return getRequestorType() == RequestorType.PROXY
            ? new PasswordAuthentication(parts[0], parts[1].toCharArray())
            : null;
      }
    };
  }

  private synchronized SSLSocketFactory sockets() throws IOException {
    if (sockets != null) {
      return sockets;
    }
    try {
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init((KeyStore) null);
      List<Certificate> all =
          new ArrayList<>(
              List.of(((X509TrustManager) trust.getTrustManagers()[0]).getAcceptedIssuers()));
      for (Path file : authorities) {
        try (InputStream in = Files.newInputStream(file)) {
          all.addAll(CertificateFactory.getInstance("X.509").generateCertificates(in));
        }
      }
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate : all) {
        store.setCertificateEntry("ca" + store.size(), certificate);
      }
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      sockets = context.getSocketFactory();
      return sockets;
    } catch (GeneralSecurityException e) {
      throw new Refusal(
          "the certificates in " + authorities + " cannot be read: " + e.getMessage());
    }
  }
}
