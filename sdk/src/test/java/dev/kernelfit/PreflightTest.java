package dev.kernelfit;

import static com.google.common.collect.Iterables.getOnlyElement;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableMap;
import com.google.common.io.MoreFiles;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Run;
import dev.kernelfit.testing.Zips;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Compares Preflight with System.load, on libraries that gcc builds and a scripted nvidia-smi. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class PreflightTest {
  private static final String SM_90 = "sdk/src/test/resources/oracle/edges/cubin.fatbin";
  private static final String PTX_80 = "sdk/src/test/resources/oracle/edges/ptx.fatbin";
  private static final String SM_80 = "parsers/binary/src/test/resources/plain.fatbin";
  private static final String MISSING = "FAILS missing-library";
  private static final String H100 = "NVIDIA H100 PCIe, GPU-aaaa, 580.178.04, 9.0";

  @TempDir Path work;

  private final List<String> variables = new ArrayList<>();
  private String classPath = System.getProperty("java.class.path");

  @BeforeEach
  void haveAnH100() throws IOException {
    gpus(H100);
  }

  private void gpus(String... rows) throws IOException {
    Path tool = Files.createDirectories(work.resolve("bin")).resolve("nvidia-smi");
    Files.writeString(
        tool,
        "#!/bin/sh\necho 'name, uuid, driver_version, compute_cap\n"
            + String.join("\n", rows)
            + "'\n");
    assertThat(tool.toFile().setExecutable(true)).isTrue();
  }

  /** Builds a library that links to all the others that are named, with a fatbin or "" for none. */
  private void library(String path, String fatbin, String... more) throws Exception {
    String code = "int f(void) { return 0; }\n";
    if (!fatbin.isEmpty()) {
      code +=
          "__asm__(\".section .nv_fatbin,\\\"a\\\"; .balign 8; .incbin \\\"%s\\\"; .text\");"
              .formatted(Needs.project(fatbin));
    }
    Files.createDirectories(work.resolve(path).getParent());
    List<Object> command =
        new ArrayList<>(
            List.of(
                Needs.tool("gcc"),
                "-shared",
                "-fPIC",
                "-o",
                path,
                Files.writeString(work.resolve("k.c"), code)));
    command.add("-Wl,--no-as-needed,-soname," + Path.of(path).getFileName());
    command.addAll(List.of(more));
    Run.in(work, command.toArray()).succeeded();
  }

  private void copy(String fixture, String path) throws IOException {
    Files.createDirectories(work.resolve(path).getParent());
    Files.copy(Needs.project("parsers/binary/src/test/resources/" + fixture), work.resolve(path));
  }

  /** There is no temporary folder, as neither the probe nor a check of a file may need one. */
  private List<String> jvm(String... steps) throws Exception {
    List<Object> command = new ArrayList<>(List.of("env", "-i", "PATH=" + work.resolve("bin")));
    command.addAll(variables);
    command.addAll(
        List.of(
            Path.of(System.getProperty("java.home"), "bin", "java"),
            "-XX:TieredStopAtLevel=1",
            "-Djava.io.tmpdir=" + work.resolve("absent"),
            "-cp",
            classPath,
            LoadingJvm.class.getName()));
    command.addAll(List.of(steps));
    return Run.in(work, command.toArray())
        .succeeded()
        .lines()
        .filter(it -> !it.startsWith("WARNING") && !it.isEmpty())
        .toList();
  }

  private void assertBothAnswer(Map<String, Boolean> loadsByLibrary) throws Exception {
    List<String> steps = new ArrayList<>();
    List<String> answers = new ArrayList<>();
    loadsByLibrary.forEach(
        (library, loads) -> {
          steps.addAll(List.of("check " + library, "load " + library));
          answers.addAll(loads ? List.of("NATIVE", "loaded") : List.of(MISSING, "refused"));
        });
    assertThat(jvm(steps.toArray(String[]::new))).isEqualTo(answers);
  }

  @Test
  void anyMissingLibraryIsANo() throws Exception {
    List<String> names =
        List.of("libcublas.so.9.0", "libpng99.so.99", "libomp.so.99", "libnvidia-encode.so.99");
    Map<String, Boolean> users = new LinkedHashMap<>();
    for (String name : names) {
      library("away/" + name, "");
      library("libuser" + users.size() + ".so", SM_90, "away/" + name);
      users.put("libuser" + users.size() + ".so", false);
    }
    library("libplain.so", SM_90, "-lm", "-lstdc++");
    users.put("libplain.so", true);

    assertBothAnswer(users);
  }

  @Test
  void aLibraryIsFoundOnlyWhereTheLoaderLooks() throws Exception {
    library("deps/libleaf.so.1", "");
    library("deps/libmiddle.so.1", "", "deps/libleaf.so.1");
    library("deps/libother.so.1", "");
    library("path/libonpath.so.1", "");
    copy("libaarch64.so", "foreign/libonpath.so.1");
    library("deps/libbeside.so", SM_90, "deps/libleaf.so.1");
    library(
        "librunpath-deep.so",
        SM_90,
        "deps/libmiddle.so.1",
        "-Wl,--enable-new-dtags,-rpath,$ORIGIN/deps");
    library(
        "librunpath.so", SM_90, "deps/libother.so.1", "-Wl,--enable-new-dtags,-rpath,$ORIGIN/deps");
    library(
        "librpath-deep.so",
        SM_90,
        "deps/libmiddle.so.1",
        "-Wl,--disable-new-dtags,-rpath,${ORIGIN}/deps");
    library("libbypath.so", SM_90, "path/libonpath.so.1");
    variables.add("LD_LIBRARY_PATH=foreign:" + work.resolve("path"));

    assertBothAnswer(
        ImmutableMap.of(
            "deps/libbeside.so",
            false,
            "librunpath-deep.so",
            false,
            "librunpath.so",
            true,
            "librpath-deep.so",
            true,
            "libbypath.so",
            true));
  }

  @Test
  void aLoadedLibraryIsKnownByItsSonameAndIsJudgedToo() throws Exception {
    library("away/libdep.so.1", SM_90);
    library("libjni.so", "", "away/libdep.so.1");
    Files.move(work.resolve("away/libdep.so.1"), work.resolve("away/unpacked123.tmp"));

    assertThat(
            jvm(
                "check libjni.so",
                "load libjni.so",
                "load away/unpacked123.tmp",
                "check libjni.so",
                "load libjni.so"))
        .containsExactly(MISSING, "refused", "loaded", "NATIVE", "loaded");
  }

  @Test
  void theFirstLibraryOfANameCountsThoughItLacksAVersion() throws Exception {
    for (String version : List.of("OLD", "NEW")) {
      Files.writeString(work.resolve("map"), version + " { f; };");
      library(version + "/libdep.so.1", "", "-Wl,--version-script,map");
    }
    Files.writeString(
        work.resolve("use.c"), "#undef f\nint f(void); int use(void) { return f(); }");
    library("libjni.so", SM_90, "-Df=own", "use.c", "NEW/libdep.so.1");
    variables.add("LD_LIBRARY_PATH=OLD:NEW");

    assertBothAnswer(Map.of("libjni.so", false));
  }

  @Test
  void theLoadersCacheIsReadAsLdconfigReadsIt() throws Exception {
    List<String> listed =
        Run.in(work, "/sbin/ldconfig", "-p")
            .succeeded()
            .lines()
            .filter(it -> it.contains(" => ") && !it.contains("hwcap"))
            .map(it -> it.strip().replaceFirst(" \\(.*\\) => ", "="))
            .toList();

    assertThat(LoaderCache.read(Path.of("/etc/ld.so.cache")).entries())
        .isNotEmpty()
        .map(Object::toString)
        .isEqualTo(listed);
    assertThat(
            LoaderCache.read(Files.writeString(work.resolve("cut"), "glibc-ld.so.cache1.1abcd"))
                .entries())
        .isEmpty();
  }

  @Test
  void aLibcudaThatComesFirstDecides() throws Exception {
    library("libk.so", SM_90);
    copy("libcuda-stub.so", "stub/libcuda.so.1");
    copy("libcuda-compat.so", "compat/libcuda.so.575.57.08");
    Files.createSymbolicLink(work.resolve("compat/libcuda.so.1"), Path.of("libcuda.so.575.57.08"));
    library("host/libcuda.so.580.178.04", "");
    Files.createSymbolicLink(work.resolve("host/libcuda.so.1"), Path.of("libcuda.so.580.178.04"));

    Map<String, String> answers =
        Map.of(
            "host:compat",
            "NATIVE",
            "compat:host",
            "FAILS driver-mismatch",
            "stub:host",
            "FAILS no-driver");
    for (Map.Entry<String, String> path : answers.entrySet()) {
      variables.add("LD_LIBRARY_PATH=" + path.getKey());
      assertThat(jvm("check libk.so")).as(path.getKey()).containsExactly(path.getValue());
    }
  }

  @Test
  void hiddenGpusDoNotCount() throws Exception {
    gpus(H100, "Quadro P620, GPU-bbbb, 580.178.04, 6.1");
    library("libk.so", SM_90);

    assertThat(jvm("check libk.so")).singleElement().asString().startsWith("FAILS");
    variables.add("CUDA_VISIBLE_DEVICES=GPU-aaaa");
    assertThat(jvm("check libk.so")).containsExactly("NATIVE");
    variables.add("CUDA_VISIBLE_DEVICES=");
    assertThat(jvm("check libk.so")).containsExactly("FAILS no-device");
  }

  @Test
  void bestTakesMachineCodeAndThenTheNewerCuda() throws Exception {
    library("path/libcudart.so.12", "");
    library("path/libcudart.so.13", "");
    library("jit.so", PTX_80);
    library("kernels.so", SM_90);
    library("cuda12.so", "", "path/libcudart.so.12");
    library("cuda13.so", "", "path/libcudart.so.13");
    variables.add("LD_LIBRARY_PATH=path");

    assertThat(
            jvm(
                "best absent.so jit.so kernels.so",
                "best absent.so jit.so",
                "best cuda12.so cuda13.so"))
        .containsExactly("kernels.so", "jit.so", "cuda13.so");
    variables.add("CUDA_DISABLE_PTX_JIT=1");
    assertThat(jvm("best jit.so", "check jit.so")).containsExactly("none", "FAILS jit-disabled");
  }

  @Test
  void requireThrowsTheCauseAndTheFix() throws Exception {
    gpus("Tesla T4, GPU-aaaa, 580.178.04, 7.5");
    library("libk.so", SM_80);

    assertThat(jvm("require libk.so"))
        .singleElement()
        .asString()
        .contains("no code for 7.5", "Fix: Rebuild with code for sm_75");
  }

  @Test
  void aMachineWithoutAGpuGetsAPlainNo() throws Exception {
    Files.writeString(work.resolve("bin/nvidia-smi"), "#!/bin/sh\necho No devices were found\n");
    library("libk.so", SM_90);

    assertThat(jvm("check libk.so", "best libk.so")).containsExactly("FAILS no-device", "none");
  }

  private void onClassPath(Map<String, String> filesByName) throws IOException {
    Map<String, byte[]> members = new HashMap<>();
    for (Map.Entry<String, String> member : filesByName.entrySet()) {
      members.put(member.getKey(), Files.readAllBytes(work.resolve(member.getValue())));
    }
    classPath += File.pathSeparator + Files.write(work.resolve("app.jar"), Zips.of(members));
  }

  @Test
  void aResourceFindsItsNeighbours() throws Exception {
    library("libdep.so", SM_90);
    library("libjni.so", "", "libdep.so");
    onClassPath(
        Map.of(
            "a b/libjni.so",
            "libjni.so",
            "a b/libdep.so",
            "libdep.so",
            "alone/libjni.so",
            "libjni.so"));

    assertThat(jvm("resource a b/libjni.so", "resource /alone/libjni.so", "resource absent.so"))
        .containsExactly("NATIVE", MISSING, "UNKNOWN not-examined");
  }

  @Test
  void aStoredInventoryIsUsedOnlyWhileItMatches() throws Exception {
    // Unpacking a library this large would need the temporary folder.
    Files.writeString(work.resolve("large.c"), "const char large[80 << 20] = {1};");
    library("classes/libk.so", SM_90, "large.c");
    library("rebuilt/libk.so", PTX_80);
    Preflight.storeInventories(
        List.of(work.resolve("classes")), work.resolve("classes"), ScanOptions.defaults());
    String stored =
        "META-INF/kernelfit/"
            + getOnlyElement(MoreFiles.listFiles(work.resolve("classes/META-INF/kernelfit")))
                .getFileName();
    onClassPath(
        Map.of(
            "libk.so",
            "classes/libk.so",
            "rebuilt/libk.so",
            "rebuilt/libk.so",
            stored,
            "classes/" + stored));

    assertThat(jvm("resource libk.so", "resource rebuilt/libk.so"))
        .containsExactly("NATIVE", "JIT");
    assertThat(Inventories.scan(work.resolve("app.jar")))
        .satisfies(
            jar -> assertThat(jar.binaries()).hasSize(2),
            jar -> assertThat(jar.unread()).isEmpty());

    Files.writeString(work.resolve("classes/" + stored), "for Preflight\ndamaged");
    onClassPath(Map.of("libk.so", "classes/libk.so", stored, "classes/" + stored));
    assertThat(jvm("resource libk.so")).containsExactly("UNKNOWN not-examined");
  }
}
