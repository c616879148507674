package dev.kernelfit.parsers.metadata;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.kernelfit.parsers.command.Follower;
import dev.kernelfit.parsers.files.image.LoaderConfig;
import dev.kernelfit.parsers.inventory.Ending;
import java.io.IOException;
import java.io.StringReader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads each format of {@link Metadata} as records, with those of their fields that are wanted. */
final class Formats {
  static final String LINES = "lines";
  static final String FILES = "files";

  private static final Pattern SPECS = Pattern.compile("# *(?:update|install|create) specs: *(.+)");
  private static final List<String> DEPENDENCY = List.of("project", "dependencies", "dependency");

  private static final int CACHE_COUNT_AT = 20;
  private static final int CACHE_FIRST_PATH_AT = 56;
  private static final int CACHE_ENTRY_BYTES = 24;
  private static final int LONGEST_LIBRARY_PATH = 1024;
  private static final int MOST_CACHED = 20_000;

  private Formats() {}

  static List<ListMultimap<String, String>> lines(String text, Set<String> unused) {
    return only(LINES, text.lines().limit(1));
  }

  static List<ListMultimap<String, String>> loaderLines(String text, Set<String> unused) {
    List<String> lines = LoaderConfig.lines(text.lines());
    return lines.isEmpty() ? List.of() : only(LINES, lines.stream());
  }

  static List<ListMultimap<String, String>> script(String text, Set<String> unused) {
    return Follower.excerpt(text).map(it -> only(LINES, Stream.of(it))).orElse(List.of());
  }

  /**
   * Reads glibc's ld.so.cache, one byte to a character. An older table may come before this one.
   */
  static List<ListMultimap<String, String>> cachedLibraries(String bytes, Set<String> unused) {
    String cache = bytes.substring(bytes.indexOf("glibc-ld.so.cache1.1"));
    ByteBuffer table = ByteBuffer.wrap(cache.getBytes(ISO_8859_1)).order(ByteOrder.LITTLE_ENDIAN);
    return only(
        LINES,
        IntStream.range(0, table.getInt(CACHE_COUNT_AT))
            .map(entry -> table.getInt(CACHE_FIRST_PATH_AT + entry * CACHE_ENTRY_BYTES))
            .distinct()
            .mapToObj(
                at ->
                    cache.substring(
                        at,
                        at
                            + cache
                                .substring(at, Math.min(cache.length(), at + LONGEST_LIBRARY_PATH))
                                .indexOf(0)))
            .limit(MOST_CACHED));
  }

  static List<ListMultimap<String, String>> paths(String text, Set<String> unused) {
    return only(FILES, text.lines().filter(Formats::mayBeBinary));
  }

  static List<ListMultimap<String, String>> firstColumn(String text, Set<String> unused)
      throws IOException {
    try (CsvReader<CsvRecord> rows = CsvReader.builder().ofCsvRecord(new StringReader(text))) {
      return only(FILES, rows.stream().map(it -> it.getField(0)).filter(Formats::mayBeBinary));
    }
  }

  /** Reads "Name: value" lines, in records that empty lines divide. */
  static List<ListMultimap<String, String>> stanzas(String text, Set<String> wanted) {
    List<ListMultimap<String, String>> records = new ArrayList<>();
    ListMultimap<String, String> record = ArrayListMultimap.create();
    for (String line : text.lines().toList()) {
      int colon = line.indexOf(':');
      if (line.isEmpty() && !record.isEmpty()) {
        record = ArrayListMultimap.create();
      } else if (colon > 0 && wanted.contains(line.substring(0, colon))) {
        if (record.isEmpty()) {
          records.add(record);
        }
        record.put(line.substring(0, colon), line.substring(colon + 1).strip());
      }
    }
    return records;
  }

  /** Reads an object's texts, its lists of texts, and the keys of the objects in it. */
  static List<ListMultimap<String, String>> json(String text, Set<String> wanted)
      throws IOException {
    ListMultimap<String, String> record = ArrayListMultimap.create();
    JsonReader json = new JsonReader(new StringReader(text));
    json.beginObject();
    while (json.hasNext()) {
      String name = json.nextName();
      if (wanted.contains(name)) {
        texts(JsonParser.parseReader(json))
            .filter(it -> !name.equals(FILES) || mayBeBinary(it))
            .forEach(it -> record.put(name, it));
      } else {
        json.skipValue();
      }
    }
    return List.of(record);
  }

  /** Leaves out the digests of the files, which are most of a record. Its keys are sorted. */
  static List<ListMultimap<String, String>> condaJson(String text, Set<String> wanted)
      throws IOException {
    int digests = text.indexOf("\"paths_data\":");
    int rest = digests < 0 ? digests : text.indexOf("\"subdir\":", digests);
    return json(rest < 0 ? text : text.substring(0, digests) + text.substring(rest), wanted);
  }

  static List<ListMultimap<String, String>> condaSpecs(String text, Set<String> unused) {
    return only(
        LINES,
        text.lines()
            .map(SPECS::matcher)
            .filter(Matcher::matches)
            .flatMap(it -> texts(JsonParser.parseString(it.group(1)).getAsJsonArray())));
  }

  static List<ListMultimap<String, String>> properties(String text, Set<String> wanted)
      throws IOException {
    Properties properties = new Properties();
    properties.load(new StringReader(text));
    ListMultimap<String, String> record = ArrayListMultimap.create();
    wanted.forEach(it -> record.put(it, properties.getProperty(it, "").strip()));
    return List.of(record);
  }

  /** Gives a record for each of the project's own dependencies. */
  static List<ListMultimap<String, String>> pomDependencies(String text, Set<String> unused)
      throws XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    XMLStreamReader xml = factory.createXMLStreamReader(new StringReader(text));
    List<ListMultimap<String, String>> records = new ArrayList<>();
    List<String> open = new ArrayList<>();
    while (xml.hasNext()) {
      xml.next();
      if (xml.isStartElement()) {
        open.add(xml.getLocalName());
        if (open.equals(DEPENDENCY)) {
          records.add(ArrayListMultimap.create());
        }
      } else if (xml.isEndElement()) {
        open.remove(open.size() - 1);
      } else if (xml.isCharacters()
          && !xml.isWhiteSpace()
          && open.size() == 4
          && open.subList(0, 3).equals(DEPENDENCY)) {
        records.get(records.size() - 1).put(open.get(3), xml.getText().strip());
      }
    }
    return records;
  }

  private static Stream<String> texts(JsonElement json) {
    if (json.isJsonObject()) {
      return json.getAsJsonObject().keySet().stream();
    }
    return (json.isJsonArray() ? json.getAsJsonArray().asList() : List.of(json))
        .stream().filter(JsonElement::isJsonPrimitive).map(JsonElement::getAsString);
  }

  /** Most files of a package are sources and data, whose names would only fill the heap. */
  private static boolean mayBeBinary(String path) {
    return !Ending.isData(path.substring(path.lastIndexOf('.') + 1));
  }

  private static List<ListMultimap<String, String>> only(String field, Stream<String> values) {
    return List.of(
        ImmutableListMultimap.<String, String>builder().putAll(field, values.toList()).build());
  }
}
