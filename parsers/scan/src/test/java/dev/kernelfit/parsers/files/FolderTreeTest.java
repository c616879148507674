package dev.kernelfit.parsers.files;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS) // links need a privilege there
class FolderTreeTest {
  @Test
  void listsInOrderAndTakesALinkOutOfTheRootForItsFile(@TempDir Path root, @TempDir Path elsewhere)
      throws IOException {
    Files.createFile(Files.createDirectory(root.resolve("lib")).resolve("libk.so.1"));
    Files.createSymbolicLink(root.resolve("lib/libk.so"), Path.of("libk.so.1"));
    Files.createSymbolicLink(root.resolve("lib64"), Path.of("lib"));
    Files.createSymbolicLink(root.resolve("out"), Files.createFile(elsewhere.resolve("k")));
    try (FileTree tree = FolderTree.open(root)) {
      assertThat(tree.next()).contains(new Entry.Link("lib/libk.so", "libk.so.1"));
      assertThat(tree.next().map(Entry::path)).contains("lib/libk.so.1");
      assertThat(tree.next()).contains(new Entry.Link("lib64", "lib"));
      assertThat(tree.next()).containsInstanceOf(Entry.File.class);
      assertThat(tree.next()).isEmpty();
    }
  }
}
