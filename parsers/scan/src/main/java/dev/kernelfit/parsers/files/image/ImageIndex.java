package dev.kernelfit.parsers.files.image;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;
import static dev.kernelfit.core.Unread.Kind.HARMLESS;
import static dev.kernelfit.parsers.files.image.ImageDocuments.INDEX;
import static dev.kernelfit.parsers.files.image.ImageDocuments.LAYOUT;
import static dev.kernelfit.parsers.files.image.ImageDocuments.MANIFEST;
import static dev.kernelfit.parsers.files.image.ImageDocuments.TAGS;
import static dev.kernelfit.parsers.files.image.ImageDocuments.at;
import static dev.kernelfit.parsers.files.image.ImageDocuments.list;
import static dev.kernelfit.parsers.files.image.ImageDocuments.text;
import static dev.kernelfit.parsers.files.image.ImageDocuments.texts;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonParseException;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.paths.MemberPaths;
import dev.kernelfit.parsers.files.IoErrors;
import dev.kernelfit.parsers.files.UnreadableException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The images that a folder of a tree describes: as an OCI layout, as {@code docker save} did before
 * Docker 25, or as skopeo's {@code dir:} does. Paths are relative to that folder.
 */
public final class ImageIndex {
  private static final int MOST_MANIFESTS = 1000;
  private static final int MOST_LAYERS = 1000;
  private static final int DEEPEST_INDEX = 8;
  private static final Pattern DIGEST = Pattern.compile("sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}");
  private static final Pattern IMAGE_CONFIG = Pattern.compile("|.*image\\.(config\\.)?v1\\+json");

  /** What was met in the folder. */
  public interface Parts {
    Optional<byte[]> document(String path);

    /** Returns true if there is a document, a layer or a damaged file at this path. */
    boolean has(String path);

    /** Returns true if there is a layer, named as image tools name them. */
    boolean hasLayers();
  }

  private final Parts parts;
  private final boolean isLayout;
  private final List<Manifest> manifests = new ArrayList<>();
  private final Map<String, UnreadableException> problems = new LinkedHashMap<>();
  private final Set<String> artifacts = new HashSet<>();
  private final Set<String> seen = new HashSet<>();

  // Of the entry of the outermost list that is being read.
  private String group = "";
  private String archive = "";

  private ImageIndex(Parts parts) {
    this.parts = parts;
    this.isLayout =
        parts.has(LAYOUT) || (parts.hasLayers() && !list(lenient(INDEX), "manifests").isEmpty());
  }

  public static ImageIndex read(Parts parts) throws IOException {
    ImageIndex index = new ImageIndex(parts);
    index.read();
    return index;
  }

  /** Returns the images. Attestations, signatures and other artifacts are none. */
  public List<Manifest> manifests() {
    return manifests;
  }

  /** Returns the documents that could not be used, by path. */
  public Map<String, UnreadableException> problems() {
    return problems;
  }

  /** Returns true for a file that counts only through the images, or is left over from old ones. */
  public boolean isBlob(String path) {
    return isLayout
        && path.startsWith("blobs/")
        && !artifacts.contains(path)
        && !(manifests.isEmpty() && problems.isEmpty());
  }

  private void read() throws IOException {
    if (isLayout) {
      Optional<JsonElement> index = load(INDEX, "");
      if (index.isPresent()) {
        readManifest(INDEX, index.get(), "", 0);
      }
      if (!manifests.isEmpty() || !problems.isEmpty()) {
        return;
      }
    }
    JsonElement json = lenient(MANIFEST);
    if (json.isJsonArray()) {
      for (JsonElement image : json.getAsJsonArray()) {
        readDockerManifest(image);
      }
    } else if (Stream.concat(list(json, "layers").stream(), list(json, "manifests").stream())
        .anyMatch(it -> parts.has(blob(it)) || parts.has(blob(it) + "." + MANIFEST))) {
      readManifest(MANIFEST, json, "", 0);
    } else if (json.isJsonNull() && (parts.has(MANIFEST) || parts.has(TAGS)) && parts.hasLayers()) {
      refuse(MANIFEST, "is missing or damaged: it should list the image's layers");
    }
  }

