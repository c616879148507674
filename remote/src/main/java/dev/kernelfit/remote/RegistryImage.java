package dev.kernelfit.remote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.tools.jib.api.ImageReference;
import com.google.cloud.tools.jib.api.InvalidImageReferenceException;
import com.google.common.io.MoreFiles;
import com.google.gson.Gson;
import dev.kernelfit.Inventories;
import dev.kernelfit.ScanOptions;
import dev.kernelfit.StoredFile;
import dev.kernelfit.core.Inventory;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * An image in a registry, listed as an OCI layout. Jib's own client is not used: it hides a
 * manifest's bytes, takes no CA of one registry, and may retry for a quarter of an hour.
 */
final class RegistryImage {
  private static final String MANIFESTS =
      "application/vnd.oci.image.index.v1+json, application/vnd.oci.image.manifest.v1+json,"
          + " application/vnd.docker.distribution.manifest.list.v2+json,"
          + " application/vnd.docker.distribution.manifest.v2+json";
  private static final Pattern DIGEST = Pattern.compile("sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}");
  private static final int LARGEST_DOCUMENT_MIB = 4;
  private static final int MOST_MANIFESTS = 200;

  private final Http http;
  private final URI repository;
  private final Set<Platform> platforms;
  private final Map<String, StoredFile> files = new LinkedHashMap<>();
  private int manifests;

  private RegistryImage(ImageReference image, Environment environment, Set<Platform> platforms)
      throws IOException {
    Connections connections =
        new Connections(environment, authorities(image.getRegistry(), environment));
    URI server = server(image.getRegistry(), connections);
    this.http =
        new Http(
            connections,
            server,
            Optional.empty(),
            new RegistryLogin(image, server, environment, connections));
    this.repository = server.resolve(image.getRepository() + "/");
    this.platforms = platforms;
  }

  /** Takes no platforms for all. The inventory's name ends in the digest. */
  static Inventory scan(
      String name, Environment environment, Set<Platform> platforms, ScanOptions options)
      throws IOException {
    ImageReference reference = parse(name);
    RegistryImage image = new RegistryImage(reference, environment, platforms);
    Http.Document top = image.read("manifests/", reference.getQualifier());
    String digest = reference.getDigest().orElse(Download.digestOf(top.bytes(), "sha256:"));
    String announced = top.header("Docker-Content-Digest");
    if (DIGEST.matcher(announced).matches()) {
      Download.compare(Download.digestOf(top.bytes(), announced), announced);
    }
    image.addAt("oci-layout", json(Map.of("imageLayoutVersion", "1.0.0", "schemaVersion", 2)));
    image.addAt("index.json", json(Map.of("manifests", image.images(top))));
    String pinned = reference.getDigest().isPresent() ? name : name + "@" + digest;
    return Inventories.scan(List.copyOf(image.files.values()), options.withName(pinned));
  }

  static ImageReference parse(String name) throws Refusal {
    try {
      return ImageReference.parse(
          name.substring("docker://".length()).replaceFirst("^(index\\.)?docker\\.io/", ""));
    } catch (InvalidImageReferenceException e) {
      throw new Refusal(
          "is no name of an image, such as docker://HOST/NAME:TAG or docker://HOST/NAME@sha256:DIGEST");
    }
  }

  private static List<Path> authorities(String host, Environment environment) throws IOException {
    List<Path> found = new ArrayList<>();
    for (Path settings :
        List.of(
            environment.dockerFolder(),
            environment.configFolder().resolve("containers"),
            Path.of("/etc/docker"),
            Path.of("/etc/containers"))) {
      // Windows allows no colon, and Docker leaves it out there.
      Path folder =
          settings
              .resolve("certs.d")
              .resolve(File.separatorChar == '/' ? host : host.replace(":", ""));
      if (Files.isDirectory(folder) && Files.isReadable(folder)) {
        MoreFiles.listFiles(folder).stream()
            .filter(it -> it.toString().endsWith(".crt"))
            .forEach(found::add);
      }
    }
    return found;
  }

