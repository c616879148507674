package dev.kernelfit.parsers.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import dev.kernelfit.testing.Needs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.archivers.tar.TarConstants;

/** Makes tar archives and images, in memory or with the real tools. */
final class Tars {
  private Tars() {}

  /** Takes a name, then bytes, text, "-> target", "=> hard link's target" or null for a folder. */
  static byte[] tar(Object... members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (int i = 0; i < members.length; i += 2) {
        String text = members[i + 1] instanceof String it ? it : "";
        byte[] content = members[i + 1] instanceof byte[] it ? it : text.getBytes(UTF_8);
        byte type = members[i + 1] == null ? TarConstants.LF_DIR : TarConstants.LF_NORMAL;
        type = text.startsWith("-> ") ? TarConstants.LF_SYMLINK : type;
        type = text.startsWith("=> ") ? TarConstants.LF_LINK : type;
        TarArchiveEntry entry = new TarArchiveEntry((String) members[i], type, true);
        boolean isLink = entry.isLink() || entry.isSymbolicLink();
        entry.setLinkName(isLink ? text.substring(3) : "");
        entry.setSize(isLink ? 0 : content.length);
        tar.putArchiveEntry(entry);
        tar.write(content, 0, (int) entry.getSize());
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }

  static String sha256(byte[] content) {
    return Hashing.sha256().hashBytes(content).toString();
  }

  /** An OCI layout that is being put together. Its JSON is written with single quotes. */
  static final class Layout {
    final List<Object> members = new ArrayList<>(List.of("oci-layout", "{}"));

    /** Adds a blob, and returns its descriptor's field. */
    String blob(byte[] content) {
      Collections.addAll(members, "blobs/sha256/" + sha256(content), content);
      return "'digest':'sha256:" + sha256(content) + "'";
    }

    String blob(String json) {
      return blob(json.replace('\'', '"').getBytes(UTF_8));
    }

    String image(String architecture, byte[]... layers) throws IOException {
      List<String> descriptors = new ArrayList<>();
      List<String> diffIds = new ArrayList<>();
      for (byte[] layer : layers) {
        descriptors.add("{" + blob(Fixtures.gzip(layer)) + "}");
        diffIds.add("'sha256:" + sha256(layer) + "'");
      }
      String config =
          blob(
              "{'os':'linux','architecture':'%s','rootfs':{'diff_ids':%s}}"
                  .formatted(architecture, diffIds));
      return blob("{'schemaVersion':2,'config':{%s},'layers':%s}".formatted(config, descriptors));
    }

    byte[] archive(String... manifests) throws IOException {
      String index = "{'schemaVersion':2,'manifests':[{" + String.join("},{", manifests) + "}]}";
      List<Object> all = new ArrayList<>(members);
      Collections.addAll(all, "index.json", index.replace('\'', '"'));
      return tar(all.toArray());
    }
  }

  /** Runs a shell script in a folder, if the tools that it needs are there. */
  static void shell(Path folder, String tools, String script) throws Exception {
    for (String tool : (tools + " bash").split(" ", -1)) {
      Needs.tool(tool);
    }
    Process process =
        new ProcessBuilder("bash", "-euc", script)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
  }
}
