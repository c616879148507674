package dev.kernelfit.parsers.binary.io;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Reads one MessagePack value as maps, lists, strings and longs. Other kinds become "". */
public final class MessagePack {
  private static final int DEEPEST = 16;

  private final Bytes bytes;
  private long at;
  private int values;

  private MessagePack(Bytes bytes) {
    this.bytes = bytes.bigEndian();
  }

  public static Object read(Bytes bytes) {
    return new MessagePack(bytes).value(0);
  }

  private Object value(int depth) {
    Limits.check(++values, 10 * Limits.IMAGES, "MessagePack values");
    Limits.check(depth, DEEPEST, "levels of MessagePack values");
    int type = (int) number(1);
    if (type < 0x80 || type >= 0xe0) {
      return (long) (byte) type;
    } else if (type < 0xc0) {
      return type < 0x90
          ? map(type & 0xf, depth)
          : type < 0xa0 ? list(type & 0xf, depth) : text(type & 0x1f);
    }
    return switch (type) {
      case 0xc0, 0xc2, 0xc3 -> "";
      case 0xca, 0xcb -> text(4L << (type - 0xca)).substring(0, 0);
      case 0xcc, 0xcd, 0xce, 0xcf, 0xd0, 0xd1, 0xd2, 0xd3 -> number(1 << (type & 3));
      case 0xc4, 0xc5, 0xc6 -> text(number(1 << (type - 0xc4)));
      case 0xd9, 0xda, 0xdb -> text(number(1 << (type - 0xd9)));
      case 0xdc, 0xdd -> list(number(2 << (type - 0xdc)), depth);
      case 0xde, 0xdf -> map(number(2 << (type - 0xde)), depth);
      default -> throw bytes.damaged(at - 1, "this is no MessagePack value that ROCm writes");
    };
  }

  private long number(int width) {
    at += width;
    return bytes.number(at - width, width);
  }

  private String text(long length) {
    at += length;
    return bytes.slice(at - length, length, "a string").string(0, Limits.SYMBOL_LENGTH);
  }

  private List<Object> list(long count, int depth) {
    List<Object> list = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      list.add(value(depth + 1));
    }
    return list;
  }

  private Map<Object, Object> map(long count, int depth) {
    Map<Object, Object> map = new LinkedHashMap<>();
    for (long i = 0; i < count; i++) {
      map.put(value(depth + 1), value(depth + 1));
    }
    return map;
  }
}
