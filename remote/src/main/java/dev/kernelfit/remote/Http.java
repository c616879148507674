package dev.kernelfit.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Throwables;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Longs;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import javax.net.ssl.SSLException;

/** Requests on behalf of one server, which alone gets the credentials. Thread-safe. */
final class Http {
  static final int MOST_FAILURES = 3;
  private static final int MOST_WAITS = 5;
  private static final long LONGEST_WAIT_SECONDS = 60;
  private static final int MOST_REDIRECTS = 10;
  private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
  private static final Set<Integer> PASSING = Set.of(408, 429, 500, 502, 503, 504);

  /** Answers the server's WWW-Authenticate with a value for Authorization, if it can. */
  @FunctionalInterface
  interface Login {
    Optional<String> answer(String challenge) throws IOException;
  }

  /** A whole answer, and where it came from in the end. */
  @SuppressWarnings("ArrayRecordComponent") // never compared
  record Document(URI address, byte[] bytes, Map<String, List<String>> headers) {
    String text() {
      return new String(bytes, UTF_8);
    }

    String header(String name) {
      return headers.entrySet().stream()
          .filter(it -> name.equalsIgnoreCase(it.getKey()))
          .map(it -> it.getValue().get(0))
          .findFirst()
          .orElse("");
    }
  }

  private final Connections connections;
  private final URI server;
  private final Login login;
  private volatile Optional<String> authorization;

  /** Sends the user and the password that the address has, if any. */
  Http(Connections connections, URI server) {
    this(
        connections,
        server,
        Optional.ofNullable(server.getUserInfo()).map(Http::basic),
        challenge -> Optional.empty());
  }

  Http(Connections connections, URI server, Optional<String> authorization, Login login) {
    this.connections = connections;
    this.server = server;
    this.authorization = authorization;
    this.login = login;
  }

  static String basic(String userAndPassword) {
    String both = userAndPassword.contains(":") ? userAndPassword : userAndPassword + ":";
    return "Basic " + Base64.getEncoder().encodeToString(both.getBytes(UTF_8));
  }

  /** The text may hold a password, so a refusal says only what it is. */
  static URI address(String text, String what) throws Refusal {
    try {
      URI address = new URI(text);
      if (address.getHost() != null
          && address.getPort() <= 0xffff
          && String.valueOf(address.getScheme()).matches("(?i)https?")) {
        return address;
      }
    } catch (URISyntaxException e) {
      // As if it had no host.
    }
    throw new Refusal(what + " is no valid address of HTTPS");
  }

  /** Returns where a redirect or a link on a page points. */
  static URI link(URI page, String target) throws Refusal {
    String whole;
    try {
      whole = page.resolve(target.replace(" ", "%20")).toString();
    } catch (IllegalArgumentException malformed) {
      whole = "";
    }
    return led(page, address(whole, "a link of " + host(page)));
  }

  static String host(URI address) {
    return address.getHost() + (address.getPort() < 0 ? "" : ":" + address.getPort());
  }

  /** A server may lead neither to plain HTTP nor, from outside, into this machine or its link. */
  static URI led(URI from, URI to) throws Refusal {
    boolean isInside =
        Connections.isLoopback(to)
            || (InetAddresses.isUriInetAddress(to.getHost())
                && InetAddresses.forUriString(to.getHost()).isLinkLocalAddress());
    if ((isSecure(from) && !isSecure(to)) || (isInside && !Connections.isLoopback(from))) {
      throw new Refusal(
          host(from)
              + " leads to "
              + to.getScheme()
              + "://"
              + host(to)
              + ", which is not safe to follow");
    }
    return to;
  }

  static void checkIsPrivate(URI address) throws Refusal {
    if (!isSecure(address) && !Connections.isLoopback(address)) {
      throw new Refusal(
          "plain HTTP is for loopback only, and " + host(address) + " needs https://");
    }
  }

  private static boolean isSecure(URI address) {
    return address.getScheme().equalsIgnoreCase("https");
  }

