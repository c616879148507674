package dev.kernelfit.parsers.binary.payload;

import dev.kernelfit.core.Container;
import dev.kernelfit.core.GfxTarget;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.parsers.binary.io.BadBinaryException;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.MessagePack;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** ROCm's archives of code objects, and the marker by which a library finds its own in them. */
public final class Kpack {
  public static final String MAGIC = "KPAK";

  /** Stays with a library until its archives are found. */
  public static final String ELSEWHERE =
      "Its GPU code is in separate .kpack files, which are not in this input or cannot be read.";

  private Kpack() {}

  /**
   * Returns each path that a marker gives, with the library's name there. Empty if not understood.
   */
  public static Map<String, String> archivesOf(Bytes marker) {
    Map<String, String> archives = new LinkedHashMap<>();
    try {
      if (MessagePack.read(marker) instanceof Map<?, ?> fields
          && fields.get("kernel_name") instanceof String name
          && fields.get("kpack_search_paths") instanceof List<?> paths) {
        paths.forEach(path -> archives.put(path.toString(), name));
      }
    } catch (BadBinaryException unknownLayout) {
      return Map.of();
    }
    return archives;
  }

  /** Adds a container for each entry of the table of contents. Its location is the entry's name. */
  public static void collect(Bytes file, Collector collector) {
    long contentsOffset = file.u64(8);
    if (file.u32(4) != 1
        || !(MessagePack.read(file.from(contentsOffset)) instanceof Map<?, ?> fields)
        || !(fields.get("toc") instanceof Map<?, ?> contents)
        || !contents.values().stream().allMatch(Map.class::isInstance)) {
      collector.raiseDoubt("It is a .kpack archive in a layout that is not known.");
      return;
    }
    contents.forEach(
        (name, byTarget) -> {
          Container.Builder container = Container.builder().location(name.toString());
          for (Object target : ((Map<?, ?>) byTarget).keySet()) {
            collector.countImage();
            try {
              container.addImages(Image.of(GfxTarget.parse(target.toString())));
            } catch (InvalidInputException e) {
              collector.raiseDoubt(
                  "It has code for " + target + ", which kernelfit does not know.");
              container.contents(Container.Contents.UNDECODABLE);
            }
          }
          collector.add(container.build());
        });
  }
}
