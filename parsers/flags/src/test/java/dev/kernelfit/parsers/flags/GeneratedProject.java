package dev.kernelfit.parsers.flags;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A small random CMake project, the same for each seed. It mixes the ways in which people set, and
 * fail to set, their architectures.
 */
final class GeneratedProject {
  private static final String LIST = "CMAKE_CUDA_ARCHITECTURES";

  final Map<String, String> files = new TreeMap<>();
  final Map<String, String> definitions = new TreeMap<>();

  private final Random random;
  private int names;

  GeneratedProject(int seed) {
    random = new Random(seed * 7919L + 1);
    StringBuilder text =
        new StringBuilder(
            "cmake_minimum_required(VERSION "
                + pick("3.10", "3.17", "3.18", "3.20", "3.21", "3.24", "3.24", "3.12...3.25")
                + ")\n");
    text.append("option(NEW \"\" ").append(pick("ON", "OFF")).append(")\n");
    text.append(repeated(2, () -> setting(0)));
    text.append(
        pick(
            "project(p LANGUAGES CUDA)\n",
            "project(p CUDA)\n",
            "project(p NONE)\n" + setting(0) + "enable_language(CUDA)\n"));
    text.append(body(0, ""));
    files.put("CMakeLists.txt", text.toString());
    if (random.nextInt(4) == 0) {
      definitions.put(LIST + pick("", ":STRING"), list(";"));
    }
    if (random.nextInt(4) == 0) {
      definitions.put(pick("NEW", "MINE"), pick("ON", "OFF"));
    }
    if (random.nextInt(4) == 0) {
      definitions.put("CMAKE_BUILD_TYPE", pick("Release", "Debug"));
    }
  }

  void writeTo(Path folder) throws IOException {
    for (Map.Entry<String, String> file : files.entrySet()) {
      Files.createDirectories(folder.resolve(file.getKey()).getParent());
      Files.writeString(folder.resolve(file.getKey()), file.getValue());
    }
  }

  private String body(int depth, String folder) {
    String target = "k" + names++;
    files.put(folder + "k.cu", "");
    StringBuilder text = new StringBuilder(repeated(3, () -> statement(depth)));
    text.append(
        pick(
                "add_library(%s k.cu)\n",
                "add_executable(%s k.cu)\n",
                "add_library(%1$s OBJECT)\ntarget_sources(%1$s PRIVATE k.cu)\n",
                "file(GLOB SOURCES *.cu)\nadd_library(%s ${SOURCES})\n")
            .formatted(target));
    text.append(repeated(1, () -> property(target)));
    if (depth < 2 && random.nextInt(3) == 0) {
      String child = "sub" + names++;
      files.put(
          folder + child + "/CMakeLists.txt",
          pick("", "project(" + child + " CUDA)\n")
              + body(depth + 1, folder + child + "/")
              + pick("", "set(" + LIST + " " + list(" ") + " PARENT_SCOPE)\n"));
      text.append("add_subdirectory(").append(child).append(")\n");
      text.append(pick("", "add_library(k" + names++ + " k.cu)\n"));
    }
    return text + repeated(1, () -> statement(depth));
  }

  private String statement(int depth) {
    return switch (random.nextInt(depth > 2 ? 5 : 12)) {
      case 0, 1, 2 -> setting(depth);
      case 3 ->
          pick(
              "set(CMAKE_CUDA_FLAGS \"${CMAKE_CUDA_FLAGS} " + flag() + "\")\n",
              "string(APPEND CMAKE_CUDA_FLAGS \" " + flag() + "\")\n",
              "set(CMAKE_CUDA_FLAGS_RELEASE \"" + flag() + "\")\n",
              "add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:" + gencode() + ">)\n");
      case 4 ->
          pick(
              "list(REMOVE_ITEM " + LIST + " 80 86-real)\n",
              "list(APPEND " + LIST + " " + entry() + ")\n",
              "# set(" + LIST + " 89)\n",
              "#[[\nset(" + LIST + " 89)\n]]\n",
              "unset(" + LIST + ")\n",
              "string(REPLACE \"-real\" \"\" " + LIST + " \"${" + LIST + "}\")\n",
              "if(MSVC)\n  string(APPEND CMAKE_CUDA_FLAGS \" -Xcompiler=/W4\")\nendif()\n");
      case 5, 6, 7 ->
          "if("
              + condition()
              + ")\n"
              + statement(depth + 1)
              + pick(
                  "",
                  "else()\n" + statement(depth + 1),
                  "elseif(" + condition() + ")\n" + statement(depth + 1))
              + "endif()\n";
      case 8 -> {
        String name = "m" + names++;
        files.put(
            "cmake/" + name + ".cmake",
            statement(depth + 1)
                + pick("", "if(" + condition() + ")\n  return()\nendif()\n")
                + statement(depth + 1));
        yield pick(
            "include(${CMAKE_SOURCE_DIR}/cmake/" + name + ".cmake)\n",
            "list(APPEND CMAKE_MODULE_PATH \"${CMAKE_SOURCE_DIR}/cmake\")\ninclude("
                + name
                + ")\n");
      }
      case 9 ->
          "%1$s(f%2$d first)\n  set(%3$s ${first} ${ARGN}%4$s)\nend%1$s()\nf%2$d(%5$s)\n"
              .formatted(
                  pick("function", "macro"),
                  names++,
                  LIST,
                  pick("", "", " PARENT_SCOPE"),
                  list(" "));
      case 10 ->
          "foreach(n "
              + pick("80 86", "IN ITEMS 89 90", "RANGE 86 87")
              + ")\n"
              + pick("", "  if(n EQUAL 86)\n    " + pick("break", "continue") + "()\n  endif()\n")
              + pick(
                  "  list(APPEND " + LIST + " ${n}-real)\n",
                  "  string(APPEND CMAKE_CUDA_FLAGS \" -gencode arch=compute_${n},code=sm_${n}\")\n")
              + "endforeach()\n";
      default ->
          "set(GPUS \"8.0 8.9\")\n"
              + pick(
                  "string(REGEX MATCHALL \"[0-9]+\\\\.[0-9]\" GPUS \"${GPUS}\")\n",
                  "separate_arguments(GPUS)\n")
              + "list(TRANSFORM GPUS REPLACE \"\\\\.\" \"\")\n"
              + pick(
                  "",
                  "list(TRANSFORM GPUS APPEND -real)\n",
                  "list(GET GPUS -1 GPUS)\n",
                  "list(POP_BACK GPUS LAST)\nmath(EXPR GPUS \"${LAST} + 1\")\n")
              + "set("
              + LIST
              + " ${GPUS})\n";
    };
  }

