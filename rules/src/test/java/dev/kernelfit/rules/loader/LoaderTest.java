package dev.kernelfit.rules.loader;

import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the comparison with ld.so cannot show: several inputs, Windows, and the questions asked. */
class LoaderTest {
  private static Linkage.Builder needs(String... names) {
    return Linkage.builder().addNeeded(names);
  }

  private static GpuBinary file(String name, Linkage.Builder linkage) {
    boolean isWindows = name.matches("(?i).*\\.(exe|dll)");
    return GpuBinary.builder(name)
        .os(isWindows ? HostOs.WINDOWS : HostOs.LINUX)
        .cpu(HostCpu.X86_64)
        .linkage(linkage.build())
        .build();
  }

  private static GpuBinary file(String name) {
    return file(name, needs());
  }

  private static Inventory.Builder input(String name, GpuBinary... binaries) {
    return Inventory.builder(name).addBinaries(binaries);
  }

  private static Loader loader(Inventory.Builder... inputs) {
    return Loader.over(List.of(inputs).stream().map(Inventory.Builder::build).toList(), List.of());
  }

  @Test
  void givesTheOrderAndWhatIsMissing() {
    GpuBinary app = file("a/app", needs("liba.so", "libb.so").addRpath("$ORIGIN"));
    GpuBinary a = file("a/liba.so", needs("libc.so"));
    GpuBinary b = file("a/libb.so", needs("libgone.so"));
    GpuBinary c = file("a/libc.so", needs("liba.so"));
    GpuBinary plugin = file("a/plugins/libp.so", needs("libb.so"));
    Loading loading = loader(input("a", app, a, b, c, plugin)).start(app);

    assertThat(loading.loaded()).containsExactly(app, a, b, c);
    assertThat(loading.lookups())
        .filteredOn(Lookup::isMissing)
        .extracting(Lookup::name)
        .containsExactly("libgone.so");
    assertThat(loading.open(c, "$ORIGIN/plugins/libp.so").library()).contains(plugin);
    assertThat(loading.loaded()).containsExactly(app, a, b, c, plugin);
  }

  @ParameterizedTest
  @CsvSource({
    "app,     ,         ./env/,          ,            $ORIGIN/../env/lib",
    "../app,  ,         ../env,          ,            ${ORIGIN}/../env/lib",
    ".,       /x/app,   /x/env,          ,            $ORIGIN/../env/lib",
    "app,     /x/app,   env,             /x/env,      /x/env/lib",
    "app,     /x/app,   /usr/local/cuda, /opt/cuda12, /usr/local/cuda/lib",
    "app,     /x/app,   /usr/local/cuda, /opt/cuda12, /opt/cuda12/lib",
    "a.conda!,,         b.conda!,        ,            $ORIGIN/lib",
    "a.deb!,  ,         /opt/cuda,       ,            /opt/cuda/lib",
    "app,     ,         env,             ,            $ORIGIN/no/binaries/../../../env/lib",
  })
  void aSearchPathLeadsFromOneInputIntoAnother(
      String first, String firstReal, String second, String secondReal, String runpath) {
    GpuBinary app = file(first + "/app", needs("libk.so").addRunpath(runpath));
    GpuBinary library = file(second + "/lib/libk.so");
    Loader loader =
        loader(
            input(first, app)
                .linkTargets(firstReal == null ? Map.of() : Map.of(Location.of(first), firstReal)),
            input(second, library)
                .linkTargets(
                    secondReal == null ? Map.of() : Map.of(Location.of(second), secondReal)));
    assertThat(loader.start(app).loaded()).containsExactly(app, library);
  }

  @Test
  void windowsSearchesTheProgramsFolderAndThenThePathInAnyCase() {
    GpuBinary app = file("C:\\app\\a.exe", needs("K.dll").addDelayed("late.dll"));
    GpuBinary near = file("C:\\app\\k.DLL");
    GpuBinary late = file("C:\\cuda\\bin\\LATE.dll", needs("k.dll", "beside.dll"));
    Inventory cuda =
        input("C:\\cuda", file("C:\\cuda\\bin\\K.dll"), late, file("C:\\cuda\\beside.dll")).build();
    Loader loader =
        Loader.over(List.of(input("C:\\app", app, near).build(), cuda), List.of("C:\\cuda\\bin"));
    assertThat(loader.start(app).loaded()).containsExactly(app, near, late);
    assertThat(loader.anywhere(app, "BESIDE.DLL", Optional.empty())).hasSize(1);
  }

