package dev.kernelfit.reports.format;

import com.google.common.io.CharStreams;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.util.function.Consumer;

/** What one kind of result has to say, to people and to programs. */
public interface Content {
  void write(Page page, boolean verbose);

  /** Returns the heading of a web page. */
  default String title() {
    return "kernelfit";
  }

  /** Writes the body of a web page, which may have more than the text. */
  default void writeHtml(HtmlPage page, boolean verbose) {
    write(page, verbose);
  }

  void jsonLines(Consumer<Json> lines, boolean verbose);

  /** Returns what a JSON document has beside the lines. */
  default Json jsonSummary() {
    return new Json();
  }

  /** Streams the lines, of which a large fleet has millions. */
  default void jsonDocument(Appendable out, boolean verbose) throws IOException {
    JsonWriter json = new JsonWriter(CharStreams.asWriter(out));
    json.beginObject();
    jsonSummary().writeFields(json);
    json.name("results").beginArray();
    jsonLines(line -> line.writeValue(json), verbose);
    json.endArray().endObject();
    out.append('\n');
  }
}
