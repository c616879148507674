package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;
import static dev.kernelfit.parsers.inventory.Fixtures.bytes;
import static dev.kernelfit.parsers.inventory.Fixtures.gzip;
import static dev.kernelfit.parsers.inventory.Tars.sha256;
import static dev.kernelfit.parsers.inventory.Tars.shell;
import static dev.kernelfit.parsers.inventory.Tars.tar;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImagesTest {
  @TempDir Path folder;

  private final byte[] cuda = bytes("libkernels.so");
  private final byte[] hip = bytes("libhip.so");
  private final Tars.Layout layout = new Tars.Layout();

  private byte[][] layers() throws IOException {
    return new byte[][] {
      tar(
          "usr/lib/kept.so", cuda,
          "lib", "-> /usr/lib",
          "gone/a.so", cuda,
          "gone.so", cuda,
          "damaged.so", Arrays.copyOf(cuda, 9000),
          "opaque/old.so", cuda,
          "now-text", cuda,
          "now-folder", cuda,
          "now-file/a.so", cuda,
          "first.so", hip,
          "second.so", "=> first.so",
          "etc/ld.so.conf", "include ld.so.conf.d/*.conf # all\n/last/\n",
          "etc/ld.so.conf.d/b.conf", "-> /opt/b.conf",
          "opt/b.conf", "/b\n",
          "etc/ld.so.conf.d/old.conf", "/old\n"),
      new byte[1024],
      tar(
          ".wh.gone", "",
          ".wh.gone.so", "",
          "damaged.so", hip,
          "opaque/", null,
          "opaque/new.so", hip,
          "opaque/.wh..wh..opq", "",
          "now-text", "text",
          "now-folder/", null,
          "now-file", hip,
          ".wh.first.so", "",
          "lib/through-link.so", hip,
          "etc/ld.so.conf.d/a.conf", "/a\n",
          "etc/ld.so.conf.d/.wh.old.conf", "")
    };
  }

  private static Map<String, Object> tree(Scan scan, String prefix) {
    Map<String, Object> tree = new TreeMap<>();
    scan.binaries.forEach(it -> tree.put(it.name().substring(prefix.length()), it.containers()));
    return tree;
  }

  @Test
  void everyFormOfAnImageGivesTheTreeThatUmociUnpacks() throws Exception {
    byte[][] layers = layers();
    for (int i = 0; i < layers.length; i++) {
      Files.write(folder.resolve("layer" + i), layers[i]);
    }
    shell(
        folder,
        "umoci skopeo tar gzip",
        """
        umoci init --layout oci
        umoci new --image oci:k
        for layer in layer*; do umoci raw add-layer --image oci:k $layer; done
        umoci insert --rootless --image oci:k layer1 /inserted
        umoci config --image oci:k --config.env A=b=c --config.entrypoint /app --config.cmd go \\
          --config.workingdir /work --architecture arm64
        umoci unpack --rootless --image oci:k bundle
        copy='skopeo --insecure-policy copy -q oci:oci:k'
        $copy docker-archive:docker.tar
        $copy oci-archive:oci.tar
        $copy --dest-compress --dest-compress-format zstd dir:zstd
        gzip -k docker.tar
        mkdir docker; tar -xf docker.tar -C docker
        """);
    Map<String, Object> expected = tree(Scan.of(folder.resolve("bundle/rootfs")), "input/");
    assertThat(expected).hasSize(6);
    for (String form : List.of("oci", "oci.tar", "docker", "docker.tar", "docker.tar.gz", "zstd")) {
      Path path = folder.resolve(form);
      Scan scan = Scan.of(path);
      assertThat(scan.unread).as(form).isEmpty();
      assertThat(tree(scan, "input!/")).as(form).isEqualTo(expected);
      assertThat(scan.inventory.linkTargets())
          .isEqualTo(
              Map.of(
                  Location.parse("input!/lib"),
                  "/usr/lib",
                  Location.parse("input!/etc/ld.so.conf.d/b.conf"),
                  "/opt/b.conf"));
      assertThat(scan.inventory.containerImages()).hasSize(1);
      ContainerImage image = scan.inventory.containerImages().get(0);
      assertThat(image.root()).hasToString("input");
      assertThat(image.cpu()).contains(HostCpu.AARCH64);
      assertThat(image.environment()).containsEntry("A", "b=c");
      assertThat(image.command()).containsExactly("/app", "go");
      assertThat(image.workingFolder()).contains("/work");
      assertThat(image.loaderFolders()).containsExactly("/a", "/b", "/last");
      if (Files.isRegularFile(path)) {
        assertThat(Scan.of(Files.readAllBytes(path)).inventory).isEqualTo(scan.inventory);
      }
    }
  }

  @Test
  @Tag("slow")
  void jibsArchiveIsRead() throws Exception {
    Files.write(Files.createDirectories(folder.resolve("src/main/jib/opt")).resolve("k.so"), cuda);
    Files.createDirectories(folder.resolve("target/classes"));
    Files.writeString(
        folder.resolve("pom.xml"),
        "<project><modelVersion>4.0.0</modelVersion><groupId>k</groupId>"
            + "<artifactId>k</artifactId><version>1</version></project>");
    shell(
        folder,
        "mvn",
        """
        mvn -B -q com.google.cloud.tools:jib-maven-plugin:3.5.2:buildTar -Djib.from.image=scratch \\
          -Djib.container.entrypoint=/app -Djib.disableUpdateChecks=true
        """);
    Scan scan = Scan.of(folder.resolve("target/jib-image.tar"));
    assertThat(scan.only().name()).isEqualTo("input!/opt/k.so");
    assertThat(scan.inventory.containerImages().get(0).command()).containsExactly("/app");
  }

  @Test
  void anIndexGivesAnImageForEachPlatformAndNoneForAnAttestation() throws IOException {
    byte[] shared = tar("k.so", cuda);
    String attestation =
        layout.blob("{'schemaVersion':2}") + ",'platform':{'architecture':'unknown'}";
    String manifests =
        String.join(
            "},{",
            layout.image("amd64", shared),
            layout.image("arm64", shared, tar("hip.so", hip)),
            attestation);
    Scan scan = Scan.of(layout.archive(layout.blob("{'manifests':[{" + manifests + "}]}")));
    assertThat(scan.unread).isEmpty();
    assertThat(scan.names())
        .containsExactly(
            "input!/linux/amd64!/k.so", "input!/linux/arm64!/hip.so", "input!/linux/arm64!/k.so");
    assertThat(scan.inventory.containerImages()).hasSize(2);
  }

  @Test
  void dockerSavesOnlyThePlatformThatWasPulled() throws IOException {
    String pulled = layout.image("amd64", tar("k.so", cuda));
    String index =
        layout.blob(
            "{'manifests':[{%s},{'digest':'sha256:%s'}]}".formatted(pulled, "0".repeat(64)));
    assertThat(Scan.of(layout.archive(index)).kinds()).containsExactly(BAD_INPUT);
    layout.members.addAll(List.of("manifest.json", "[{\"Config\":\"x\",\"Layers\":[]}]"));
    assertThat(Scan.of(layout.archive(index)).only().name()).isEqualTo("input!/k.so");
  }

  @Test
  void aLayerThatIsCutChangedSwappedOrMissingIsNamed() throws IOException {
    byte[] layer = gzip(tar("k.so", cuda));
    String manifest = layout.image("amd64", tar("k.so", cuda));
    String path = "blobs/sha256/" + sha256(layer);
    byte[] changed = layer.clone();
    changed[layer.length / 2] ^= 1;
    for (byte[] bad :
        List.of(Arrays.copyOf(layer, 900), changed, gzip(tar("k.so", hip)), hip, new byte[0])) {
      layout.members.set(layout.members.indexOf(path) + 1, bad);
      Scan scan = Scan.of(layout.archive(manifest));
      assertThat(scan.kinds()).containsExactly(BAD_INPUT);
      assertThat(scan.errors.get(0)).startsWith("input!/" + path + ": ");
      assertThat(scan.binaries).isEmpty();
    }
    layout.members.set(layout.members.indexOf(path), "other");
    assertThat(Scan.of(layout.archive(manifest)).errors).singleElement().asString().contains(path);
  }

  @Test
  void anOldDockerArchiveIsCheckedAgainstItsConfiguration() throws IOException {
    byte[] layer = tar("k.so", cuda);
    String config = "{\"rootfs\":{\"diff_ids\":[\"sha256:" + sha256(layer) + "\"]}}";
    String manifest = "[{\"Config\":\"c.json\",\"Layers\":[\"1/layer.tar\"]}]";
    byte[] sound = tar("1/layer.tar", layer, "c.json", config, "manifest.json", manifest);
    assertThat(Scan.of(sound).only().name()).isEqualTo("input!/k.so");
    assertThat(Scan.of(Arrays.copyOf(sound, 2000)).errors)
        .anyMatch(it -> it.contains("1/layer.tar"));
    byte[] swapped =
        tar("1/layer.tar", tar("k.so", hip), "c.json", config, "manifest.json", manifest);
    assertThat(Scan.of(swapped).errors)
        .singleElement()
        .asString()
        .contains("1/layer.tar", "digest");
  }

  @Test
  void anImageIsFoundAmongOtherFilesAndOtherManifestsAreNone() throws IOException {
    Files.write(
        folder.resolve("app.tar"), layout.archive(layout.image("amd64", tar("k.so", cuda))));
    Files.writeString(
        folder.resolve("manifest.json"), "{\"name\":\"web app\",\"schemaVersion\":2}");
    Files.writeString(folder.resolve("index.json"), "[");
    Scan scan = Scan.of(folder);
    assertThat(scan.only().name()).endsWith("app.tar!/k.so");
    assertThat(scan.inventory.containerImages()).hasSize(1);
  }

  @Test
  void dockersLayersWithoutTheirManifestAreNoOrdinaryArchives() throws IOException {
    byte[] layer = tar("k.so", cuda);
    assertThat(Scan.of(tar(sha256(layer) + "/layer.tar", layer, "repositories", "{}")).errors)
        .singleElement()
        .asString()
        .startsWith("input!/manifest.json: is missing");
    assertThat(Scan.of(tar("k.tar", layer, "repositories", "{}")).unread).isEmpty();
  }

  @Test
  void whatAptAndTheDriversMountsLeaveBehindIsNoFault() throws IOException {
    byte[] lz4 = {4, 0x22, 0x4d, 0x18, 0x40, 0x40, (byte) 0xc0};
    byte[] layer =
        tar(
            "var/lib/apt/lists/deb.debian.org_debian_dists_sid_main_binary-amd64_Packages.lz4", lz4,
            "usr/lib/x86_64-linux-gnu/libcuda.so.535.104.05", "",
            "usr/lib64/libnvidia-ml.so.535.104.05", "",
            "usr/lib/aarch64-linux-gnu/tegra/libnvdla_compiler.so", "",
            "usr/lib/x86_64-linux-gnu/libcudart.so.12", "",
            "usr/lib64/libnvidia-cut.so", Arrays.copyOf(cuda, 9000),
            "opt/app.lz4", lz4);
    assertThat(Scan.of(layout.archive(layout.image("amd64", layer))).unread)
        .extracting(it -> it.location().fileName())
        .containsExactlyInAnyOrder("libcudart.so.12", "libnvidia-cut.so", "app.lz4");
  }

  @Test
  void imagesArePlatformsOfOneOnlyIfOneTagListsThem() throws IOException {
    for (String second : List.of("web:1", "trainer:1")) {
      Tars.Layout layout = new Tars.Layout();
      String tag = ",'annotations':{'org.opencontainers.image.ref.name':'%s'}";
      byte[] layer = Tars.tar("note", "a");
      byte[] archive =
          layout.archive(
              layout.image("amd64", layer) + tag.formatted("web:1"),
              layout.image("arm64", layer) + tag.formatted(second));
      List<ContainerImage> images = Scan.of(archive).inventory.containerImages();
      assertThat(images.get(0).index().equals(images.get(1).index()))
          .isEqualTo(second.equals("web:1"));
    }
  }
}
