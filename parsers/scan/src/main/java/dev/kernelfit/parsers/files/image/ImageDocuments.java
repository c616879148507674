package dev.kernelfit.parsers.files.image;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonParser;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Location;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The JSON files of an image. A stream may bring them in any order, so they are told by sight. */
public final class ImageDocuments {
  /** The largest that is read, which is also the most that registries take for a manifest. */
  public static final int LARGEST = 4 << 20;

  static final String LAYOUT = "oci-layout";
  static final String INDEX = "index.json";
  static final String MANIFEST = "manifest.json";

  static final String TAGS = "repositories";
  private static final int DIGEST_DIGITS = 64;
  private static final Pattern DIGEST = Pattern.compile("[0-9a-f]{" + DIGEST_DIGITS + "}");
  private static final Pattern LAYER =
      Pattern.compile("blobs/sha\\d+/[0-9a-f]+|[0-9a-f]{64}(/layer\\.tar|\\.tar.*)?");
  private static final List<String> KEYS =
      List.of("\"schemaVersion\"", "\"manifests\"", "\"Layers\"", "\"rootfs\"", "\"architecture\"");

  // The values of GOOS and GOARCH, which the OCI image specification uses.
  private static final Map<String, HostOs> SYSTEMS =
      Map.of("linux", HostOs.LINUX, "windows", HostOs.WINDOWS, "darwin", HostOs.MACOS);
  private static final Map<String, HostCpu> PROCESSORS =
      Map.ofEntries(
          Map.entry("386", HostCpu.X86),
          Map.entry("amd64", HostCpu.X86_64),
          Map.entry("x86_64", HostCpu.X86_64),
          Map.entry("arm", HostCpu.ARM),
          Map.entry("arm64", HostCpu.AARCH64),
          Map.entry("aarch64", HostCpu.AARCH64),
          Map.entry("ppc", HostCpu.PPC),
          Map.entry("ppc64", HostCpu.PPC64),
          Map.entry("ppc64le", HostCpu.PPC64LE),
          Map.entry("riscv64", HostCpu.RISCV64));

  private ImageDocuments() {}

  /** Returns true if an image may start at a file of this name. */
  public static boolean isStart(String fileName) {
    return fileName.equals(LAYOUT)
        || fileName.equals(INDEX)
        || fileName.equals(MANIFEST)
        || fileName.equals(TAGS);
  }

  /** Returns true for a path as image tools give to layers and documents. */
  public static boolean isNamedByDigest(String path) {
    return path.length() >= DIGEST_DIGITS && DIGEST.matcher(path).find();
  }

  /** Returns true for a path, below an image's folder, as image tools give to a layer. */
  public static boolean isLayerPath(String path) {
    return LAYER.matcher(path).matches();
  }

  /** Returns true if a file of this path and these first bytes is worth reading as a document. */
  public static boolean mayBeOne(String path, String fileName, String head) {
    if (!head.startsWith("{") && !head.startsWith("[") && !isStart(fileName)) {
      return false;
    }
    return isStart(fileName)
        || fileName.equals("config.json")
        || isNamedByDigest(path)
        || (path.equals(fileName) && hasKey(head));
  }

  /** Returns true if this text has a key that an index, a manifest or a configuration has. */
  public static boolean hasKey(String text) {
    return KEYS.stream().anyMatch(text::contains);
  }

  static JsonElement parse(byte[] document) {
    return JsonParser.parseString(new String(document, UTF_8));
  }

  /** Follows keys down from an object. What is absent is JSON's null. */
  static JsonElement at(JsonElement json, String... keys) {
    JsonElement found = json;
    for (String key : keys) {
      JsonElement next = found.isJsonObject() ? found.getAsJsonObject().get(key) : null;
      found = next == null ? JsonNull.INSTANCE : next;
    }
    return found;
  }

  static String text(JsonElement json, String... keys) {
    JsonElement found = at(json, keys);
    return found.isJsonPrimitive() ? found.getAsString() : "";
  }

  static List<JsonElement> list(JsonElement json, String... keys) {
    JsonElement found = at(json, keys);
    return found.isJsonArray() ? found.getAsJsonArray().asList() : List.of();
  }

  static List<String> texts(JsonElement json, String... keys) {
    return list(json, keys).stream().map(it -> text(it)).toList();
  }

  static String platform(JsonElement config) {
    String variant = text(config, "variant");
    return text(config, "os")
        + "/"
        + text(config, "architecture")
        + (variant.isEmpty() ? "" : "/" + variant);
  }

  /** Reads an image's configuration. */
  static ContainerImage config(JsonElement json) {
    Map<String, String> environment = new LinkedHashMap<>();
    for (String variable : texts(json, "config", "Env")) {
      int equals = variable.indexOf('=');
      if (equals > 0) {
        environment.put(variable.substring(0, equals), variable.substring(equals + 1));
      }
    }
    return ContainerImage.builder(Location.of(""))
        .os(Optional.ofNullable(SYSTEMS.get(text(json, "os"))))
        .cpu(Optional.ofNullable(PROCESSORS.get(text(json, "architecture"))))
        .environment(environment)
        .addAllCommand(texts(json, "config", "Entrypoint"))
        .addAllCommand(texts(json, "config", "Cmd"))
        .workingFolder(Optional.of(text(json, "config", "WorkingDir")).filter(it -> !it.isEmpty()))
        .build();
  }
}
