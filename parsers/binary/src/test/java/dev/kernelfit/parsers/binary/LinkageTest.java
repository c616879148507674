package dev.kernelfit.parsers.binary;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.kernelfit.core.Linkage;
import dev.kernelfit.parsers.binary.io.BadBinaryException;
import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expected values are the linker's arguments in build-fixtures. */
class LinkageTest {
  private static final String USER = "libuser-x86_64.so";
  private static final List<String> FOLDERS = List.of("$ORIGIN/../lib", "/opt/cuda");
  private static final Linkage WITHOUT_FOLDERS =
      Linkage.builder()
          .addNeeded("libother.so.1", "libnvJitLink.so.12")
          .putRequiredVersions("libother.so.1", List.of("OTHER_1"))
          .putRequiredVersions("libnvJitLink.so.12", List.of("libnvJitLink.so.12"))
          .putImports("libnvJitLink.so.12", List.of("__nvJitLinkCreate_12_4"))
          .isLazy(true)
          .build();

  @Test
  void readsElfWithOrWithoutSectionHeaders() {
    Linkage expected = WITHOUT_FOLDERS.toBuilder().runpath(FOLDERS).build();
    assertThat(Scan.read(USER).linkage()).contains(expected);
    assertThat(Scan.read(Fixtures.withoutSectionHeaders(Fixtures.bytes(USER))).linkage())
        .contains(expected);
  }

  @Test
  void readsBigEndianElfOf32Bits() {
    assertThat(Scan.read("libuser-powerpc.so").linkage())
        .contains(WITHOUT_FOLDERS.toBuilder().rpath(FOLDERS).build());
  }

  @Test
  void readsWhatALibraryDefines() {
    Linkage library = Scan.read("libjit.so").linkage().orElseThrow();
    assertThat(library.definedVersions()).containsExactly("libnvJitLink.so.12");
    assertThat(library.exports())
        .containsExactly("__nvJitLinkCreate_12_0", "__nvJitLinkCreate_12_4");
  }

  @Test
  void keepsDelayedImportsApart() {
    assertThat(Scan.read("user.dll").linkage())
        .contains(
            Linkage.builder()
                .addNeeded("other.dll")
                .addDelayed("nvJitLink_120_0.dll")
                .putImports("nvJitLink_120_0.dll", List.of("__nvJitLinkCreate_12_4"))
                .build());
  }

  @ParameterizedTest
  @ValueSource(strings = {"in-rodata.o", "gnu.a", "kernels.lib", "plain.fatbin", "v4.hsaco"})
  void whatNoLoaderReadsHasNoLinkage(String file) {
    assertThat(Scan.read(file).linkage()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "1,          has a name outside its table of names",
    "5,          does not lead to its names",
    "10,         the dynamic section's names needs",
    "29,         has a name outside its table of names",
    "0x6ffffffe, does not lead to its required versions",
  })
  void aDamagedDynamicSectionIsAnError(long tag, String message) {
    byte[] damaged = Fixtures.edited(USER, file -> file.putLong(entry(file, tag) + 8, 1 << 24));
    assertThatThrownBy(() -> Scan.read(damaged))
        .isInstanceOf(BadBinaryException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aDynamicSectionMustEnd() {
    byte[] damaged = Fixtures.edited(USER, file -> file.putLong(entry(file, 0), 1));
    assertThatThrownBy(() -> Scan.read(damaged)).hasMessageContaining("has no end");
  }

  @Test
  void damagedImportsAreAnError() {
    byte[] damaged =
        Fixtures.edited("user.dll", file -> file.putInt(file.getInt(0x3c) + 24 + 120, 1 << 24));
    assertThatThrownBy(() -> Scan.read(damaged)).hasMessageContaining("the imports lead outside");
  }

  /** Returns the offset of an entry of the dynamic section of 64-bit ELF. */
  private static int entry(ByteBuffer file, long tag) {
    int segment = (int) file.getLong(0x20);
    while (file.getInt(segment) != 2) {
      segment += 56;
    }
    int entry = (int) file.getLong(segment + 8);
    while (file.getLong(entry) != tag) {
      entry += 16;
    }
    return entry;
  }
}
