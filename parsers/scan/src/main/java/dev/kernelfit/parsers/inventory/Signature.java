package dev.kernelfit.parsers.inventory;

import com.google.common.collect.ImmutableListMultimap;
import dev.kernelfit.core.facts.Table;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a file's first bytes say that it is: a row of {@code signatures.tsv}. */
enum Signature {
  ZIP,
  /** An archive or package of a kind that cannot be opened. */
  PACKAGE,
  /** One file, compressed in a way that cannot be undone. */
  COMPRESSED,
  /** A program that unpacks its real content when it runs. */
  PACKED_PROGRAM,
  /** What kernelfit saved of another input. */
  INVENTORY,
  /** Code behind its digest, as CuPy caches it. */
  CUPY_CACHE,
  /** What stands in the place of a file that never arrived. */
  PLACEHOLDER,
  /** Something that is rightly named like a binary, and is none that holds GPU code. */
  LOOK_ALIKE;

  @SuppressWarnings("ArrayRecordComponent") // a cache, which any thread fills with the same values
  private record Row(Signature says, Pattern start, String description, byte[] byFirstByte) {
    /** Every file of a folder is asked about, and its first byte rules out nearly all rows. */
    boolean matches(String head) {
      if (head.isEmpty()) {
        return false;
      }
      char first = head.charAt(0);
      if (byFirstByte[first] == 0) {
        Matcher alone = start.matcher(String.valueOf(first));
        byFirstByte[first] = (byte) (alone.lookingAt() || alone.hitEnd() ? 1 : -1);
      }
      return byFirstByte[first] > 0 && start.matcher(head).lookingAt();
    }
  }

  private static final ImmutableListMultimap<Signature, Row> TABLE =
      Table.read(Signature.class.getResourceAsStream("signatures.tsv")).stream()
          .map(
              row ->
                  new Row(
                      valueOf(row.get("says")),
                      Pattern.compile(row.get("start"), Pattern.DOTALL),
                      row.get("description"),
                      new byte[256]))
          .collect(ImmutableListMultimap.toImmutableListMultimap(Row::says, row -> row));

  /** Describes a file of this kind from its first bytes, one to a character: "a tar archive". */
  Optional<String> describe(String head) {
    for (Row row : TABLE.get(this)) {
      if (row.matches(head)) {
        return Optional.of(row.description());
      }
    }
    return Optional.empty();
  }

  boolean matches(String head) {
    return describe(head).isPresent();
  }
}
