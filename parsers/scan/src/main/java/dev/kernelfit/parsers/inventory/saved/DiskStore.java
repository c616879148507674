package dev.kernelfit.parsers.inventory.saved;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.kernelfit.parsers.files.image.Digesting;
import dev.kernelfit.parsers.inventory.PartResult;
import dev.kernelfit.parsers.inventory.PartStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Results in a folder that any number of processes may share. An entry is named by a digest of its
 * key and of the {@link ThisReader}, and starts with that name, so one that is damaged or misplaced
 * is a miss. Trouble with the folder only costs time.
 */
public final class DiskStore implements PartStore {
  private static final String ENTRIES_AND_DRAFTS = "[0-9a-f]".repeat(64) + "*";
  private static final Duration KEPT_UNUSED = Duration.ofDays(30);
  private static final long BLOCK = 4 << 10;

  private final Path folder;
  private final long mostBytes;
  private final Consumer<String> log;
  private final AtomicLong bytesUntilPruning = new AtomicLong();
  private @Nullable String reader;

  public DiskStore(Path folder, long mostBytes, Consumer<String> log) {
    this.folder = folder;
    this.mostBytes = mostBytes;
    this.log = log;
  }

  @Override
  public Optional<PartResult> find(String key) {
    try {
      String name = name(key);
      Path entry = folder.resolve(name);
      if (!Files.isRegularFile(entry)) {
        return Optional.empty();
      }
      try (InputStream in = Files.newInputStream(entry)) {
        if (!name.equals(new String(in.readNBytes(name.length()), UTF_8))) {
          throw new IOException(entry + " is damaged");
        }
        PartResult result = PartFile.read(in.readAllBytes());
        if (Files.isWritable(entry)) {
          Files.setLastModifiedTime(entry, FileTime.from(Instant.now()));
        }
        return Optional.of(result);
      }
    } catch (IOException e) {
      log.accept("An entry of the cache in " + folder + " cannot be used: " + e);
      return Optional.empty();
    }
  }

  @Override
  public void keep(String key, PartResult result) {
    try {
      String name = name(key);
      byte[] content = PartFile.write(result);
      Path draft = Files.createTempFile(Files.createDirectories(folder), name, ".new");
      try {
        try (OutputStream out = Files.newOutputStream(draft)) {
          out.write(name.getBytes(UTF_8));
          out.write(content);
        }
        Files.move(draft, folder.resolve(name), ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      if (bytesUntilPruning.addAndGet(-Math.max(BLOCK, content.length)) < 0) {
        bytesUntilPruning.set(mostBytes / 16);
        prune();
      }
    } catch (IOException | DirectoryIteratorException e) {
      log.accept("The cache in " + folder + " cannot be updated: " + e);
    }
  }

  private synchronized String name(String key) throws IOException {
    if (reader == null) {
      reader = ThisReader.identity();
    }
    String all = reader + "\0" + key;
    String digest = new Digesting(new ByteArrayInputStream(all.getBytes(UTF_8)), "").finish();
    return digest.substring(digest.indexOf(':') + 1);
  }

  /** Keeps what was used last, and leaves room for what is added until the next time. */
  private void prune() throws IOException {
    record Kept(Path file, long usedAt, long size) {}
    List<Kept> all = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, ENTRIES_AND_DRAFTS)) {
      // These two do not throw for an entry that another process has just removed.
      entries.forEach(
          it -> all.add(new Kept(it, it.toFile().lastModified(), it.toFile().length())));
    }
    all.sort(Comparator.comparingLong(Kept::usedAt).reversed());
    long oldest = Instant.now().minus(KEPT_UNUSED).toEpochMilli();
    long room = mostBytes - mostBytes / 16;
    for (Kept it : all) {
      room -= Math.max(BLOCK, it.size());
      if (room < 0 || it.usedAt() < oldest) {
        Files.deleteIfExists(it.file());
      }
    }
  }
}
