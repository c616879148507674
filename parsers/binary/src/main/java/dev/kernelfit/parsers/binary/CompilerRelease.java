package dev.kernelfit.parsers.binary;

import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.binary.io.Bytes;
import dev.kernelfit.parsers.binary.io.MagicSearch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells the release of one of CUDA's compilers by the line that it prints for its version. */
final class CompilerRelease {
  private static final String START = "Cuda compilation tools, release ";
  private static final Pattern LINE = Pattern.compile(START + "([1-9]\\d?\\.\\d),");

  private CompilerRelease() {}

  static Optional<Toolkit> in(Bytes file) {
    List<Toolkit> found = new ArrayList<>();
    new MagicSearch(StaticRuntime.magic(START))
        .run(
            file,
            at -> {
              Matcher line = LINE.matcher(file.from(at).latin1(2 * START.length()));
              if (!line.lookingAt()) {
                return 0;
              }
              found.add(Toolkit.parse(line.group(1)));
              return file.size() - at;
            });
    return found.stream().findFirst();
  }
}
