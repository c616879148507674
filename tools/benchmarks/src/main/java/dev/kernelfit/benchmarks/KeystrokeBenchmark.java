package dev.kernelfit.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.gson.Gson;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;

/**
 * From a keystroke in a CMakeLists.txt of 1,000 lines to its diagnostics, from {@code bin/kernelfit
 * lsp} with a fleet of 10,000 machines. Every keystroke changes the targets, and fails on some.
 */
@SuppressWarnings("NullAway.Init") // JMH calls start first
public class KeystrokeBenchmark extends Timed {
  private static final int MACHINES = 10_000;
  private static final List<String> GPUS =
      List.of("V100", "T4", "A100", "A10G", "L4", "L40S", "H100", "H200");
  private static final List<String> DRIVERS =
      List.of("535.104.05", "535.183.01", "550.127.05", "570.133.20", "580.65.06");
  private static final List<String> TYPED = List.of("80", "86", "89", "90");
  private static final String TARGETS =
      IntStream.range(0, 100)
          .mapToObj(
              n ->
                  """
                  # Part N
                  set(PART_N_SOURCES partN/kernels.cu partN/host.cpp)
                  option(WITH_EXTRA_N "Build the extras of part N" ON)
                  if(WITH_EXTRA_N)
                    list(APPEND PART_N_SOURCES partN/extra.cu)
                  endif()
                  add_library(partN STATIC ${PART_N_SOURCES})
                  target_include_directories(partN PUBLIC partN/include)
                  target_compile_definitions(partN PRIVATE PART=N)

                  """
                      .replaceAll("(?<=[_ =t])N\\b|(?<=_)N(?=_)", Integer.toString(n)))
          .collect(Collectors.joining());

  private Path workspace;
  private Process server;
  private InputStream answers;
  private int version;

  @Setup
  public void start() throws IOException {
    workspace = Files.createTempDirectory("keystroke");
    Files.write(
        workspace.resolve("kernelfit-fleet.txt"),
        IntStream.range(0, MACHINES)
            .mapToObj(
                n ->
                    "node-"
                        + n
                        + ": "
                        + GPUS.get(n % GPUS.size())
                        + "@"
                        + DRIVERS.get(n % DRIVERS.size()))
            .toList());
    Files.writeString(workspace.resolve("CMakeLists.txt"), text() + "# saved\n");
    server = Processes.kernelfit("lsp").redirectError(Redirect.INHERIT).start();
    answers = new BufferedInputStream(server.getInputStream());
    Map<String, ?> root = Map.of("rootUri", workspace.toUri().toString(), "capabilities", Map.of());
    send(Map.of("jsonrpc", "2.0", "id", 1, "method", "initialize", "params", root));
    tell(
        "textDocument/didOpen",
        Map.of(
            "textDocument",
            Map.of("uri", uri(), "languageId", "cmake", "version", version, "text", text())));
    diagnostics();
  }

  @Benchmark
  public String keystroke() throws IOException {
    version++;
    tell(
        "textDocument/didChange",
        Map.of(
            "textDocument", Map.of("uri", uri(), "version", version),
            "contentChanges", List.of(Map.of("text", text()))));
    return diagnostics();
  }

  @TearDown
  public void stop() throws IOException, InterruptedException {
    server.getOutputStream().close();
    server.waitFor();
    MoreFiles.deleteRecursively(workspace, RecursiveDeleteOption.ALLOW_INSECURE);
  }

  private String uri() {
    return workspace.resolve("CMakeLists.txt").toUri().toString();
  }

  private String text() {
    return "cmake_minimum_required(VERSION 3.24)\nset(CMAKE_CUDA_ARCHITECTURES "
        + TYPED.get(version % TYPED.size())
        + ")\nproject(big CXX CUDA)\n"
        + TARGETS;
  }

  private void tell(String method, Map<String, ?> params) throws IOException {
    send(Map.of("jsonrpc", "2.0", "method", method, "params", params));
  }

  private void send(Map<String, ?> message) throws IOException {
    byte[] body = new Gson().toJson(message).getBytes(UTF_8);
    server.getOutputStream().write(("Content-Length: " + body.length + "\r\n\r\n").getBytes(UTF_8));
    server.getOutputStream().write(body);
    server.getOutputStream().flush();
  }

  /** Silence must not pass for a fast answer, so it throws. */
  private String diagnostics() throws IOException {
    String message;
    do {
      message = receive();
    } while (!message.contains("\"version\":" + version + "}"));
    if (!message.contains("Machines: node-")) {
      throw new IOException("no machine is named in " + message);
    }
    return message;
  }

  private String receive() throws IOException {
    StringBuilder header = new StringBuilder();
    while (header.indexOf("\r\n\r\n") < 0) {
      int next = answers.read();
      if (next < 0) {
        throw new IOException("the server has ended");
      }
      header.append((char) next);
    }
    return new String(
        answers.readNBytes(Integer.parseInt(header.toString().replaceAll("\\D", ""))), UTF_8);
  }
}
