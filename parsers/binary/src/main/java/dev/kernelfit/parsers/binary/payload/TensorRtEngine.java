package dev.kernelfit.parsers.binary.payload;

import com.google.common.base.Joiner;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.Image;
import dev.kernelfit.parsers.binary.io.Bytes;
import java.util.List;
import java.util.Map;

/** A TensorRT engine's header. NVIDIA documents no layout, so only those of real files are read. */
public final class TensorRtEngine {
  /** How far into a model its first engine is looked for. */
  public static final int LATEST_START = 1 << 20;

  private static final String MAGIC = "ftrt\0\0\0\0";
  private static final String OLD_MAGIC = "ptrt";
  private static final String ONNX_NODE = "\"\tEPContext";
  private static final int ONNX_FIRST_FIELD = 8;

  /** Where a release keeps the GPU's major, after a tag. The minor follows in the same way. */
  private static final Map<List<Integer>, Integer> CAPABILITY_FIELD =
      Map.of(List.of(7, 1), 0x34, List.of(8, 6), 0x7c, List.of(10, 0), 0x7c, List.of(10, 9), 0xfc);

  private TensorRtEngine() {}

  /** Returns where an engine starts: at 0, after Ultralytics' JSON or in an ONNX node. Else -1. */
  public static long startIn(Bytes file) {
    if (file.matches(0, MAGIC) || (file.matches(0, OLD_MAGIC) && file.matches(6, "\0\0"))) {
      return 0;
    } else if (file.matches(4, "{") && file.matches(4 + file.u32(0), MAGIC)) {
      return 4 + file.u32(0);
    } else if (!file.has(0, 1) || file.u8(0) != ONNX_FIRST_FIELD) {
      return -1;
    }
    String head = file.latin1(LATEST_START);
    int node = head.indexOf(ONNX_NODE);
    return node < 0 ? -1 : head.indexOf(MAGIC, node);
  }

  /** Adds the engine's target as a container, and returns its release. */
  public static List<Integer> collect(Bytes file, Collector collector) {
    long start = startIn(file);
    Bytes engine = file.from(start);
    boolean isOld = engine.matches(0, OLD_MAGIC);
    if (isOld && !engine.matches(0x18, "\2\0\1\0")) {
      collector.raiseDoubt(
          "It is a TensorRT engine from before 8.6, in a layout that is not known.");
      return List.of();
    }
    List<Integer> release =
        isOld
            ? List.of(engine.u8(0x1c), engine.u8(0x21), engine.u8(0x26))
            : List.of(engine.u8(24), engine.u8(25), engine.u8(26));
    Integer field = CAPABILITY_FIELD.get(release.subList(0, 2));
    if (field != null) {
      engine = engine.slice(0, engine.u64(isOld ? 12 : 16), "the TensorRT engine");
    }
    if (field == null
        || !isNumber(engine, field)
        || !isNumber(engine, field + 8)
        || engine.u8(field) < 3
        || engine.u8(field + 8) > 9) {
      collector.raiseDoubt(
          "It is an engine of TensorRT "
              + Joiner.on('.').join(release)
              + ", and where that keeps the GPU that it was built for is not known.");
      return release;
    }
    GencodeTarget target =
        collector.versions.target(
            GencodeTarget.Kind.CUBIN,
            10L * engine.u8(field) + engine.u8(field + 8),
            GencodeTarget.Scope.PORTABLE,
            engine);
    collector.add(
        Container.builder()
            .addImages(Image.builder(target).storedBytes(engine.size()).build())
            .role(Container.Role.BARE)
            .location("TensorRT engine")
            .offset(start)
            .build());
    return release;
  }

  private static boolean isNumber(Bytes engine, int field) {
    return (engine.u32(field - 4) & ~0x8000) == 0x10007 && engine.u32(field) < 100;
  }
}
