package dev.kernelfit.parsers.binary.payload;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import com.google.common.primitives.Ints;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.PtxVersion;
import dev.kernelfit.parsers.binary.io.Bytes;
import java.util.Optional;
import java.util.regex.Pattern;

/** One PTX module: text that starts with {@code .version} and {@code .target}. */
final class Ptx implements DeviceCode {
  private static final int LONGEST_HEADER = 512;
  private static final Pattern HEADER =
      Pattern.compile("\\.version\\s+\\d+\\.\\d+(?:\\s|//.*+)++\\.target\\s");
  private static final Pattern NAME = Pattern.compile("[\\w$]+");

  private final Bytes text;
  private final String version;
  private final String target;
  private final boolean is32Bit;

  /** Reads the header of text that {@link #matches}. */
  Ptx(Bytes text) {
    this.text = text;
    PtxTokens tokens = new PtxTokens(text);
    tokens.next();
    this.version = tokens.next();
    String found = "";
    String token = tokens.next();
    if (token.equals(".target")) {
      do {
        String option = tokens.next();
        found = option.startsWith("sm_") || option.startsWith("compute_") ? option : found;
        token = tokens.next();
      } while (token.equals(","));
    }
    if (found.isEmpty()) {
      throw text.damaged(tokens.position(), "PTX has no .target after its .version");
    }
    this.target = found;
    this.is32Bit = token.equals(".address_size") && tokens.next().equals("32");
  }

  static boolean matches(Bytes text) {
    PtxTokens tokens = new PtxTokens(text);
    if (!tokens.next().equals(".version")) {
      return false;
    }
    // Assembly for other processors can start with .version too, but then a string follows.
    String number = tokens.next();
    return !number.isEmpty() && Character.isDigit(number.charAt(0));
  }

  /** Returns whether a whole header starts here, in data that may be anything. */
  static boolean startsModule(Bytes data) {
    return data.matches(0, ".version") && HEADER.matcher(data.latin1(LONGEST_HEADER)).lookingAt();
  }

  /** Returns the number in its target, or 0. */
  int sm() {
    return requireNonNullElse(Ints.tryParse(CharMatcher.inRange('0', '9').retainFrom(target)), 0);
  }

  @Override
  public Optional<Image> describe() {
    try {
      return Optional.of(
          Image.builder(GencodeTarget.parse(target).withKind(GencodeTarget.Kind.PTX))
              .ptxVersion(PtxVersion.parse(version))
              .is32Bit(is32Bit)
              .storedBytes(text.size())
              .build());
    } catch (InvalidInputException e) {
      throw text.damaged(0, "the PTX header has no valid .version and .target");
    }
  }

  @Override
  public void addDefinitions(Definitions definitions) {
    read(definitions);
  }

  /** Reads the statements at module level, and returns the length of the text. */
  long read(Definitions definitions) {
    PtxTokens tokens = new PtxTokens(text);
    boolean isExtern = false;
    boolean inStatement = false;
    for (String token = tokens.next(); !token.isEmpty(); token = tokens.next()) {
      switch (token) {
        case ".extern" -> isExtern = true;
        case ".visible", ".weak", ".func" -> inStatement = true;
        case ".entry" -> {
          inStatement = true;
          String name = tokens.next();
          if (!isExtern) {
            definitions.addKernel(() -> name);
          }
        }
        case ".global", ".const" -> {
          inStatement = true;
          if (!isExtern) {
            definitions.addVariable();
          }
        }
        case "(" -> inStatement |= !tokens.skipGroup('(', ')');
        case "{", ";" -> {
          inStatement = token.equals("{") && !tokens.skipGroup('{', '}');
          isExtern = false;
        }
        default -> {}
      }
    }
    if (inStatement) {
      throw text.damaged(tokens.position(), "PTX ends in the middle of a definition");
    }
    return tokens.position();
  }

  /**
   * Reads the kernels of a module that other data may follow without a NUL, as in Rust and Go.
   * Returns where the last of them ends, or 0.
   */
  long readAmongData(Definitions definitions, Collector collector) {
    PtxTokens tokens = new PtxTokens(text);
    tokens.next();
    long end = 0;
    String kernel = "";
    boolean isBetween = false;
    for (String token = tokens.next();
        !token.isEmpty()
            && !token.equals(".version")
            && (!isBetween || token.startsWith(".") || token.equals(";"));
        token = tokens.next()) {
      isBetween = token.equals(";") || token.equals("{");
      if (token.equals(".entry")) {
        kernel = tokens.next();
      } else if (token.equals("{")
          && tokens.skipGroup('{', '}')
          && NAME.matcher(kernel).matches()) {
        String name = kernel;
        definitions.addKernel(() -> name);
        end = tokens.position();
      }
      kernel = isBetween ? "" : kernel;
    }
    collector.spend(tokens.position());
    return end;
  }
}