  @Test
  void linksStayInTheirImageAndCyclesEnd() {
    GpuBinary python = file("i.tar!/usr/bin/python3.12");
    ContainerImage image =
        ContainerImage.builder(Location.parse("i.tar")).addCommand("python", "-m", "x").build();
    Inventory.Builder input =
        input("i.tar", python)
            .addContainerImages(image)
            .putLinkTargets(Location.parse("i.tar!/bin"), "../../usr/bin")
            .putLinkTargets(Location.parse("i.tar!/usr/bin/python"), "/bin/python3.12")
            .putLinkTargets(Location.parse("i.tar!/host"), "/opt/tool")
            .putLinkTargets(Location.parse("i.tar!/a"), "b/x")
            .putLinkTargets(Location.parse("i.tar!/b"), "/a");
    Loader loader = loader(input, input("/opt/tool", file("/opt/tool")));
    assertThat(loader.entryPoint(image)).contains(python);
    assertThat(loader.file("i.tar!/bin/python")).contains(python);
    assertThat(loader.file("i.tar!/host")).isEmpty();
    assertThat(loader.file("i.tar!/a")).isEmpty();
  }

  @Test
  void anywhereGoesByFileLinkOrSonameAndPutsTheNearestFirst() {
    GpuBinary user = file("b.jar!/x/libuser.so");
    GpuBinary byName = file("a.jar!/libk.so.1");
    GpuBinary bySoname = file("b.jar!/x/k.bin").toBuilder().libraryName("libk.so.1").build();
    GpuBinary byLink = file("b.jar!/y/libk.so.1.2");
    GpuBinary arm = file("a.jar!/arm/libk.so.1").toBuilder().cpu(HostCpu.AARCH64).build();
    Loader loader =
        loader(
            input("a.jar", byName, arm, file("a.jar!/LIBK.so.1")),
            input("b.jar", user, bySoname, byLink)
                .putLinkTargets(Location.parse("b.jar!/y/libk.so.1"), "libk.so.1.2"),
            input("i.tar", file("i.tar!/libk.so.1"))
                .addContainerImages(ContainerImage.builder(Location.parse("i.tar")).build()));
    assertThat(loader.anywhere(user, "libk.so.1", Optional.empty()))
        .containsExactly(bySoname, byLink, byName);
  }

  @ParameterizedTest
  @CsvSource({
    "/stubs /usr/lib/x86_64-linux-gnu, true",
    "/usr/lib/x86_64-linux-gnu /stubs, false",
  })
  void ldSoConfGoesBySonameAndMayComeBeforeTheHostsDriver(String folders, boolean isFirst) {
    GpuBinary app = file("i!/app.jar!/libapp.so");
    GpuBinary stub = file("i!/stubs/libcuda.so").toBuilder().libraryName("libcuda.so.1").build();
    ContainerImage image =
        ContainerImage.builder(Location.parse("i"))
            .addLoaderFolders(folders.split(" ", -1))
            .build();
    Loader loader = loader(input("i", app, stub).addContainerImages(image));
    assertThat(loader.start(app).open(app, "libcuda.so.1").library()).contains(stub);
    assertThat(loader.start(app).searchBeforeHost(app, "libcuda.so.1").library().isPresent())
        .isEqualTo(isFirst);
  }

  @Test
  void aFileThatWasNotReadEndsTheSearch() {
    GpuBinary app = file("a/app", needs("libk.so").addRunpath("$ORIGIN/1", "$ORIGIN/2"));
    Unread cut = Unread.of("a/1/libk.so", Unread.Kind.BAD_INPUT, "is cut");
    Lookup lookup =
        loader(input("a", app, file("a/2/libk.so")).addUnread(cut)).start(app).open(app, "libk.so");
    assertThat(lookup.unread()).contains(cut);
    assertThat(lookup.library()).isEmpty();
    assertThat(lookup.isMissing()).isFalse();
  }

  @Test
  void namesTheVersionsThatALibraryLacks() {
    GpuBinary user = file("u", needs("libk.so").putRequiredVersions("libk.so", List.of("1", "2")));
    assertThat(Lookup.lackingVersions(user, "libk.so", file("k", needs().addDefinedVersions("1"))))
        .containsExactly("2");
    assertThat(Lookup.lackingVersions(user, "libk.so", file("k"))).isEmpty();
  }

  @Test
  void aLibraryThatWasGivenByALinkIsFoundUnderThatName() {
    GpuBinary app = file("/x/app", needs("libk.so.1").addRunpath("$ORIGIN/lib"));
    GpuBinary library = file("lib/libk.so.1");
    Loader loader =
        loader(
            input("/x/app", app),
            input("lib/libk.so.1", library)
                .putLinkTargets(Location.parse("lib/libk.so.1"), "/x/lib/libk.so.1.2"));
    assertThat(loader.start(app).loaded()).containsExactly(app, library);
  }

