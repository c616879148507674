package dev.kernelfit.images;

import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import com.google.gson.Gson;
import dev.kernelfit.testing.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A small image that may or may not start, both as a folder and as {@code docker save} writes it.
 */
final class RandomImage {
  private static final String SYSTEM = "/usr/lib/x86_64-linux-gnu";
  private static final String APP = "/app/bin/app";
  private static final String PTX =
      ".version 7.0\n.target sm_70\n.address_size 64\n.visible .entry k()\n{\nret;\n}\n";

  /** What a wrapper does before it starts the program. */
  private static final List<String> SETTINGS =
      List.of(
          "",
          "# export LD_LIBRARY_PATH=/app/lib",
          "export LD_LIBRARY_PATH=/app/lib",
          "LD_LIBRARY_PATH=/app/lib",
          "LD_LIBRARY_PATH='/opt/lib'; export LD_LIBRARY_PATH",
          "export LD_LIBRARY_PATH=\"/app/lib:$LD_LIBRARY_PATH\"",
          "export LD_LIBRARY_PATH=/opt/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}",
          "HERE=\"$(cd \"$(dirname \"$0\")\" && pwd)\"\nexport LD_LIBRARY_PATH=\"$HERE\"/../lib",
          "export LD_LIBRARY_PATH=\"${0%/*}/../lib:${EXTRA:-/opt/lib}\"",
          "unset LD_LIBRARY_PATH",
          "set -e\n. /app/env.sh",
          "set -eu\n. /app/gone.sh",
          "set -e\nsource /app/env.sh",
          "set -a\nLD_LIBRARY_PATH=/app/lib",
          "cd /app && export LD_LIBRARY_PATH=lib",
          "echo \"starting; please wait\" >&2\nexport PATH=/app/bin:$PATH",
          "export LD_PRELOAD=/app/lib/libk.so.1");

  /** These are not plain, so the answer may be a guess. */
  private static final List<String> CONDITIONS =
      List.of(
          "if [ -d /app/lib ]; then export LD_LIBRARY_PATH=/app/lib; fi",
          "[ -f /app/env.sh ] && . /app/env.sh",
          "prepare() {\n  export LD_LIBRARY_PATH=/app/lib\n}\nprepare",
          "for it in /app /opt; do\n  export LD_LIBRARY_PATH=$it/lib:$LD_LIBRARY_PATH\ndone",
          "eval 'export LD_LIBRARY_PATH=/app/lib'",
          "export LD_LIBRARY_PATH=$(echo /app/lib)",
          "export LD_LIBRARY_PATH=`echo /app/lib`",
          "echo one;export LD_LIBRARY_PATH=/app/lib",
          "/app/gone || true",
          "/app/gone",
          ": <<END\n/app/gone\nEND");

  final Path root;
  final Map<String, String> environment = new LinkedHashMap<>();
  final String workingFolder;
  final List<String> command;
  final List<String> story = new ArrayList<>();
  boolean isPlain = true;

  private final Path parts;
  private final Random random;

  RandomImage(Path root, Path parts, long seed) throws IOException, InterruptedException {
    this.root = root;
    this.parts = parts;
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    boolean isMusl = oneIn(4);
    String program =
        isMusl
            ? oneOf("plain", "runpath", "rpath")
            : oneOf("plain", "plain", "runpath", "rpath", "gomp", "c++", "future", "static");
    String libc = isMusl ? "musl/" : "glibc/";
    write("/app/kernel.ptx", PTX, false);
    write("/app/env.sh", "export LD_LIBRARY_PATH=/app/lib:/opt/lib\n", false);
    addSystem(program);
    add(libc + program, APP);
    if (oneIn(25)) {
      Files.delete(at(APP));
      Files.setPosixFilePermissions(
          Files.copy(parts.resolve(libc + program), at(APP)),
          PosixFilePermissions.fromString("rw-r--r--"));
    }
    link("/usr/bin/run", oneIn(6) ? "/app/bin/gone" : "../../app/bin/app");
    String usual = isMusl ? "/usr/local/lib" : SYSTEM;
    String folder = oneOf(usual, usual, "/app/lib", "/app/lib", "/opt/lib");
    add(libc + "k-new", folder + "/libk.so.1");
    add(libc + "dep", oneOf(usual, usual, folder, folder, "/usr/local/lib") + "/libdep.so.1");
    if (oneIn(6)) {
      add(libc + "k-old", oneOf(usual, "/app/lib", "/opt/lib") + "/libk.so.1");
    }
    configureLoader();
    workingFolder = oneOf("/", "/app");
    environment.put("PATH", oneOf("/usr/bin", "/usr/bin:/app/bin", "/usr/bin:/app/bin"));
    if (oneIn(3)) {
      environment.put("LD_LIBRARY_PATH", oneOf("/app/lib", "/opt/lib:/app/lib", "lib"));
    }
    if (oneIn(6)) {
      environment.put(
          "LD_PRELOAD", oneOf("/app/lib/libk.so.1", "/opt/lib/libdep.so.1 /opt/lib/libk.so.1"));
    }
    List<String> words =
        List.of(oneOf(APP, APP, APP, APP, APP, APP, "app", "run", "bin/app", "/app/bin/ap"));
    for (int depth = random.nextInt(3); depth > 0; depth--) {
      words = launched(words, "/app/bin/wrapper" + depth);
    }
    command = words;
  }

