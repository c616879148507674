package dev.kernelfit.core.paths;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import java.util.stream.Collectors;

/**
 * Stands a digest in for each folder's name in a path. A search path that spells those names still
 * leads there, and a saved inventory does not show them.
 */
public final class SealedPaths {
  private static final String MARK = "#sealed-";
  private static final int DIGITS = 16;

  private SealedPaths() {}

  /** Seals all of an absolute path but its last name. */
  public static String of(String path) {
    String slashed = path.replace('\\', '/');
    return Splitter.on('/')
        .omitEmptyStrings()
        .splitToStream(MemberPaths.folder(slashed))
        .map(it -> step(it) + "/")
        .collect(Collectors.joining("", "/", MemberPaths.fileName(slashed)));
  }

  /** Seals one name, unless it is sealed. */
  public static String step(String name) {
    return isSealed(name)
        ? name
        : MARK + Hashing.sha256().hashString(name, UTF_8).toString().substring(0, DIGITS);
  }

  public static boolean isSealed(String name) {
    return name.startsWith(MARK);
  }
}
