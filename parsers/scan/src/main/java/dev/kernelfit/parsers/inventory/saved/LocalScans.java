package dev.kernelfit.parsers.inventory.saved;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Unread;
import dev.kernelfit.parsers.binary.Format;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.files.image.Digesting;
import dev.kernelfit.parsers.inventory.PartResult;
import dev.kernelfit.parsers.inventory.PartStore;
import dev.kernelfit.parsers.inventory.Scanner;
import dev.kernelfit.parsers.inventory.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Scans a file or an OCI layout, unless a store has it as it is now. It is known by its stamp,
 * which costs nothing, and a zip file also by its digest, so that a copy in a fresh CI job is a
 * hit.
 */
public record LocalScans(PartStore store, Consumer<String> log) {
  private static final String STAMP = "unix:dev,ino,size,lastModifiedTime,ctime,isSymbolicLink";

  public Inventory scan(Path path, Scanner scanner) throws InterruptedIOException {
    byte[] head = head(path);
    boolean isBinary = head.length > 0 && Format.of(Bytes.of(head)) != Format.FOREIGN;
    if ((head.length == 0 && !Files.isRegularFile(path.resolve("oci-layout")))
        || (isBinary && !scanner.wantsKernels())) {
      // Headers are read in less time than an entry.
      return scanner.scan(Source.of(path)).inventory();
    }
    // Names decide what some files are taken for.
    String how = List.of(scanner.input(), "" + path.getFileName(), scanner.wantsKernels()) + " ";
    Optional<String> stamp = stamp(path);
    Optional<PartResult> kept = stamp.flatMap(it -> store.find(how + it));
    boolean isKnownByStamp = kept.isPresent();
    Optional<String> digest = Optional.empty();
    if (kept.isEmpty()
        && (stamp.isEmpty() || (head.length > 1 && head[0] == 'P' && head[1] == 'K'))) {
      digest = digest(path);
      kept = digest.flatMap(it -> store.find(how + it));
    }
    kept.ifPresent(it -> log.accept(scanner.input() + " is unchanged, and is not scanned again."));
    Inventory found =
        kept.isPresent()
            ? kept.get().inventory()
            : scanner.scan(Source.of(path), store).inventory();
    // A read may fail for a passing reason, and the file may have been written to meanwhile.
    if (!isKnownByStamp
        && found.unread().stream().allMatch(it -> it.kind() == Unread.Kind.HARMLESS)
        && (stamp.isPresent() ? stamp.equals(stamp(path)) : digest.equals(digest(path)))) {
      PartResult result = new PartResult(found, List.of(), Optional.empty());
      Stream.concat(stamp.stream(), digest.stream()).forEach(it -> store.keep(how + it, result));
    }
    return found;
  }

  private static byte[] head(Path path) {
    if (Files.isRegularFile(path)) {
      try (InputStream in = Files.newInputStream(path)) {
        return in.readNBytes(Format.HEAD_BYTES);
      } catch (IOException e) {
        // The scan says why.
      }
    }
    return new byte[0];
  }

  /** Returns what every write changes. No program can set a file's time of change back. */
  private static Optional<String> stamp(Path path) {
    StringBuilder stamp = new StringBuilder();
    try (Stream<Path> files = Files.walk(path.toRealPath())) {
      for (Path file : files.sorted().toList()) {
        Map<String, Object> facts =
            new TreeMap<>(Files.readAttributes(file, STAMP, NOFOLLOW_LINKS));
        if (Boolean.TRUE.equals(facts.get("isSymbolicLink"))
            || !(facts.get("ctime") instanceof FileTime changed && isPast(changed.toInstant()))) {
          return Optional.empty();
        }
        stamp.append(file).append(facts);
      }
      return Optional.of(stamp.toString());
    } catch (IOException | UncheckedIOException | UnsupportedOperationException e) {
      return Optional.empty();
    }
  }

  /** A second write within one tick of the file system's clock would leave the same stamp. */
  private static boolean isPast(Instant changed) {
    return changed
        .plusMillis(changed.toEpochMilli() % 1000 == 0 ? 2000 : 50)
        .isBefore(Instant.now());
  }

  private static Optional<String> digest(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return Optional.of(new Digesting(in, "").finish());
    } catch (IOException folderOrUnreadable) {
      return Optional.empty();
    }
  }
}
