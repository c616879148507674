package dev.kernelfit.remote;

import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import java.util.List;

/** A server's JSON, in which whatever is absent or of another type reads as empty. */
record Json(JsonElement value) {
  static Json of(String text) {
    try {
      return new Json(JsonParser.parseString(text));
    } catch (JsonParseException e) {
      return new Json(JsonNull.INSTANCE);
    }
  }

  Json at(String key) {
    JsonElement found = value.isJsonObject() ? value.getAsJsonObject().get(key) : null;
    return new Json(found == null ? JsonNull.INSTANCE : found);
  }

  String text(String key) {
    return at(key).value.isJsonPrimitive() ? at(key).value.getAsString() : "";
  }

  List<Json> list(String key) {
    JsonElement found = at(key).value;
    return found.isJsonArray()
        ? found.getAsJsonArray().asList().stream().map(Json::new).toList()
        : List.of();
  }

  /** Returns the "size", or -1. */
  long size() {
    return text("size").matches("\\d{1,18}") ? Long.parseLong(text("size")) : -1;
  }
}
