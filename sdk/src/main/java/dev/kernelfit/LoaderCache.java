package dev.kernelfit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** The table that ldconfig writes, from libraries' names to their paths. */
final class LoaderCache {
  // Before glibc 2.32 a table in an older format comes first. Offsets count from this mark.
  private static final String MARK = "glibc-ld.so.cache1.1";
  private static final int COUNT = 20;
  private static final int FIRST_ROW = 48;
  private static final int ROW_SIZE = 24;
  private static final int NAME = 4;
  private static final int PATH = 8;
  private static final int HARDWARE = 16;

  private LoaderCache() {}

  /** Returns the paths in the loader's order. Like the loader, it does without a damaged table. */
  static ListMultimap<String, String> read(Path file) {
    ListMultimap<String, String> paths = LinkedListMultimap.create();
    try {
      byte[] bytes = Files.readAllBytes(file);
      String text = new String(bytes, ISO_8859_1);
      ByteBuffer table = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
      int start = Objects.checkIndex(text.indexOf(MARK), bytes.length);
      for (int i = 0; i < table.getInt(start + COUNT); i++) {
        int row = start + FIRST_ROW + i * ROW_SIZE;
        // A copy for particular processors stands beside a plain one.
        if (table.getLong(row + HARDWARE) == 0) {
          int name = start + table.getInt(row + NAME);
          int path = start + table.getInt(row + PATH);
          paths.put(
              text.substring(name, text.indexOf(0, name)),
              new String(bytes, path, text.indexOf(0, path) - path, UTF_8));
        }
      }
    } catch (IOException | IndexOutOfBoundsException unusable) {
      paths.clear();
    }
    return paths;
  }
}
