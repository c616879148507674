package dev.kernelfit.parsers.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.MoreCollectors;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.SoftwarePackage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PackageRecordsTest {
  private final byte[] library = Fixtures.bytes("libjit.so");

  private static Map<String, String> owners(Inventory inventory) {
    Map<String, String> owners = new TreeMap<>();
    inventory.owners().forEach((file, owner) -> owners.put(file.fileName(), owner.toString()));
    return owners;
  }

  private static SoftwarePackage named(Inventory inventory, String name) {
    return inventory.packages().stream()
        .filter(it -> it.name().equals(name))
        .collect(MoreCollectors.onlyElement());
  }

  private static List<String> onlyDependencies(Inventory inventory) {
    return inventory.packages().stream()
        .filter(SoftwarePackage::isOnlyDependency)
        .map(SoftwarePackage::name)
        .toList();
  }

  private static byte[] pom(String group, String artifact, String version) {
    return Fixtures.latin1(
        "groupId=%s\nartifactId=%s\nversion=%s\n".formatted(group, artifact, version));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void pipsRecordsTellFilesExtrasAndWhatWasAskedFor(String newline) throws IOException {
    String metadata =
        """
        Name: App
        Version: 1.0+cu130
        Requires-Dist: my_dep[fast] (>=1); platform_system == "Linux"
        Requires-Dist: other>=2 ; extra == 'all'

        Name: only the description
        Requires-Dist: this too
        """;
    Inventory it =
        Scan.of(
                Tars.tar(
                    "lib/site/app-1.dist-info/METADATA",
                    metadata.replace("\n", newline),
                    "lib/site/app-1.dist-info/RECORD",
                    "\"app/a,b.so\",sha256=x,1" + newline + "../../bin/run,,",
                    "lib/site/app-1.dist-info/WHEEL",
                    "Tag: cp312-cp312-manylinux_2_28_aarch64" + newline,
                    "lib/site/app-1.dist-info/REQUESTED",
                    "",
                    "lib/site/my_dep-2.dist-info/METADATA",
                    "Name: my-dep\nVersion: 2",
                    "lib/site/stray-3.dist-info/METADATA",
                    "Name: stray\nVersion: 3",
                    "lib/site/app/a,b.so",
                    library,
                    "lib/site/app/mine.so",
                    library,
                    "bin/run",
                    library))
            .inventory;

    assertThat(owners(it)).isEqualTo(Map.of("a,b.so", "App 1.0+cu130", "run", "App 1.0+cu130"));
    assertThat(named(it, "App").dependencies()).containsExactly("my_dep");
    assertThat(named(it, "App").optionalDependencies()).containsExactly("other");
    assertThat(named(it, "App").cpu()).contains(HostCpu.AARCH64);
    assertThat(onlyDependencies(it)).containsExactly("my-dep");
  }

  @Test
  void condasRecordWinsOverPipsAndADamagedOneLosesOnlyItself() throws IOException {
    Inventory it =
        Scan.of(
                Tars.tar(
                    "conda-meta/history",
                    "# update specs: ['conda-forge::pytorch[version=\">=2\"]']\n",
                    "conda-meta/pytorch.json",
                    """
            {"name": "pytorch", "version": "2", "build": "cuda_0", "subdir": "linux-64", "depends": ["ucx >=1"],
             "files": ["site/t.so", "site/torch-2.dist-info/METADATA"]}""",
                    "conda-meta/ucx.json",
                    "{\"name\": \"ucx\", \"build\": \"0\", \"constrains\": [\"cuda-cudart\"]}",
                    "conda-meta/cut.json",
                    "{\"name\": \"cut\", \"build\": \"0\", \"files\": [",
                    "site/torch-2.dist-info/METADATA",
                    "Name: torch",
                    "site/torch-2.dist-info/RECORD",
                    "t.so,,",
                    "site/vllm-1.dist-info/METADATA",
                    "Name: vllm\nRequires-Dist: Torch==2",
                    "site/t.so",
                    library))
            .inventory;

    assertThat(it.unread()).isEmpty();
    assertThat(owners(it)).isEqualTo(Map.of("t.so", "pytorch 2"));
    assertThat(it.packages())
        .extracting(SoftwarePackage::name)
        .containsExactly("pytorch", "ucx", "vllm");
    assertThat(named(it, "vllm").dependencies()).containsExactly("pytorch");
    assertThat(named(it, "ucx").optionalDependencies()).containsExactly("cuda-cudart");
    assertThat(onlyDependencies(it)).containsExactly("ucx");
  }

  @Test
  void onlyAnImagesMergedTreeCountsAndDpkgsListsFollowLinks() throws IOException {
    String status =
        "Package: libk\nStatus: install ok installed\nArchitecture: amd64\nVersion: %s\nDepends: a (>= 1) | b:any, c\n";
    byte[] lower =
        Tars.tar(
            "lib",
            "-> usr/lib",
            "usr/lib/libk.so",
            library,
            "var/lib/dpkg/status",
            status.formatted(1),
            "var/lib/dpkg/info/libk:amd64.list",
            "/.\n/lib\n/lib/libk.so\n",
            "site/gone-1.dist-info/METADATA",
            "Name: gone");
    byte[] upper =
        Tars.tar(
            "var/lib/dpkg/status",
            status.formatted(2),
            ".wh.site",
            "",
            "var/lib/apt/extended_states",
            "Package: libk\nAuto-Installed: 1\n");
    Tars.Layout layout = new Tars.Layout();
    Inventory it = Scan.of(layout.archive(layout.image("amd64", lower, upper))).inventory;

    assertThat(owners(it)).isEqualTo(Map.of("libk.so", "libk 2"));
    assertThat(it.packages()).hasSize(1);
    assertThat(named(it, "libk").dependencies()).containsExactly("a", "b", "c");
    assertThat(onlyDependencies(it)).containsExactly("libk");
  }

  @Test
  void aJarIsAPackageWithOrWithoutMetadata() {
    byte[] shaded =
        Fixtures.zip(
            "META-INF/maven/my/app/pom.properties",
            pom("my", "app", "1.0"),
            "META-INF/maven/my/app/pom.xml",
            Fixtures.latin1(
                """
            <project><dependencies>
              <dependency><groupId>${project.groupId}</groupId><artifactId>base</artifactId></dependency>
              <dependency><groupId>t</groupId><artifactId>t</artifactId><scope>test</scope></dependency>
            </dependencies></project>"""),
            "META-INF/maven/ml/boost_2.12/pom.properties",
            pom("ml", "boost_2.12", "3"),
            "libboost.so",
            library,
            "libown.so",
            library);
    Inventory it =
        Scan.of(
                Fixtures.stored(
                    "lib/app-1.0-cuda12.jar",
                    shaded,
                    "lib/plain-k-2.7-1.5-linux-x86_64.jar",
                    Fixtures.zip("libk.so", library)))
            .inventory;

    assertThat(owners(it))
        .isEqualTo(
            Map.of(
                "libboost.so",
                "ml:boost_2.12 3",
                "libown.so",
                "my:app 1.0",
                "libk.so",
                "plain-k 2.7-1.5"));
    assertThat(named(it, "my:app").variant()).contains("cuda12");
    assertThat(named(it, "my:app").dependencies()).containsExactly("my:base", "ml:boost_2.12");
    assertThat(named(it, "plain-k").variant()).contains("linux-x86_64");
  }

  @Test
  void theNearestNpmPackageHasAFile() throws IOException {
    Inventory it =
        Scan.of(
                Tars.tar(
                    "package/package.json",
                    "{\"name\": \"a\", \"version\": \"1\", \"optionalDependencies\": {\"@s/b\": \"2\"}}",
                    "package/a.node",
                    library,
                    "package/node_modules/@s/b/package.json",
                    "{\"name\": \"@s/b\", \"version\": \"2\", \"os\": [\"!linux\"], \"cpu\": [\"x64\"]}",
                    "package/node_modules/@s/b/bin/b.node",
                    library))
            .inventory;

    assertThat(owners(it)).isEqualTo(Map.of("a.node", "a 1", "b.node", "@s/b 2"));
    assertThat(named(it, "a").optionalDependencies()).containsExactly("@s/b");
    assertThat(named(it, "@s/b").os()).isEmpty();
    assertThat(named(it, "@s/b").cpu()).contains(HostCpu.X86_64);
  }

  @Test
  void whatDpkgAndRpmBuildNamesItself(@TempDir Path folder) throws Exception {
    Files.write(folder.resolve("libk.so"), library);
    Tars.shell(
        folder,
        "dpkg-deb rpmbuild",
        """
        mkdir -p d/DEBIAN; cp libk.so d
        printf 'Package: k\\nVersion: 1-2\\nArchitecture: arm64\\nDepends: dep\\nSuggests: extra\\n' > d/DEBIAN/control
        dpkg-deb -b d k.deb
        printf '%s\\n' 'Name: k' 'Version: 1' 'Release: 2' 'Summary: k' 'License: none' 'AutoReq: no' 'Requires: dep' \\
          'Suggests: extra' %description k %install "cp $PWD/libk.so %{buildroot}" %files /libk.so > k.spec
        rpmbuild -bb --target aarch64 -D "_topdir $PWD/r" -D '__os_install_post %{nil}' -D '_build_id_links none' k.spec
        mv r/RPMS/*/*.rpm k.rpm
        """);
    for (String file : List.of("k.deb", "k.rpm")) {
      Inventory it = Scan.of(Files.readAllBytes(folder.resolve(file))).inventory;

      assertThat(owners(it)).isEqualTo(Map.of("libk.so", "k 1-2"));
      assertThat(named(it, "k").dependencies()).containsExactly("dep");
      assertThat(named(it, "k").optionalDependencies()).containsExactly("extra");
      assertThat(named(it, "k").cpu()).contains(HostCpu.AARCH64);
    }
  }
}
