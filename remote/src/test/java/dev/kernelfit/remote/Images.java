package dev.kernelfit.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.kernelfit.testing.Needs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** An index with an image of one layer for amd64, and one for arm64. */
final class Images {
  private static final String TYPE = "application/vnd.oci.image.";

  final Map<String, byte[]> blobs = new HashMap<>();
  final Map<String, String> layers = new HashMap<>();
  final String digest;
  private final String descriptor;

  Images() throws IOException {
    byte[] index =
        json(
            "{'schemaVersion':2,'mediaType':'%sindex.v1+json','manifests':[%s,%s]}",
            TYPE, image("amd64"), image("arm64"));
    digest = digest(index);
    descriptor = add("index.v1+json", index);
  }

  static byte[] library() throws IOException {
    return Files.readAllBytes(Needs.project("examples/data/libsaxpy.so"));
  }

  static String digest(byte[] bytes) {
    return "sha256:" + Hashing.sha256().hashBytes(bytes);
  }

  private String image(String cpu) throws IOException {
    ByteArrayOutputStream tar = new ByteArrayOutputStream();
    try (TarArchiveOutputStream out = new TarArchiveOutputStream(tar)) {
      TarArchiveEntry entry = new TarArchiveEntry("opt/" + cpu + "/libsaxpy.so");
      entry.setSize(library().length);
      out.putArchiveEntry(entry);
      out.write(library());
      out.closeArchiveEntry();
    }
    ByteArrayOutputStream layer = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(layer)) {
      tar.writeTo(out);
    }
    layers.put(cpu, digest(layer.toByteArray()));
    String platform = "'os':'linux','architecture':'" + cpu + "'";
    byte[] config =
        json(
            "{%s,'rootfs':{'type':'layers','diff_ids':['%s']}}",
            platform, digest(tar.toByteArray()));
    byte[] manifest =
        json(
            "{'schemaVersion':2,'mediaType':'%smanifest.v1+json','config':{%s},'layers':[{%s}]}",
            TYPE, add("config.v1+json", config), add("layer.v1.tar+gzip", layer.toByteArray()));
    return "{" + add("manifest.v1+json", manifest) + ",'platform':{" + platform + "}}";
  }

  private String add(String type, byte[] blob) {
    blobs.put(digest(blob), blob);
    return "'mediaType':'%s','digest':'%s','size':%d"
        .formatted(TYPE + type, digest(blob), blob.length);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static byte[] json(String format, Object... values) {
    return format.formatted(values).replace('\'', '"').getBytes(UTF_8);
  }

  Path saveAsLayout(Path folder) throws IOException {
    Path store = Files.createDirectories(folder.resolve("blobs/sha256"));
    for (Map.Entry<String, byte[]> blob : blobs.entrySet()) {
      Files.write(store.resolve(blob.getKey().replace("sha256:", "")), blob.getValue());
    }
    Files.write(folder.resolve("oci-layout"), json("{'imageLayoutVersion':'1.0.0'}"));
    Files.write(
        folder.resolve("index.json"), json("{'schemaVersion':2,'manifests':[{%s}]}", descriptor));
    return folder;
  }

  /** Serves it as team/app:1. */
  void serveOn(Server server) {
    blobs.forEach(
        (name, blob) ->
            List.of("blobs/", "manifests/")
                .forEach(kind -> server.files.put("/v2/team/app/" + kind + name, blob)));
    server.files.put("/v2/team/app/manifests/1", blobs.get(digest));
  }
}