  /** Gets a small file or, with a form, posts that. */
  Document read(URI address, String accept, int mostMiB, String form) throws IOException {
    try (Download in = new Download(this, address, accept, form, -1, Optional.empty())) {
      byte[] bytes = in.readNBytes((mostMiB << 20) + 1);
      if (bytes.length > mostMiB << 20) {
        throw new Refusal(
            host(address) + " sent a document of more than " + mostMiB + " MiB, the limit");
      }
      return in.asDocument(bytes);
    }
  }

  /** Takes -1 for a size that is not known. */
  InputStream download(URI address, long size, Optional<String> digest) throws IOException {
    return new Download(this, address, "*/*", "", size, digest);
  }

  /** Returns a success, after any redirects, logins and waits. */
  HttpURLConnection send(URI first, Map<String, String> headers, String form) throws IOException {
    URI address = first;
    int redirects = 0;
    int waits = 0;
    boolean hasLoggedIn = false;
    while (true) {
      boolean isOwn =
          isSecure(address) == isSecure(server) && host(address).equalsIgnoreCase(host(server));
      HttpURLConnection answer = sendOnce(address, headers, isOwn, redirects == 0 ? form : "");
      int status = answer.getResponseCode();
      if (status == 200 || status == 206) {
        return answer;
      }
      String location = answer.getHeaderField("Location");
      String challenge = Objects.toString(answer.getHeaderField("WWW-Authenticate"), "");
      long seconds = Math.max(secondsToWait(answer), 1L << Math.max(0, waits - 1));
      answer.disconnect();
      if (REDIRECTS.contains(status) && location != null && redirects++ < MOST_REDIRECTS) {
        address = link(address, location);
      } else if (status == 401 && isOwn && !hasLoggedIn && logIn(challenge)) {
        hasLoggedIn = true;
      } else if (PASSING.contains(status)
          && seconds <= LONGEST_WAIT_SECONDS
          && ++waits < MOST_WAITS) {
        hasLoggedIn = false; // a token may expire meanwhile
        sleep(1000 * seconds);
      } else {
        throw new Refusal(status, host(address) + " answered " + status + meaning(status, seconds));
      }
    }
  }

  private HttpURLConnection sendOnce(
      URI address, Map<String, String> headers, boolean isOwn, String form) throws IOException {
    checkIsPrivate(address);
    HttpURLConnection connection = connections.open(address);
    headers.forEach(connection::setRequestProperty);
    authorization
        .filter(unused -> isOwn)
        .ifPresent(it -> connection.setRequestProperty("Authorization", it));
    try {
      if (!form.isEmpty()) {
        connection.setDoOutput(true);
        connection.getOutputStream().write(form.getBytes(UTF_8));
      }
      connection.getResponseCode();
      return connection;
    } catch (UnknownHostException e) {
      throw new Refusal("the host " + e.getMessage() + " is not known");
    } catch (ConnectException e) {
      throw new Refusal(
          "cannot connect to "
              + host(connections.proxyFor(address).orElse(address))
              + ": "
              + e.getMessage());
    } catch (SSLException e) {
      if (e.getCause() instanceof CertificateException) {
        throw new Refusal(
            "the certificate of "
                + host(address)
                + " is not trusted ("
                + Throwables.getRootCause(e).getMessage()
                + "); name its CA's file in SSL_CERT_FILE");
      }
      throw e;
    }
  }

  private synchronized boolean logIn(String challenge) throws IOException {
    authorization = login.answer(challenge);
    return authorization.isPresent();
  }

  /** Retry-After is seconds or a date. */
  private static long secondsToWait(HttpURLConnection answer) {
    Long seconds = Longs.tryParse(Objects.toString(answer.getHeaderField("Retry-After"), "0"));
    return seconds != null
        ? seconds
        : (answer.getHeaderFieldDate("Retry-After", 0) - Instant.now().toEpochMilli()) / 1000 + 1;
  }

  private static String meaning(int status, long seconds) {
    return switch (status) {
      case 401, 403 ->
          ": access is denied. The credentials are missing or wrong, or there is no such name";
      case 404 -> ": not found";
      case 407 -> ": the proxy wants a user and a password";
      case 429 -> ": too many requests. Try again in " + seconds + " seconds or later";
      default -> REDIRECTS.contains(status) ? ": too many redirects, or one to nowhere" : "";
    };
  }

  static void sleep(long millis) throws InterruptedIOException {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted");
    }
  }
}