  /**
   * A registry on loopback may have plain HTTP. One with TLS answers that with 400, or hangs up.
   */
  private static URI server(String host, Connections connections) throws IOException {
    URI secure = Http.address("https://" + host + "/v2/", "the registry");
    if (!Connections.isLoopback(secure)) {
      return secure;
    }
    URI plain = URI.create("http://" + host + "/v2/");
    HttpURLConnection probe = connections.open(plain);
    try {
      return probe.getResponseCode() == 400 || probe.getResponseCode() < 0 ? secure : plain;
    } catch (IOException e) {
      return secure;
    } finally {
      probe.disconnect();
    }
  }

  /** Lists what a manifest or an index needs, and returns a descriptor for each image. */
  private List<Object> images(Http.Document document) throws IOException {
    Json manifest = Json.of(document.text());
    if (manifest.at("config").value().isJsonObject()) {
      String config = digest(manifest.at("config"));
      addAt(path(config), read("blobs/", config).bytes());
      for (Json layer : manifest.list("layers")) {
        String digest = digest(layer);
        StoredFile.Opener opener =
            () ->
                http.download(
                    repository.resolve("blobs/" + digest), layer.size(), Optional.of(digest));
        if (layer.list("urls").isEmpty()) {
          files.put(
              path(digest),
              new StoredFile(path(digest), layer.size(), Optional.of(digest), opener));
        }
      }
      return List.of(add(document.bytes()));
    }
    List<Json> all =
        manifest.list("manifests").stream().filter(it -> !tag(it).endsWith("unknown")).toList();
    manifests += all.size();
    if (all.isEmpty()) {
      throw new Refusal(
          Http.host(repository)
              + " sent no manifest of an image, in the OCI's format or Docker's schema 2");
    } else if (manifests > MOST_MANIFESTS) {
      throw new Refusal("has more than " + MOST_MANIFESTS + " manifests, the limit");
    }
    // A machine that has no image of its own may run another, which the engine decides.
    boolean isEachServed =
        !platforms.isEmpty()
            && platforms.stream()
                .allMatch(machine -> all.stream().anyMatch(it -> machine.runs(tag(it))));
    List<Object> images = new ArrayList<>();
    for (Json it : all) {
      if (!isEachServed
          || tag(it).equals("_")
          || platforms.stream().anyMatch(machine -> machine.runs(tag(it)))) {
        images.addAll(images(read("manifests/", digest(it))));
      } else {
        // Without its layers it still tells that the choice of a platform may be a guess.
        images.add(
            add(json(Map.of("schemaVersion", 2, "config", add(json(it.at("platform").value()))))));
      }
    }
    return images;
  }

  private static String tag(Json descriptor) {
    return descriptor.at("platform").text("os")
        + "_"
        + descriptor.at("platform").text("architecture");
  }

  private Http.Document read(String kind, String tagOrDigest) throws IOException {
    Http.Document document =
        http.read(
            repository.resolve(kind + tagOrDigest),
            MANIFESTS + ", */*;q=0.1",
            LARGEST_DOCUMENT_MIB,
            "");
    if (DIGEST.matcher(tagOrDigest).matches()) {
      Download.compare(Download.digestOf(document.bytes(), tagOrDigest), tagOrDigest);
    }
    return document;
  }

  private static String digest(Json descriptor) throws Refusal {
    if (!DIGEST.matcher(descriptor.text("digest")).matches()) {
      throw new Refusal("has a manifest with a digest that is neither SHA-256 nor SHA-512");
    }
    return descriptor.text("digest");
  }

  private static String path(String digest) {
    return "blobs/" + digest.replace(':', '/');
  }

  private static byte[] json(Object value) {
    return new Gson().toJson(value).getBytes(UTF_8);
  }

  /** Adds a blob, and returns its descriptor. */
  private Map<String, String> add(byte[] document) throws Refusal {
    String digest = Download.digestOf(document, "sha256:");
    addAt(path(digest), document);
    return Map.of("digest", digest);
  }

  private void addAt(String path, byte[] document) {
    files.put(
        path,
        new StoredFile(
            path, document.length, Optional.empty(), () -> new ByteArrayInputStream(document)));
  }
}
