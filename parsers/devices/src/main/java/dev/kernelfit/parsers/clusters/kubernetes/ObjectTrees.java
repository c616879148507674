package dev.kernelfit.parsers.clusters.kubernetes;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds the objects of a list from tokens, and hands each on, so only one is ever in memory. */
final class ObjectTrees {
  private static final Set<String> BULK = Set.of("managedFields", "images", "conditions");
  private static final Set<String> READ = Set.of("<<", "labels", "metadata", "spec", "status");
  private static final Set<String> FIELDS =
      Set.of("apiVersion", "items", "kind", "metadata", "spec", "status", "<<");
  private static final int MAX_DEPTH = 100;
  private static final int MAX_VALUES = 200_000;

  private static final class Frame {
    JsonElement value;

    /** Whether it is a whole object of Kubernetes, or a list of them. */
    final boolean isOuter;

    @Nullable String key;

    Frame(JsonElement value, boolean isOuter) {
      this.value = value;
      this.isOuter = isOuter;
    }
  }

  private final Cluster cluster;
  private final Deque<Frame> frames = new ArrayDeque<>();
  private int skippedDepth;
  private int values;
  private boolean isKubectlList;
  private @Nullable String problem;

  ObjectTrees(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Returns why reading has to stop. */
  Optional<String> problem() {
    return Optional.ofNullable(problem);
  }

  void open(boolean isObject) {
    Frame parent = frames.peek();
    if (skippedDepth + frames.size() > MAX_DEPTH) {
      problem = "this is nested more than " + MAX_DEPTH + " deep, the limit";
    } else if (skippedDepth > 0
        || (parent != null && parent.key != null && BULK.contains(parent.key))) {
      skippedDepth++;
    } else {
      boolean isOuter =
          parent == null
              || (parent.isOuter && (parent.value.isJsonArray() || "items".equals(parent.key)));
      frames.push(new Frame(isObject ? new JsonObject() : new JsonArray(), isOuter));
    }
  }

  void close() {
    if (skippedDepth > 0) {
      if (--skippedDepth == 0) {
        frames.element().key = null;
      }
      return;
    }
    Frame frame = frames.pop();
    if (frame.isOuter && frame.value instanceof JsonObject object) {
      handOn(object);
    } else if (!frames.isEmpty()) {
      add(frames.element(), frame.value);
    }
  }

  /** Takes a key or a value. */
  void scalar(String text) {
    if (skippedDepth > 0) {
      return;
    }
    Frame frame = frames.peek();
    if (frame == null || (frame.isOuter && frame.value.isJsonArray())) {
      if (!text.isEmpty()) {
        problem = "this is no object of Kubernetes; give each listing in a file of its own";
      }
    } else if (frame.value instanceof JsonObject object && frame.key == null) {
      // YAML documents that were joined without "---" repeat their keys.
      if (frame.isOuter && object.has(text)) {
        handOn(object);
        frame.value = new JsonObject();
      } else if (frame.isOuter && isListing(object) && !FIELDS.contains(text)) {
        // To YAML, the line of an error or of another listing is one more field.
        handOn(object);
        problem = Kubernetes.FOREIGN;
      }

      frame.key = text;
    } else {
      add(frame, new JsonPrimitive(text));
    }
  }

  private static boolean isListing(JsonObject object) {
    return (object.has("metadata") || object.has("items"))
        && new ApiObject(object).text("kind").matches("Node|ResourceSlice|\\w*List");
  }

  void alias() {
    Frame frame = frames.peek();
    if (skippedDepth == 0 && frame != null && (frame.key == null || READ.contains(frame.key))) {
      problem = "aliases are not followed; give the YAML as kubectl prints it";
    }
    scalar("");
  }

  private void add(Frame frame, JsonElement value) {
    if (++values > MAX_VALUES) {
      problem = "this object has more than " + MAX_VALUES + " values, the limit";
    } else if (frame.value instanceof JsonArray array) {
      array.add(value);
    } else {
      frame.value.getAsJsonObject().add(String.valueOf(frame.key), value);
      frame.key = null;
    }
  }

  private void handOn(JsonObject object) {
    values = 0;
    ApiObject fields = new ApiObject(object);
    if (!object.has("items")) {
      ApiObject metadata = fields.at("metadata");
      isKubectlList |= object.has("apiVersion") || !metadata.text("uid").isEmpty();
      // kubectl prints a node's name below its labels, and its status last.
      boolean isWhole =
          !metadata.text("name").isEmpty()
              && (metadata.text("uid").isEmpty()
                  || frames.size() > 1
                  || !fields.at("status").at("capacity").json().isEmpty());
      boolean hasGpu = cluster.add(fields);
      if (!hasGpu
          && !isWhole
          && object.has("apiVersion")
          && "Node".startsWith(fields.text("kind"))) {
        problem = "the last node is cut short";
      }
    } else if (!fields.at("metadata").text("continue").isEmpty()) {
      problem = "this is only the first page of the list; kubectl get reads all pages";
    } else if (isKubectlList && !object.has("kind")) {
      // YAML stays well-formed when it is cut, but kubectl prints the list's kind last.
      problem = "the list is cut short: it does not end with \"kind: List\"";
    }
  }
}