  private String setting(int depth) {
    String set = "set(" + LIST + " " + pick(list(" "), '"' + list(";") + '"');
    return switch (random.nextInt(depth > 2 ? 3 : 8)) {
      case 0, 3 -> set + ")\n";
      case 1, 4 -> set + " CACHE STRING \"GPUs\")\n";
      case 2 -> set + pick(" CACHE STRING \"\" FORCE)\n", " CACHE INTERNAL \"\")\n");
      case 5 -> "if(NOT " + pick("DEFINED ", "") + LIST + ")\n  " + set + ")\nendif()\n";
      case 6 ->
          pick(
              "set(ENV{CUDAARCHS} \"" + list(";") + "\")\n",
              "set(CMAKE_CUDA_FLAGS \"" + pick("-O2", flag()) + "\")\n",
              "cmake_policy(SET CMP0104 NEW)\n");
      default -> "if(" + pick("NEW", "NOT MINE") + ")\n  " + set + ")\nendif()\n";
    };
  }

  private String property(String target) {
    return pick(
        "set_target_properties("
            + target
            + " PROPERTIES CUDA_ARCHITECTURES \""
            + list(";")
            + "\")\n",
        "set_property(TARGET "
            + target
            + pick(" ", " APPEND ")
            + "PROPERTY CUDA_ARCHITECTURES "
            + list(" ")
            + ")\n",
        "set_property(TARGET " + target + " PROPERTY CUDA_ARCHITECTURES OFF)\n",
        "set_target_properties(" + target + " PROPERTIES CUDA_SEPARABLE_COMPILATION ON)\n",
        "target_compile_options("
            + target
            + " PRIVATE $<$<COMPILE_LANGUAGE:"
            + pick("CUDA", "CXX")
            + ">:"
            + gencode()
            + ">)\n",
        "add_library(i%1$s INTERFACE)\ntarget_compile_options(i%1$s INTERFACE %2$s)\ntarget_link_libraries(%1$s PRIVATE i%1$s)\n"
            .formatted(target, gencode()));
  }

  private String condition() {
    String version = pick("12.8", "13.0", "13", "13.1");
    return random.nextInt(12) == 0
        ? pick("UNIX", "WIN32", "DEFINED ENV{NO_SUCH_NAME}")
        : pick(
            "CMAKE_CUDA_COMPILER_VERSION VERSION_"
                + pick("LESS ", "GREATER ", "GREATER_EQUAL ", "LESS_EQUAL ", "EQUAL ")
                + version,
            "\"${CMAKE_CUDA_COMPILER_VERSION}\" MATCHES \"^1" + pick("2", "3") + "\"",
            "NEW",
            "NOT (NEW OR MINE)",
            "NEW OR MINE AND NOT NEW",
            "DEFINED " + LIST,
            "\"80\" IN_LIST " + LIST,
            LIST + " STREQUAL \"75\"",
            "CMAKE_BUILD_TYPE STREQUAL Release");
  }

  private String flag() {
    return pick(gencode(), gencode().replace("-gencode=", "-gencode "), "-lineinfo");
  }

  private String gencode() {
    return "-gencode=arch=compute_%1$s,code=%2$s_%1$s"
        .formatted(pick("80", "87", "90"), pick("sm", "compute"));
  }

  private String list(String separator) {
    return entry() + repeated(2, () -> separator + entry());
  }

  private String entry() {
    return pick("75", "80", "86", "89", "90") + pick("", "", "-real", "-virtual");
  }

  private String repeated(int atMost, Supplier<String> part) {
    return Stream.generate(part).limit(random.nextInt(atMost + 1)).collect(Collectors.joining());
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
