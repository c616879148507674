package dev.kernelfit.parsers.clusters.slurm;

import static java.util.stream.Collectors.joining;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.util.List;
import java.util.regex.Pattern;

/** Reads {@code scontrol show nodes --json} and {@code sinfo --json}. */
final class SlurmJson {
  // A document is on one line, or ends with the next brace at the start of a line.
  private static final Pattern DOCUMENT =
      Pattern.compile("(?m)^\\{(?: *+$[\\s\\S]*?(?:^}|(?=^\\{)|\\z)|.*)");
  private static final Pattern OF_SLURM = Pattern.compile("\"(?:gres|tres|[Ss]lurm|sinfo)\" ?:");

  private SlurmJson() {}

  /** Reads the documents in a text, and returns the rest of it. */
  static String read(String text, SlurmNodes nodes) {
    return DOCUMENT
        .matcher(text)
        .replaceAll(
            document -> {
              if (!OF_SLURM.matcher(document.group()).find()) {
                return "$0";
              }
              try {
                read(JsonParser.parseString(document.group()), nodes);
              } catch (JsonParseException e) {
                nodes.lose("Slurm's JSON is cut short or damaged.");
              }
              return "";
            });
  }

  private static void read(JsonElement document, SlurmNodes nodes) {
    for (JsonElement node : items(at(document, "nodes"))) {
      add(
          nodes.get(text(at(node, "name"))),
          at(node, "gres"),
          at(node, "features"),
          text(at(node, "architecture")));
    }
    // From Slurm 23.02 on, sinfo lists groups of like nodes.
    for (JsonElement group : items(at(document, "sinfo"))) {
      add(
          nodes.get(text(at(group, "nodes", "nodes"))),
          at(group, "gres", "total"),
          at(group, "features", "total"),
          "");
    }
    if (!items(at(document, "errors")).isEmpty()) {
      nodes.lose("Slurm's JSON reports an error, so nodes may be missing.");
    }
  }

  private static void add(
      List<SlurmNodes.Node> nodes, JsonElement gres, JsonElement features, String arch) {
    for (SlurmNodes.Node node : nodes) {
      node.resources = text(gres);
      node.offered = Gres.parse(node.resources, Gres.Source.SETTING);
      node.features = text(features);
      node.arch = arch;
    }
  }

  private static JsonElement at(JsonElement start, String... path) {
    JsonElement element = start;
    for (String key : path) {
      element =
          element instanceof JsonObject object && object.has(key)
              ? object.get(key)
              : JsonNull.INSTANCE;
    }
    return element;
  }

  private static List<JsonElement> items(JsonElement element) {
    return element instanceof JsonArray array ? array.asList() : List.of();
  }

  /** What one release prints as a list, another joins with commas. */
  private static String text(JsonElement element) {
    return element.isJsonPrimitive()
        ? element.getAsString()
        : items(element).stream()
            .filter(JsonElement::isJsonPrimitive)
            .map(JsonElement::getAsString)
            .collect(joining(","));
  }
}