  private void readDockerManifest(JsonElement image) throws IOException {
    String configPath = MemberPaths.clean(text(image, "Config"));
    List<String> paths = texts(image, "Layers").stream().map(MemberPaths::clean).toList();
    boolean isHere = parts.has(configPath) || paths.stream().anyMatch(parts::has);
    if (configPath.isEmpty() || !isHere || !isNew(MANIFEST, configPath)) {
      return;
    }
    List<Manifest.Layer> layers = new ArrayList<>();
    for (String path : paths) {
      layers.add(new Manifest.Layer(path, digestInName(path), "", Optional.empty()));
    }
    String tag = texts(image, "RepoTags").stream().findFirst().orElse("");
    group = tag.isEmpty() ? configPath : tag;
    add(tag, configPath, digestInName(configPath), layers);
  }

  /** Reads an index or a manifest, of the OCI's or of Docker's schema 2. */
  private void readManifest(String path, JsonElement json, String tag, int depth)
      throws IOException {
    if (at(json, "config").isJsonObject()) {
      readImage(json, tag);
      return;
    } else if (depth > DEEPEST_INDEX) {
      refuse(path, "has more than " + DEEPEST_INDEX + " levels of indexes around it, the limit");
      return;
    } else if (depth > 0 && !at(json, "manifests").isJsonArray()) {
      refuse(path, "is neither an index nor a manifest of schema 2");
    }
    for (JsonElement descriptor : list(json, "manifests")) {
      String child = blob(descriptor) + (isLayout ? "" : "." + MANIFEST);
      if (isAttestation(descriptor) || !isNew(path, child)) {
        continue;
      } else if (depth > 0 && wasNotPulled(child)) {
        String platform = ImageDocuments.platform(at(descriptor, "platform"));
        problems.put(
            child, new UnreadableException(HARMLESS, "is for " + platform + ", and was not saved"));
        continue;
      }
      Optional<JsonElement> manifest = load(child, text(descriptor, "digest"));
      if (manifest.isPresent()) {
        if (depth == 0) {
          group = tag(descriptor) + (at(manifest.get(), "manifests").isJsonArray() ? child : "");
        }
        readManifest(child, manifest.get(), tag.isEmpty() ? tag(descriptor) : tag, depth + 1);
      }
    }
  }

  /** Docker saves the whole index, but only the platforms that its own list names. */
  private boolean wasNotPulled(String manifest) {
    List<String> saved = list(lenient(MANIFEST)).stream().map(it -> text(it, "Config")).toList();
    if (saved.isEmpty()) {
      return false;
    } else if (!parts.has(manifest)) {
      return true;
    }
    JsonElement json = lenient(manifest);
    return at(json, "config").isJsonObject()
        && !saved.contains(blob(at(json, "config")))
        && !list(json, "layers").stream().allMatch(it -> parts.has(blob(it)));
  }

  private static boolean isAttestation(JsonElement descriptor) {
    return text(descriptor, "platform", "architecture").equals("unknown")
        || text(descriptor, "annotations", "vnd.docker.reference.type").startsWith("attestation");
  }

  private static String tag(JsonElement descriptor) {
    String name = text(descriptor, "annotations", "io.containerd.image.name");
    return name.isEmpty()
        ? text(descriptor, "annotations", "org.opencontainers.image.ref.name")
        : name;
  }

