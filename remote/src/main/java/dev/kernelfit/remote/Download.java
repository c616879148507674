package dev.kernelfit.remote;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A body that goes on where it was cut, and throws in place of its last bytes if it is corrupt. */
final class Download extends InputStream {
  /** A connection that gave this much has its failure forgiven. */
  private static final long PROGRESS = 1 << 20;

  /** Less than this within one timeout is a stall. */
  private static final long TRICKLE = 16 << 10;

  private final Http http;
  private final URI address;
  private final String accept;
  private final String form;
  private final Optional<String> digest;
  private final MessageDigest hash;
  private long size;
  private long position;
  private long forgivenAt;
  private int failures;
  private long trickleEnd = TRICKLE;
  private long waitedNanos;
  private boolean isOver;
  private @Nullable HttpURLConnection connection;
  private @Nullable InputStream body;

  Download(Http http, URI address, String accept, String form, long size, Optional<String> digest)
      throws Refusal {
    this.http = http;
    this.address = address;
    this.accept = accept;
    this.form = form;
    this.size = size;
    this.digest = digest;
    this.hash = hasherOf(digest.orElse("sha256:"));
  }

  /** Returns the digest of these bytes, by the algorithm of another. */
  static String digestOf(byte[] bytes, String like) throws Refusal {
    return spelled(hasherOf(like).digest(bytes), like);
  }

  private static String spelled(byte[] sum, String like) {
    return like.substring(0, like.indexOf(':') + 1) + HexFormat.of().formatHex(sum);
  }

  private static MessageDigest hasherOf(String digest) throws Refusal {
    try {
      return MessageDigest.getInstance(digest.replaceFirst(":.*", "").replace("sha", "sha-"));
    } catch (NoSuchAlgorithmException e) {
      throw new Refusal("the digest " + digest + " is of no known kind");
    }
  }

  static void compare(String found, String expected) throws Refusal {
    if (!found.equalsIgnoreCase(expected)) {
      throw new Refusal(
          "the download is corrupt: it has the digest " + found + ", and should have " + expected);
    }
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (isOver || length == 0) {
      return length == 0 ? 0 : -1;
    }
    int count =
        readResuming(
            into, offset, size < 0 ? length : (int) Math.min(length, Math.max(1, size - position)));
    hash.update(into, offset, Math.max(0, count));
    position += Math.max(0, count);
    if (count < 0 || (size >= 0 && position >= size)) {
      if (digest.isPresent()) {
        compare(spelled(hash.digest(), digest.get()), digest.get());
      }
      isOver = true;
    }
    return count;
  }

  private int readResuming(byte[] into, int offset, int length) throws IOException {
    while (true) {
      try {
        InputStream in = body == null ? connect() : body;
        long start = System.nanoTime();
        int count = in.read(into, offset, length);
        waitedNanos += System.nanoTime() - start;
        if (count < 0 && position < size) {
          throw new EOFException("it has no content");
        } else if (position + count >= trickleEnd) {
          trickleEnd = position + count + TRICKLE;
          waitedNanos = 0;
        } else if (waitedNanos / 1_000_000 > requireNonNull(connection).getReadTimeout()) {
          throw new SocketTimeoutException();
        }
        return count;
      } catch (Refusal e) {
        throw e;
      } catch (IOException e) {
        close();
        recover(e);
      }
    }
  }

  private void recover(IOException failure) throws IOException {
    if (position - forgivenAt >= PROGRESS) {
      forgivenAt = position;
      failures = 0;
    }
    if (++failures >= Http.MOST_FAILURES) {
      String cause =
          failure instanceof SocketTimeoutException
              ? "it stalled, and timed out"
              : position > 0 ? "it was cut at byte " + position : failure.getMessage();
      throw new Refusal(
          "the download from " + Http.host(address) + " failed " + failures + " times: " + cause);
    }
    waitedNanos = 0;
    Http.sleep(200L * failures);
  }

  private InputStream connect() throws IOException {
    // Without a digest, nothing would show that the rest is of the same file.
    String version = connection == null ? "" : version(connection);
    Map<String, String> headers = new HashMap<>(Map.of("Accept", accept));
    if (position > 0) {
      headers.put("Range", "bytes=" + position + "-");
    }
    HttpURLConnection answer = http.send(address, headers, form);
    connection = answer;
    boolean isRest = answer.getResponseCode() == 206;
    if (isRest
        && !String.valueOf(answer.getHeaderField("Content-Range"))
            .startsWith("bytes " + position + "-")) {
      throw new Refusal(Http.host(address) + " sent another part of the file than was asked for");
    } else if (position > 0 && digest.isEmpty() && !version.equals(version(answer))) {
      throw new Refusal("the file on " + Http.host(address) + " changed during the download");
    }
    size = size < 0 && !isRest ? answer.getContentLengthLong() : size;
    InputStream in = answer.getInputStream();
    body = in;
    in.skipNBytes(isRest ? 0 : position);
    return in;
  }

  private static String version(HttpURLConnection answer) {
    return answer.getHeaderField("ETag") + " " + answer.getHeaderField("Last-Modified");
  }

  Http.Document asDocument(byte[] bytes) throws Refusal {
    HttpURLConnection last = requireNonNull(connection);
    return new Http.Document(
        Http.address(last.getURL().toString(), "the answer"), bytes, last.getHeaderFields());
  }

  /** A connection that was read to its end is kept for the next request. */
  @Override
  public void close() throws IOException {
    if (isOver && body != null) {
      body.close();
    } else if (body != null) {
      requireNonNull(connection).disconnect();
    }
    body = null;
  }
}
