package dev.kernelfit.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** Files on loopback, with the faults that a test asks for. */
final class Server implements AutoCloseable {
  final Map<String, byte[]> files = new ConcurrentHashMap<>();
  final Map<String, HttpHandler> faults = new ConcurrentHashMap<>();

  /** Each path, with its Authorization and its Range. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  private final HttpServer server;
  private final ExecutorService threads = Executors.newCachedThreadPool();

  Server() throws IOException {
    this(HttpServer.create(anyPort(), 0));
  }

  Server(HttpServer server) {
    this.server = server;
    server.setExecutor(threads);
    server.createContext(
        "/",
        it -> {
          try (it) {
            String path = it.getRequestURI().getPath();
            requests.add(path + " " + header(it, "Authorization") + " " + header(it, "Range"));
            faults.getOrDefault(path, this::serve).handle(it);
          }
        });
    server.start();
  }

  static InetSocketAddress anyPort() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
  }

  static String header(HttpExchange request, String name) {
    return Objects.toString(request.getRequestHeaders().getFirst(name), "");
  }

  String host() {
    return "127.0.0.1:" + server.getAddress().getPort();
  }

  void put(String path, String text) {
    files.put(path, text.getBytes(UTF_8));
  }

  void serve(HttpExchange request) throws IOException {
    byte[] file = files.get(request.getRequestURI().getPath());
    String range = header(request, "Range");
    if (file == null) {
      request.sendResponseHeaders(404, -1);
    } else if (range.isEmpty()) {
      send(request, 200, file);
    } else {
      int start = Integer.parseInt(range.replaceAll("\\D", ""));
      request
          .getResponseHeaders()
          .add("Content-Range", "bytes " + start + "-" + (file.length - 1) + "/" + file.length);
      send(request, 206, Arrays.copyOfRange(file, start, file.length));
    }
  }

  static void send(HttpExchange request, int status, byte[] body) throws IOException {
    request.sendResponseHeaders(status, body.length);
    request.getResponseBody().write(body);
  }

  static HttpHandler answering(int status, String header, String value) {
    return it -> {
      it.getResponseHeaders().add(header, value);
      it.sendResponseHeaders(status, -1);
    };
  }

  /** Sends half of a file, and hangs up after this long. */
  HttpHandler cutting(long millis) {
    return it -> {
      byte[] file = files.get(it.getRequestURI().getPath());
      it.sendResponseHeaders(200, file.length);
      it.getResponseBody().write(file, 0, file.length / 2);
      it.getResponseBody().flush();
      Http.sleep(millis);
      throw new IOException("cut");
    };
  }

  void failOnce(String path, HttpHandler fault) {
    AtomicInteger count = new AtomicInteger();
    faults.put(
        path, it -> (count.getAndIncrement() == 0 ? fault : (HttpHandler) this::serve).handle(it));
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
