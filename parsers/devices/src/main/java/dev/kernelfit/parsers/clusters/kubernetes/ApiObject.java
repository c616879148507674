package dev.kernelfit.parsers.clusters.kubernetes;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An object in which whatever is missing, or of another type, reads as empty. */
record ApiObject(JsonObject json) {
  ApiObject at(String key) {
    return of(json.has(key) ? json.get(key) : new JsonObject());
  }

  String text(String key) {
    return json.get(key) instanceof JsonPrimitive value ? value.getAsString() : "";
  }

  List<ApiObject> list(String key) {
    return json.get(key) instanceof JsonArray array
        ? array.asList().stream().map(ApiObject::of).toList()
        : List.of();
  }

  Map<String, String> texts() {
    Map<String, String> texts = new LinkedHashMap<>();
    json.keySet().forEach(key -> texts.put(key, text(key)));
    return texts;
  }

  private static ApiObject of(JsonElement element) {
    return new ApiObject(element instanceof JsonObject object ? object : new JsonObject());
  }
}