  private void addSystem(String program) throws IOException {
    Files.createDirectories(at("/etc"));
    link("/proc/self/exe", APP); // from which the loaders take $ORIGIN
    link("/lib", "usr/lib");
    link("/bin", "usr/bin");
    link("/usr/bin/sh", "dash");
    link("/lib64/ld-linux-x86-64.so.2", SYSTEM + "/ld-linux-x86-64.so.2");
    List<String> libraries =
        new ArrayList<>(List.of("libc.so.6", "ld-linux-x86-64.so.2", "libtinfo.so.6"));
    libraries.addAll(
        program.equals("c++")
            ? List.of("libstdc++.so.6", "libm.so.6", "libgcc_s.so.1")
            : List.of("libgomp.so.1"));
    for (String name : libraries) {
      if (!oneIn(name.matches("libc\\..*|ld.*") ? 30 : 6)) {
        add(name, SYSTEM + "/" + name);
      }
    }
    for (String name : List.of("dash", "bash", "env", "tini", "ld-musl-x86_64.so.1")) {
      if (!oneIn(20)) {
        add(name, (name.startsWith("ld") ? "/usr/lib/" : "/usr/bin/") + name);
      }
    }
    add("dirname", "/usr/bin/dirname");
  }

  private void configureLoader() throws IOException, InterruptedException {
    if (oneIn(5)) {
      write(
          "/etc/ld-musl-x86_64.path",
          oneOf("/app/lib\n/usr/local/lib\n", "/opt/lib:/usr/lib"),
          false);
    }
    for (int round = 0; round < 2; round++) {
      write("/etc/ld.so.conf", oneOf("", "/usr/local/lib\n", "/app/lib\n/opt/lib\n"), false);
      if (oneIn(3)) {
        ldconfig();
      }
    }
  }

  void ldconfig() throws IOException, InterruptedException {
    story.add("ldconfig");
    Run.in(root, "/sbin/ldconfig", "-r", root).succeeded();
  }

  private List<String> launched(List<String> inner, String wrapper) throws IOException {
    String line =
        inner.stream().map(it -> it.contains(" ") ? "'" + it + "'" : it).collect(joining(" "));
    List<String> launcher =
        switch (random.nextInt(10)) {
          case 0 ->
              List.of(oneOf("env", "/usr/bin/env"), oneOf("A=b", "LD_LIBRARY_PATH=/app/lib", "-i"));
          case 1 -> List.of("tini", "-s", "--");
          case 2, 3 ->
              List.of(
                  oneOf("sh", "/bin/sh", "bash"),
                  "-c",
                  oneOf("", "exec ", "LD_LIBRARY_PATH=/app/lib ", "cd /app && ", "echo go; ")
                      + line);
          default -> {
            isPlain &= !oneIn(6);
            String script =
                String.join(
                    "\n",
                    oneOf(
                        "#!/bin/sh",
                        "#!/bin/sh",
                        "#! /bin/bash -e",
                        "#!/usr/bin/env bash",
                        "#!/bin/sh"),
                    oneOf((isPlain ? SETTINGS : CONDITIONS).toArray(String[]::new)),
                    oneOf(
                        "exec \"$@\"",
                        "exec \"$@\"",
                        "\"${@}\"",
                        "exec \\\n  " + line,
                        line + " 2>&1\necho done"),
                    "");
            boolean isRead = oneIn(6);
            String damaged = oneIn(2) ? script.replace("\n", "\r\n") : script.replace("#!", "#");
            // Only the kernel minds the first line, so it has to be the one to start such a script.
            boolean isDamaged = !isRead && wrapper.endsWith("1") && oneIn(12);
            isPlain &= !(isDamaged && script.contains("bash -e"));
            write(isRead ? wrapper + ".sh" : wrapper, isDamaged ? damaged : script, !oneIn(15));
            yield isRead ? List.of("sh", wrapper + ".sh") : List.of(wrapper);
          }
        };
    return launcher.contains("-c")
        ? launcher
        : Stream.concat(launcher.stream(), inner.stream()).toList();
  }

  /** Writes it into a folder, with one layer. */
  void save(Path folder) throws IOException, InterruptedException {
    Path layer = Files.createDirectories(folder).resolve("layer.tar");
    Run.in(root, "tar", "-cf", layer, ".").succeeded();
    Map<String, Object> config =
        Map.of("Env", variables(), "Entrypoint", command, "WorkingDir", workingFolder);
    String digest = "sha256:" + Hashing.sha256().hashBytes(Files.readAllBytes(layer));
    Files.writeString(
        folder.resolve("config.json"),
        new Gson()
            .toJson(
                Map.of(
                    "os",
                    "linux",
                    "architecture",
                    "amd64",
                    "config",
                    config,
                    "rootfs",
                    Map.of("diff_ids", List.of(digest)))));
    Files.writeString(
        folder.resolve("manifest.json"),
        "[{\"Config\":\"config.json\",\"Layers\":[\"layer.tar\"]}]");
  }

  List<String> variables() {
    return environment.entrySet().stream().map(Object::toString).toList();
  }

  private void add(String part, String path) throws IOException {
    story.add(path + " is " + part);
    Files.deleteIfExists(at(path));
    Files.createLink(at(path), parts.resolve(part));
  }

  private void link(String path, String target) throws IOException {
    Files.createSymbolicLink(at(path), Path.of(target));
  }

  private void write(String path, String text, boolean isExecutable) throws IOException {
    story.add(path + ": " + text);
    Files.setPosixFilePermissions(
        Files.writeString(at(path), text),
        PosixFilePermissions.fromString(isExecutable ? "rwxr-xr-x" : "rw-r--r--"));
  }

  private Path at(String path) throws IOException {
    Path file = root.resolve(path.substring(1));
    Files.createDirectories(file.getParent());
    return file;
  }

  private boolean oneIn(int count) {
    return random.nextInt(count) == 0;
  }

  private String oneOf(String... values) {
    return values[random.nextInt(values.length)];
  }
}
