package dev.kernelfit.core.facts;

import com.google.common.collect.Lists;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Toolkit;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** JavaCPP's jars with CUDA's libraries, of which a class path needs those of its own release. */
public final class JavaCppJars {
  private static final String REDIST = "org.bytedeco:cuda-platform-redist";
  private static final List<Table.Row> NEWEST_FIRST =
      Lists.reverse(Table.load("javacpp-releases.tsv"));

  private JavaCppJars() {}

  /**
   * Returns a library's packages. For a file in a jar, Maven's has its version: that of the file's
   * own release of JavaCPP, or else the newest for its CUDA.
   */
  public static Map<String, String> packages(
      GpuLibrary library, Location user, Optional<Toolkit> cuda) {
    Map<String, String> packages = new LinkedHashMap<>(library.packages(cuda));
    if (user.toString().contains(".jar!/")
        && packages.getOrDefault("maven", "").startsWith(REDIST)) {
      List<Toolkit> cudas = library.cudas();
      int major =
          cuda.filter(own -> cudas.stream().anyMatch(it -> it.major() == own.major()))
              .orElse(cudas.get(cudas.size() - 1))
              .major();
      // A version is CUDA's, cuDNN's and JavaCPP's own.
      String cudnn =
          library.product().equals("cuDNN") ? library.title().replaceAll("\\D", "") + "\\." : "";
      List<Table.Row> releases =
          NEWEST_FIRST.stream()
              .filter(it -> it.get("version").matches(major + "\\.\\d+-" + cudnn + ".*"))
              .toList();
      releases.stream()
          .filter(it -> isOf(user, it))
          .findFirst()
          .or(() -> releases.stream().findFirst())
          .ifPresent(it -> packages.put("maven", coordinates(library.product(), it)));
    }
    return Collections.unmodifiableMap(packages);
  }

  private static boolean isOf(Location file, Table.Row release) {
    return file.toString()
        .matches(".*-" + Pattern.quote(release.get("javacpp")) + "\\b.*/org/bytedeco/.*");
  }

  private static String coordinates(String product, Table.Row release) {
    String part =
        release.list("split").contains(product) ? "-" + product.toLowerCase(Locale.ROOT) : "";
    return REDIST + part + ":" + release.get("version");
  }
}
