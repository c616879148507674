package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.parsers.inventory.Fixtures.bytes;
import static dev.kernelfit.parsers.inventory.Fixtures.gzip;
import static dev.kernelfit.parsers.inventory.Fixtures.latin1;
import static dev.kernelfit.parsers.inventory.Fixtures.zip;
import static dev.kernelfit.parsers.inventory.Tars.sha256;
import static dev.kernelfit.parsers.inventory.Tars.tar;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Inventory;
import dev.kernelfit.parsers.files.Entry;
import dev.kernelfit.parsers.files.StreamedFile;
import dev.kernelfit.parsers.inventory.saved.PartFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class SavedPartsTest {
  private final byte[] cuda = bytes("libkernels.so");
  private final Tars.Layout layout = new Tars.Layout();
  private final Set<String> opened = ConcurrentHashMap.newKeySet();
  private final Map<String, byte[]> saved = new ConcurrentHashMap<>();
  private final PartStore store =
      new PartStore() {
        @Override
        public Optional<PartResult> find(String key) {
          try {
            byte[] file = saved.get(key);
            return file == null ? Optional.empty() : Optional.of(PartFile.read(file));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        }

        @Override
        public void keep(String key, PartResult result) {
          try {
            saved.put(key, PartFile.write(result));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
          assertThat(find(key)).contains(result);
        }
      };

  private Entry.File part(String path, byte[] content) {
    Entry.Opener opener =
        () -> {
          opened.add(path);
          return new StreamedFile(new ByteArrayInputStream(content), content.length);
        };
    return new Entry.File(
        path, content.length, false, opener, Optional.of("sha256:" + sha256(content)));
  }

  /** Lists the files of the layout with their digests, as a registry would. */
  private Source registry(String manifest) {
    return input -> {
      Queue<Entry> parts = new ArrayDeque<>();
      String index = ("{'manifests':[{" + manifest + "}]}").replace('\'', '"');
      parts.add(part("index.json", latin1(index)));
      for (int i = 0; i < layout.members.size(); i += 2) {
        byte[] content = layout.members.get(i + 1) instanceof byte[] it ? it : latin1("{}");
        parts.add(part((String) layout.members.get(i), content));
      }
      return new Source.Parts(() -> Optional.ofNullable(parts.poll()), input::member);
    };
  }

  private Inventory scan(String name, Source source, PartStore parts) throws IOException {
    opened.clear();
    return new Scanner(name, false, (file, done, total) -> {}, null)
        .scan(source, parts)
        .inventory();
  }

  private static String blob(byte[] layer) throws IOException {
    return "blobs/sha256/" + sha256(gzip(layer));
  }

  @Test
  void anImageWithSavedLayersGivesAnEqualInventoryAndReadsNoLayer() throws IOException {
    Tars.Layout inner = new Tars.Layout();
    byte[] lower =
        tar(
            "usr/lib/größe 😀.so",
            cuda,
            "lib",
            "-> /usr/lib",
            "gone/a.so",
            cuda,
            "now-text",
            cuda,
            "first.so",
            cuda,
            "second.so",
            "=> first.so",
            "app.jar",
            zip("k.so", cuda, "TensileLibrary_gfx90a.dat", new byte[1]),
            "inner.tar",
            inner.archive(inner.image("arm64", tar("k.so", cuda))),
            "etc/ld.so.conf",
            "/opt/lib\n");
    byte[] upper = tar(".wh.gone", "", "now-text", "text", "usr/", null, "lib/k.so", cuda);
    String manifest = layout.image("amd64", lower, upper);
    Inventory read = scan("docker://k", registry(manifest), null);
    assertThat(opened).contains(blob(lower), blob(upper));
    assertThat(read.binaries()).hasSize(5);
    assertThat(read.containerImages()).hasSize(2);

    scan("elsewhere.tar", Source.of(new ByteArrayInputStream(layout.archive(manifest))), store);
    assertThat(scan("docker://k", registry(manifest), store)).isEqualTo(read);
    assertThat(opened).isNotEmpty().doesNotContain(blob(lower), blob(upper));
  }

  @Test
  void aLayerWithAFileThatWasNotReadIsReadAgain() throws IOException {
    byte[] layer = tar("cut.so", Arrays.copyOf(cuda, 9000));
    Source image = registry(layout.image("amd64", layer));
    assertThat(scan("k", image, store)).isEqualTo(scan("k", image, store));
    assertThat(opened).contains(blob(layer));
  }

  @Test
  void aLocalLayerIsNotBelievedForItsName() throws IOException {
    byte[] layer = tar("k.so", cuda);
    String manifest = layout.image("amd64", layer);
    scan("k", registry(manifest), store);
    layout.members.set(layout.members.indexOf(blob(layer)) + 1, gzip(tar("other.so", cuda)));
    Source damaged = Source.of(new ByteArrayInputStream(layout.archive(manifest)));
    assertThat(scan("k", damaged, store).unread()).singleElement().asString().contains("corrupt");
  }

  @Test
  void anArchiveIsReusedUnderAnotherNameButNotWithOtherOptions() throws IOException {
    Entry.File file = part("k.jar", zip("k.so", cuda));
    Source jar = input -> new Source.Whole(file);
    Inventory read = scan("b.jar", jar, null);
    scan("a.jar", jar, store);
    assertThat(scan("b.jar", jar, store)).isEqualTo(read);
    assertThat(opened).isEmpty();
    new Scanner("b.jar", true, (name, done, total) -> {}, null).scan(jar, store);
    assertThat(opened).containsExactly("k.jar");
  }
}
