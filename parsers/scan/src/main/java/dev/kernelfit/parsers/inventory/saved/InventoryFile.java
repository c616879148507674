package dev.kernelfit.parsers.inventory.saved;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.ByteStreams;
import com.google.common.io.CountingOutputStream;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.parsers.files.UnreadableException;
import java.io.BufferedWriter;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * A line such as {@code kernelfit inventory 2 crc32 5d41402a}, which has the version and the
 * checksum of the rest, and then a JSON array of inventories, compressed with gzip.
 */
public final class InventoryFile {
  private static final String MAGIC = "kernelfit inventory ";

  /** How many of a file's first bytes {@link #startsLikeOne} needs. */
  public static final int HEAD_BYTES = MAGIC.length();

  private static final int VERSION = 2;
  private static final Pattern FIRST_LINE =
      Pattern.compile(MAGIC + "([1-9]\\d{0,8})\\b([^\n]*\n)?");
  private static final int LONGEST_FIRST_LINE = 100;
  private static final int MOST_PACKED_MIB = 64;
  private static final int MOST_UNPACKED_MIB = 512;

  private InventoryFile() {}

  public static boolean startsLikeOne(byte[] head) {
    return new String(head, ISO_8859_1).startsWith(MAGIC);
  }

  /** Writes the same bytes for equal inventories, and leaves the stream open. */
  public static void write(List<Inventory> inventories, OutputStream out) throws IOException {
    if (inventories.isEmpty()) {
      throw new InvalidInputException("there is no inventory to save");
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    CountingOutputStream unpacked = new CountingOutputStream(new GZIPOutputStream(packed));
    try (JsonWriter json =
        new JsonWriter(new BufferedWriter(new OutputStreamWriter(unpacked, UTF_8)))) {
      Schema.INVENTORY.inList().write(json, inventories);
    }
    if (packed.size() > (MOST_PACKED_MIB << 20) - LONGEST_FIRST_LINE
        || unpacked.getCount() > MOST_UNPACKED_MIB << 20) {
      throw new InvalidInputException("it would be past " + limit() + "; save it without kernels");
    }
    byte[] body = packed.toByteArray();
    out.write((MAGIC + VERSION + checksum(body, 0)).getBytes(ISO_8859_1));
    out.write(body);
  }

  /** Reads at least one inventory, and leaves the stream open. */
  public static List<Inventory> read(InputStream in) throws IOException {
    byte[] file = in.readNBytes((MOST_PACKED_MIB << 20) + 1);
    if (file.length > MOST_PACKED_MIB << 20) {
      throw refused("is a saved inventory past " + limit());
    }
    Matcher line =
        FIRST_LINE.matcher(
            new String(file, 0, Math.min(file.length, LONGEST_FIRST_LINE), ISO_8859_1));
    boolean hasVersion = line.lookingAt();
    if (hasVersion && Integer.parseInt(line.group(1)) > VERSION) {
      throw newer("its format is " + line.group(1) + ", and this release reads up to " + VERSION);
    }
    if (!hasVersion || !checksum(file, line.end()).equals(line.group(2))) {
      throw refused("is a saved inventory that is truncated or damaged: its checksum is wrong");
    }
    return parse(new ByteArrayInputStream(file, line.end(), file.length - line.end()));
  }

  private static List<Inventory> parse(InputStream body) throws IOException {
    List<Inventory> inventories;
    try (InputStream unpacked =
            ByteStreams.limit(new GZIPInputStream(body), MOST_UNPACKED_MIB << 20);
        JsonReader json = new JsonReader(new InputStreamReader(unpacked, UTF_8))) {
      inventories = Schema.INVENTORY.inList().read(json);
    } catch (InvalidInputException e) {
      // The checksum is right, so this is what was written.
      throw newer(String.valueOf(e.getMessage()));
    } catch (InterruptedIOException e) {
      throw e;
    } catch (IOException | IllegalStateException | IllegalArgumentException e) {
      throw refused("is a saved inventory that is malformed, or past " + limit());
    }
    if (inventories.isEmpty()) {
      throw refused("is a saved inventory of nothing");
    }
    return List.copyOf(inventories);
  }

  /** Returns the end of the first line. */
  private static String checksum(byte[] bytes, int start) {
    CRC32 crc = new CRC32();
    crc.update(bytes, start, bytes.length - start);
    return " crc32 " + HexFormat.of().toHexDigits((int) crc.getValue()) + "\n";
  }

  private static String limit() {
    return "the limit of " + MOST_PACKED_MIB + " MiB, or " + MOST_UNPACKED_MIB + " MiB unpacked";
  }

  private static UnreadableException newer(String sign) {
    return refused(
        "is an inventory that a newer kernelfit saved (" + sign + "); upgrade to read it");
  }

  private static UnreadableException refused(String reason) {
    return new UnreadableException(BAD_INPUT, reason);
  }
}
