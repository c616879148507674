package dev.kernelfit.maven;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Zips;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/** Generated inputs, packed from compiled fixtures, and the devices to check them on. */
record GeneratedCheck(List<Input> inputs, List<String> devices) {
  enum Packing {
    LIBRARY,
    JAR,
    FOLDER,
    IMAGE
  }

  /** A library is the first of the members alone. */
  record Input(Packing packing, List<String> members) {}

  private static final String FIXTURES = "parsers/binary/src/test/resources/";
  private static final String PROGRAMS = "sdk/src/test/resources/oracle/programs/";

  /** The file behind each member's name. */
  private static final Map<String, String> MEMBERS =
      new TreeMap<>(
          Map.of(
              "linux-x86_64/libk.so", FIXTURES + "libkernels.so",
              "linux-aarch64/libk.so", FIXTURES + "libaarch64.so",
              "windows-x86_64/k.dll", FIXTURES + "kernels.dll",
              "lib/libhip.so", FIXTURES + "libhip.so",
              "lib/libuser.so", FIXTURES + "librdc-lld.so",
              "usr/lib/libcudart.so.12", FIXTURES + "libcpu.so",
              "lib/libsaxpy.so", "examples/data/libsaxpy.so",
              "bin/all-jit", PROGRAMS + "all-jit",
              "bin/one-object-wrong", PROGRAMS + "one-object-wrong",
              "bin/no-kernels", PROGRAMS + "no-kernels"));

  /** Most mixtures of everything fail, so half are drawn from what fits together. */
  static Arbitrary<GeneratedCheck> arbitrary() {
    return Arbitraries.oneOf(
        among(
            List.copyOf(MEMBERS.keySet()),
            "T4",
            "T4@470",
            "A100@550@windows",
            "H100@580",
            "B200",
            "GH200",
            "gfx1100"),
        among(
            List.of("linux-x86_64/libk.so", "linux-aarch64/libk.so", "lib/libuser.so"),
            "A100@580@linux",
            "H100@580",
            "RTX 4090"));
  }

  private static Arbitrary<GeneratedCheck> among(List<String> members, String... devices) {
    Arbitrary<Input> input =
        Combinators.combine(Arbitraries.of(Packing.class), some(members)).as(Input::new);
    return Combinators.combine(input.list().ofMinSize(1).ofMaxSize(3), some(List.of(devices)))
        .as(GeneratedCheck::new);
  }

  private static Arbitrary<List<String>> some(List<String> all) {
    return Arbitraries.of(all).list().uniqueElements().ofMinSize(1).ofMaxSize(3);
  }

  /** Writes the inputs into a folder, and returns their names. */
  List<String> writeTo(Path folder) throws IOException {
    List<String> names = new ArrayList<>();
    for (Input input : inputs) {
      Map<String, byte[]> members = new TreeMap<>();
      for (String member : input.members()) {
        members.put(
            member, Files.readAllBytes(Needs.project(Objects.requireNonNull(MEMBERS.get(member)))));
      }
      String first = input.members().get(0);
      String stem = "input" + names.size();
      Path path =
          switch (input.packing()) {
            case LIBRARY ->
                Files.write(
                    folder.resolve(stem + "-" + Path.of(first).getFileName()), members.get(first));
            case JAR -> Files.write(folder.resolve(stem + ".jar"), Zips.of(members));
            case FOLDER -> writeFolder(folder.resolve(stem), members);
            case IMAGE -> Files.write(folder.resolve(stem + ".tar"), image(tar(members)));
          };
      names.add(path.getFileName().toString());
    }
    return names;
  }

  private static Path writeFolder(Path folder, Map<String, byte[]> members) throws IOException {
    for (Map.Entry<String, byte[]> member : members.entrySet()) {
      Path file = folder.resolve(member.getKey());
      Files.createDirectories(file.getParent());
      Files.write(file, member.getValue());
    }
    return folder;
  }

  /** Returns an image of one layer, as {@code docker save} writes it. */
  private static byte[] image(byte[] layer) throws IOException {
    String manifest = "[{'Config':'config.json','RepoTags':['app:1'],'Layers':['layer.tar']}]";
    String config =
        "{'os':'linux','architecture':'amd64','rootfs':{'type':'layers','diff_ids':['sha256:"
            + Hashing.sha256().hashBytes(layer)
            + "']}}";
    return tar(
        new TreeMap<>(
            Map.of(
                "manifest.json", json(manifest), "config.json", json(config), "layer.tar", layer)));
  }

  private static byte[] json(String withSingleQuotes) {
    return withSingleQuotes.replace('\'', '"').getBytes(UTF_8);
  }

  private static byte[] tar(Map<String, byte[]> members) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> member : members.entrySet()) {
        TarArchiveEntry entry = new TarArchiveEntry(member.getKey());
        entry.setSize(member.getValue().length);
        tar.putArchiveEntry(entry);
        tar.write(member.getValue());
        tar.closeArchiveEntry();
      }
    }
    return bytes.toByteArray();
  }
}
