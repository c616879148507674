package dev.kernelfit.parsers.inventory.saved;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.inventory.Listing;
import dev.kernelfit.parsers.inventory.PartResult;
import dev.kernelfit.parsers.metadata.Excerpt;
import dev.kernelfit.parsers.metadata.Metadata;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.StringReader;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * A {@link PartResult} as JSON, compressed with gzip. Unlike a saved inventory it is for the
 * release that wrote it, and whoever cannot read it reads the part again.
 */
public final class PartFile {
  private static final Codec<List<String>> TEXTS = Codec.TEXT.inList();
  private static final Codec<List<Excerpt>> EXCERPTS =
      new Codec<>(PartFile::writeExcerpt, PartFile::readExcerpt).inList();
  private static final Codec<Metadata> KIND = Codec.oneOf(Metadata.values());
  private static final Codec<Listing.Item> ITEM =
      new Codec<>(PartFile::writeItem, PartFile::readItem);
  private static final Codec<Map<Integer, Listing.Item>> ITEMS =
      ITEM.inMap(Integer::valueOf, String::valueOf);

  private PartFile() {}

  public static byte[] write(PartResult part) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (JsonWriter json =
        new JsonWriter(
            new BufferedWriter(new OutputStreamWriter(new GZIPOutputStream(bytes), UTF_8)))) {
      Schema.INVENTORY.write(json.beginArray(), part.inventory());
      EXCERPTS.write(json, part.excerpts());
      if (part.layer().isPresent()) {
        PartResult.Layer layer = part.layer().get();
        TEXTS.write(json, layer.listing().paths());
        ITEMS.write(json, layer.listing().items());
        json.value(layer.digest()).value(layer.diffId());
      }
      json.endArray();
    }
    return bytes.toByteArray();
  }

  /** Throws if it is cut or damaged. */
  public static PartResult read(byte[] file) throws IOException {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(file))) {
      // All at once, so that the checksum is compared before anything is believed.
      JsonReader json = new JsonReader(new StringReader(new String(in.readAllBytes(), UTF_8)));
      json.beginArray();
      Inventory inventory = Schema.INVENTORY.read(json);
      List<Excerpt> excerpts = EXCERPTS.read(json);
      if (!json.hasNext()) {
        return new PartResult(inventory, excerpts, Optional.empty());
      }
      Listing listing = new Listing(TEXTS.read(json), new TreeMap<>(ITEMS.read(json)));
      return new PartResult(
          inventory,
          excerpts,
          Optional.of(new PartResult.Layer(listing, json.nextString(), json.nextString())));
    } catch (IllegalStateException | IllegalArgumentException e) {
      throw new IOException("is not what this release saves of a part", e);
    }
  }

  private static void writeItem(JsonWriter json, Listing.Item item) throws IOException {
    json.beginArray().value(item.entry().path());
    if (item.entry() instanceof Entry.Link link) {
      json.value("link").value(link.target());
    } else if (item.entry() instanceof Entry.HardLink link) {
      json.value("hard-link").value(link.target());
    } else {
      json.value("file");
    }
    Schema.INVENTORY.write(json, item.inventory());
    EXCERPTS.write(json, item.excerpts());
    json.endArray();
  }

  private static Listing.Item readItem(JsonReader json) throws IOException {
    json.beginArray();
    String path = json.nextString();
    Entry entry =
        switch (json.nextString()) {
          case "link" -> new Entry.Link(path, json.nextString());
          case "hard-link" -> new Entry.HardLink(path, json.nextString());
          default -> new Entry.Other(path);
        };
    Listing.Item item = new Listing.Item(entry, Schema.INVENTORY.read(json), EXCERPTS.read(json));
    json.endArray();
    return item;
  }

  private static void writeExcerpt(JsonWriter json, Excerpt excerpt) throws IOException {
    Schema.LOCATION.write(json.beginArray(), excerpt.location());
    KIND.write(json, excerpt.kind());
    TEXTS.byName().write(json, excerpt.fields());
    json.endArray();
  }

  private static Excerpt readExcerpt(JsonReader json) throws IOException {
    json.beginArray();
    Excerpt excerpt =
        new Excerpt(Schema.LOCATION.read(json), KIND.read(json), TEXTS.byName().read(json));
    json.endArray();
    return excerpt;
  }
}