  private void readImage(JsonElement manifest, String tag) throws IOException {
    JsonElement config = at(manifest, "config");
    List<JsonElement> descriptors = list(manifest, "layers");
    if (!IMAGE_CONFIG.matcher(text(config, "mediaType")).matches()
        || descriptors.stream().anyMatch(it -> text(it, "mediaType").endsWith("json"))) {
      descriptors.forEach(it -> artifacts.add(blob(it)));
      return;
    }
    List<Manifest.Layer> layers = new ArrayList<>();
    for (JsonElement it : descriptors) {
      Optional<String> obstacle = Optional.empty();
      if (text(it, "mediaType").endsWith("+encrypted")) {
        obstacle = Optional.of("is an encrypted layer; decrypt the image with skopeo copy");
      } else if (!list(it, "urls").isEmpty() && !parts.has(blob(it))) {
        obstacle = Optional.of("is a layer that the image leaves to be fetched from elsewhere");
      }
      layers.add(new Manifest.Layer(blob(it), text(it, "digest"), "", obstacle));
    }
    add(tag, blob(config), text(config, "digest"), layers);
  }

  private void add(String tag, String configPath, String digest, List<Manifest.Layer> stored)
      throws IOException {
    JsonElement config = load(configPath, digest).orElse(null);
    if (config == null || text(config, "architecture").equals("unknown")) {
      return;
    }
    List<String> diffIds = texts(config, "rootfs", "diff_ids");
    if (stored.size() > MOST_LAYERS) {
      refuse(configPath, "has more than " + MOST_LAYERS + " layers, the limit");
      return;
    } else if (!diffIds.isEmpty() && diffIds.size() != stored.size()) {
      refuse(configPath, "lists " + diffIds.size() + " layers, and its manifest " + stored.size());
      return;
    }
    List<Manifest.Layer> layers = new ArrayList<>();
    for (Manifest.Layer it : stored) {
      String diffId = diffIds.isEmpty() ? "" : diffIds.get(layers.size());
      layers.add(new Manifest.Layer(it.path(), it.digest(), diffId, it.obstacle()));
    }
    // Two archives may use one tag.
    archive = manifests.isEmpty() ? configPath : archive;
    ContainerImage image =
        ImageDocuments.config(config).toBuilder().index(archive + " " + group).build();
    manifests.add(new Manifest(tag, ImageDocuments.platform(config), image, layers));
  }

  private boolean isNew(String parent, String path) throws IOException {
    IoErrors.stopIfInterrupted();
    if (seen.size() >= MOST_MANIFESTS) {
      refuse(parent, "has more than " + MOST_MANIFESTS + " manifests, the limit");
      return false;
    }
    return seen.add(path);
  }

  /** A digest that is none gives a path at which there is nothing. */
  private String blob(JsonElement descriptor) {
    String digest = text(descriptor, "digest");
    if (!DIGEST.matcher(digest).matches()) {
      return "(digest " + digest + ")";
    }
    return isLayout ? "blobs/" + digest.replace(':', '/') : digest.substring("sha256:".length());
  }

  private static String digestInName(String path) {
    String digest = path.replaceFirst("^blobs/(\\w+)/", "$1:");
    return DIGEST.matcher(digest).matches() ? digest : "";
  }

  private Optional<JsonElement> load(String path, String digest) throws IOException {
    Optional<byte[]> bytes = parts.document(path);
    if (bytes.filter(it -> it.length == 0).isPresent() && !ImageDocuments.isStart(path)) {
      refuse(
          path,
          "is larger than "
              + (ImageDocuments.LARGEST >> 20)
              + " MiB, the limit for an image's JSON");
      return Optional.empty();
    }
    try {
      if (bytes.isPresent()) {
        String found = new Digesting(new ByteArrayInputStream(bytes.get()), path).finish();
        Manifest.compare("has the digest ", found, digest);
      }
    } catch (UnreadableException e) {
      problems.put(path, e);
      return Optional.empty();
    }
    JsonElement json = lenient(path);
    if (!json.isJsonObject()) {
      refuse(path, "is missing or damaged: the image needs it as a JSON document");
    }
    return Optional.of(json).filter(JsonElement::isJsonObject);
  }

  private JsonElement lenient(String path) {
    try {
      return parts.document(path).map(ImageDocuments::parse).orElse(JsonNull.INSTANCE);
    } catch (JsonParseException damaged) {
      return JsonNull.INSTANCE;
    }
  }

  private void refuse(String path, String reason) {
    problems.put(path, new UnreadableException(BAD_INPUT, reason));
  }
}