  @ParameterizedTest
  @CsvSource({"/srv, lib, true", "/srv, ../srv/lib, true", "/, lib, false"})
  void aRelativeSearchPathStartsInAnImagesWorkingFolder(String from, String path, boolean finds) {
    GpuBinary app = file("i!/bin/app", needs("libk.so").addRunpath(path));
    ContainerImage image = ContainerImage.builder(Location.parse("i")).workingFolder(from).build();
    Loader loader = loader(input("i", app, file("i!/srv/lib/libk.so")).addContainerImages(image));
    assertThat(loader.start(app).open(app, "libk.so").library().isPresent()).isEqualTo(finds);
  }

  /** ldconfig takes the highest version of a soname, and keeps processors apart. */
  @Test
  void theCacheHasTheNewestFileOfASonameAndALinkForLinking() {
    GpuBinary app = file("i!/app");
    List<GpuBinary> versions =
        Stream.of("9", "11", "10")
            .map(it -> file("i!/opt/libk.so.1." + it).toBuilder().libraryName("libk.so.1").build())
            .toList();
    GpuBinary arm = file("i!/arm/libk.so.1").toBuilder().cpu(HostCpu.AARCH64).build();
    Loader loader =
        loader(
            input("i", app, arm)
                .addAllBinaries(versions)
                .putLinkTargets(Location.parse("i!/opt/libk.so"), "libk.so.1.9")
                .addContainerImages(
                    ContainerImage.builder(Location.parse("i"))
                        .addLoaderFolders("/arm", "/opt")
                        .build()));
    assertThat(loader.start(app).open(app, "libk.so.1").library()).contains(versions.get(1));
    assertThat(loader.start(app).open(app, "libk.so").library()).contains(versions.get(0));
  }

  /** $LIB is Debian's folder or Red Hat's, whichever has the C library. */
  @ParameterizedTest
  @CsvSource({
    "lib/x86_64-linux-gnu,     lib/x86_64-linux-gnu",
    "usr/lib/x86_64-linux-gnu, lib/x86_64-linux-gnu",
    "lib64,                    lib64",
    "usr/lib64,                lib64"
  })
  void thePlaceOfTheCLibraryTellsWhatLibMeans(String libc, String lib) {
    GpuBinary app = file("i!/app", needs("libk.so").addRunpath("/opt/$LIB"));
    Loader loader =
        loader(
            input("i", app, file("i!/" + libc + "/libc.so.6"))
                .addBinaries(
                    file("i!/opt/lib/x86_64-linux-gnu/libk.so"), file("i!/opt/lib64/libk.so"))
                .addContainerImages(ContainerImage.builder(Location.parse("i")).build()));
    assertThat(loader.start(app).loaded())
        .map(GpuBinary::name)
        .containsExactly("i!/app", "i!/opt/" + lib + "/libk.so");
  }

  @Test
  void aNameWithASlashIsAPathAndAnyOtherEndsInTheDefaultFolders() {
    GpuBinary app = file("i!/bin/app", needs("/liba.so", "kernels.so"));
    GpuBinary byPath = file("i!/liba.so");
    GpuBinary notCached = file("i!/usr/lib/kernels.so");
    Loader loader =
        loader(
            input("i", app, byPath, notCached)
                .addContainerImages(ContainerImage.builder(Location.parse("i")).build()));
    assertThat(loader.start(app).loaded()).containsExactly(app, byPath, notCached);
  }

  /** Linux follows 40 links in one path, as path_resolution(7) says. */
  @ParameterizedTest
  @CsvSource({"40, true", "41, false"})
  void aPathMayPassAsManyLinksAsLinuxAllows(int links, boolean isFound) {
    Inventory.Builder input = input("a", file("a/0"));
    for (int i = 1; i <= links; i++) {
      input.putLinkTargets(Location.parse("a/" + i), String.valueOf(i - 1));
    }
    assertThat(loader(input).file("a/" + links).isPresent()).isEqualTo(isFound);
  }

  /** The library's own search would find nothing, but the process has a file of that name. */
  @ParameterizedTest
  @CsvSource({"libsoname.so, false", "LIBSONAME.so, true", "liba.so, false"})
  void aLoadedLibraryAnswersToItsNameAndItsSoname(String asked, boolean isMissing) {
    GpuBinary app = file("a/app", needs("liba.so").addRunpath("$ORIGIN"));
    GpuBinary library = file("a/liba.so").toBuilder().libraryName("libsoname.so").build();
    Loading loading = loader(input("a", app, library)).start(app);
    assertThat(loading.open(library, asked).isMissing()).isEqualTo(isMissing);
  }
}
