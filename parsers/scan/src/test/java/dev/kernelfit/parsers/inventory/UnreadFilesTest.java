package dev.kernelfit.parsers.inventory;

import static dev.kernelfit.core.Unread.Kind.BAD_INPUT;
import static dev.kernelfit.core.Unread.Kind.HARMLESS;
import static dev.kernelfit.core.Unread.Kind.NOT_EXAMINED;
import static dev.kernelfit.parsers.inventory.Fixtures.bytes;
import static dev.kernelfit.parsers.inventory.Fixtures.gzip;
import static dev.kernelfit.parsers.inventory.Fixtures.latin1;
import static dev.kernelfit.parsers.inventory.Fixtures.zip;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kernelfit.core.Unread;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnreadFilesTest {
  @TempDir Path folder;

  /** Returns what is listed for such a member, which is the same in a folder and in a zip file. */
  private List<Unread.Kind> kinds(String name, byte[] content) throws IOException {
    Path file = Files.write(folder.resolve(name), content);
    List<Unread.Kind> kinds = Scan.of(folder).kinds();
    Files.delete(file);
    assertThat(Scan.of(zip(name, content)).kinds()).as(name).isEqualTo(kinds);
    return kinds;
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "so", "so.1.2", "a", "lib", "o", "obj", "exe", "DLL", "ptx", "co", "zip", "war", "aar",
        "whl", "jar", "conda", "tar.gz", "so.xz", "deb"
      })
  void whatAFailedDownloadLeavesIsABadInput(String ending) throws IOException {
    for (String content :
        List.of(
            "",
            "\0".repeat(100),
            "version https://git-lfs.github.com/spec/v1\n",
            "<!DOCTYPE html>\n<html><title>404 Not Found</title></html>\n",
            "<?xml version=\"1.0\"?><Error><Code>AccessDenied</Code></Error>",
            "Not Found")) {
      assertThat(kinds("k." + ending, latin1(content))).as(content).containsExactly(BAD_INPUT);
    }
  }

  @Test
  void ptxThatIsCutOrInUtf16IsABadInput() throws IOException {
    byte[] ptx = bytes("kernels.ptx");
    assertThat(kinds("k.ptx", Arrays.copyOf(ptx, 100))).containsExactly(BAD_INPUT);
    assertThat(kinds("k.ptx", new String(ptx, ISO_8859_1).getBytes(UTF_16)))
        .containsExactly(BAD_INPUT);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "libc.so | '/* GNU ld script\n   Use the shared library. */\nOUTPUT_FORMAT(elf64-x86-64)'",
        "libncurses.so | INPUT(libncurses.so.6 -ltinfo)",
        "libk.so | libk.so.1",
        "current.jar | ../releases/7",
        "ld.so.8 | .TH ld.so 8",
        "teapot.obj | v 1.0 2.0 3.0",
        "cells.lib | library(cells) {",
        "run.exe | '#!/bin/sh'",
        "example.co | @ IN SOA ns",
        "notes.txt | ''"
      })
  void anOrdinaryFileWithALookAlikeNameIsNotListed(String name, String content) throws IOException {
    assertThat(kinds(name, latin1(content))).isEmpty();
  }

  @Test
  void damagedDataWithNoSignOfCodeIsHarmless() throws IOException {
    assertThat(kinds("serialized.obj", latin1("\254\355\0\5sr"))).containsExactly(HARMLESS);
    assertThat(kinds("weights.npz", Arrays.copyOf(zip("a.npy", new byte[99]), 40)))
        .containsExactly(HARMLESS);
    assertThat(kinds("log.gz", latin1("\37\213\10\0"))).containsExactly(HARMLESS);
  }

  @Test
  void whatCannotBeOpenedIsNotExaminedWhereverItLies() throws IOException {
    byte[] packed = bytes("libcpu.so");
    System.arraycopy(latin1("UPX!"), 0, packed, 9, 4); // into the padding of the ELF header
    for (byte[] content :
        List.of(
            latin1("\4\42M\30`@"),
            latin1("LZIP\1"),
            gzip(latin1("Rar!\32\7")),
            latin1("7z\274\257\47\34"),
            packed)) {
      assertThat(Scan.of(content).kinds()).containsExactly(NOT_EXAMINED);
      for (String name : List.of("payload", "libk.so", "libk.so.gz", "pkg-k.tar.zst")) {
        assertThat(kinds(name, content)).as(name).containsExactly(NOT_EXAMINED);
      }
    }
  }

  @Test
  void compressedManualsAndDataAreNotListed() throws IOException {
    assertThat(kinds("changelog.gz", gzip(latin1("1.0: first")))).isEmpty();
    assertThat(kinds("ld.so.8.gz", gzip(latin1(".TH ld.so 8")))).isEmpty();
    assertThat(kinds("rows.csv.lz4", latin1("\4\42M\30`@"))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "'', is empty",
    "hello, is text",
    "version https://git-lfs.github.com/spec/v1, Git LFS pointer",
    "BZh91AY, the bzip2 data is cut short",
    "'LZIP\1', unpack it",
    "'.version \"01.01\"', is text",
    "'MZ\1\1', no PE header",
    "'\1\2\3', is not a program",
  })
  void aFileThatWasNamedGetsItsCause(String content, String cause) {
    assertThat(Scan.of(latin1(content)).errors).singleElement().asString().contains(cause);
  }

  @Test
  @DisabledOnOs(OS.WINDOWS) // links need a privilege there
  void linksThatAreNotFollowedAreListed(@TempDir Path elsewhere) throws IOException {
    Files.createSymbolicLink(folder.resolve("dangling.so"), Path.of("gone.so"));
    Files.createSymbolicLink(folder.resolve("loop.so"), Path.of("loop.so"));
    Files.createSymbolicLink(folder.resolve("outside"), elsewhere);
    Files.writeString(elsewhere.resolve("k.h"), "void k();");
    assertThat(Scan.of(folder).kinds()).containsExactly(HARMLESS, HARMLESS);
    Files.write(elsewhere.resolve("libk.so"), bytes("libkernels.so"));
    assertThat(Scan.of(folder).kinds()).containsExactly(HARMLESS, HARMLESS, NOT_EXAMINED);
  }
}
