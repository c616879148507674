package dev.kernelfit.parsers.amd;

import com.google.common.base.Ascii;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.kernelfit.core.tasks.Cancellation;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads one JSON object as a map from paths to values, as far as the text goes. */
final class JsonFields {
  private JsonFields() {}

  /** Returns the values of the objects that start at these positions, by paths like "asic.id". */
  static List<Map<String, String>> read(String text, List<Integer> starts) {
    List<Map<String, String>> objects = new ArrayList<>();
    for (int i = 0; i < starts.size(); i++) {
      Cancellation.stopIfInterrupted();
      int end = i + 1 < starts.size() ? starts.get(i + 1) : text.length();
      objects.add(read(text.substring(starts.get(i), end)));
    }
    return objects;
  }

  private static Map<String, String> read(String object) {
    Map<String, String> values = new HashMap<>();
    try (JsonReader json = new JsonReader(new StringReader(object))) {
      json.beginObject();
      readMembers(json, "", 0, values);
    } catch (IOException | IllegalStateException cutShort) {
      // What came before the cut is still true.
    }
    return values;
  }

  private static void readMembers(
      JsonReader json, String path, int depth, Map<String, String> values) throws IOException {
    while (json.hasNext()) {
      String key = path + Ascii.toLowerCase(Ascii.truncate(json.nextName(), 60, ""));
      JsonToken token = json.peek();
      if (token == JsonToken.STRING || token == JsonToken.NUMBER) {
        values.put(key, json.nextString().strip());
      } else if (token == JsonToken.BEGIN_OBJECT && depth < 2) {
        json.beginObject();
        readMembers(json, key + ".", depth + 1, values);
        json.endObject();
      } else {
        json.skipValue();
      }
    }
  }
}
