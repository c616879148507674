package dev.kernelfit.parsers.errors;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.PtxVersion;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.diagnosis.symptoms.Detail;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A variable part of a message: what it looks like in folded text, and the fact that it gives.
 *
 * @param detail null for a part that tells nothing
 */
record Placeholder(String regex, @Nullable Detail<?> detail, Function<String, ?> reader) {
  private static final String GFX = "gfx[0-9a-f-]{3,6}(?:generic)?(?::(?:sramecc|xnack)[+-]){0,2}";
  private static final String NAMED = "(?:sm_?|compute_|lto_|cc)\\d{2,3}[af]?(?![a-z\\d])|" + GFX;
  private static final String CAPABILITY = NAMED + "|\\d{1,2}\\.\\d(?!\\d)|\\d{2,3}(?!\\d)";
  // To a compiler, sm_86-real or sm_75;sm_86 is one mistyped target. Only PyTorch takes 8.6+PTX.
  private static final String WHOLE_TARGET =
      "(?>" + CAPABILITY + ")(?![+,;.-]\\w)|\\d{1,2}\\.\\d(?=\\+ptx)";
  private static final String BETWEEN_TARGETS =
      "(?:[ ,;']|and |-gpu=|-acc=[a-z]{1,9}|-?ta=tesla:|tesla:|cuda\\d\\d?\\.\\d){1,12}";
  private static final String TARGET_LIST =
      "(?:" + NAMED + ")(?:" + BETWEEN_TARGETS + "(?:" + NAMED + ")){0,63}";
  private static final String VERSION = "\\d{1,2}\\.\\d{1,2}(?!\\d)";
  // 12.9, or 12090 as cudaDriverGetVersion has it
  private static final String CUDA = VERSION + "|\\d{1,2}0\\d0(?!\\d)";
  private static final String DRIVER = "[1-9]\\d\\d(?:\\.\\d{1,3}){1,2}(?!\\d)";
  private static final Pattern ONE_TARGET = Pattern.compile(NAMED);

  private static final Map<String, Placeholder> ALL =
      Map.ofEntries(
          fact("gpu", CAPABILITY, Detail.GPU, Placeholder::architecture),
          fact(
              "sm",
              "0x[\\da-f]0\\d",
              Detail.GPU,
              text -> capability(Character.digit(text.charAt(2), 16) + "." + text.charAt(4))),
          fact("module", "\\w{1,60}", Detail.LIBRARY, text -> text),
          fact("targets", TARGET_LIST, Detail.BUILT_FOR, Placeholder::targets),
          fact("cubin", CAPABILITY, Detail.BUILT_FOR, text -> List.of(target(text))),
          fact("ran-as", "\\d{2,3}0(?!\\d)", Detail.RAN_AS, Placeholder::cudaArch),
          fact(
              "kokkos",
              "(?:kepler|maxwell|pascal|volta|turing|ampere|ada|hopper|blackwell)\\d{2,3}",
              Detail.BUILT_FOR,
              text -> List.of(target(text.replaceAll("\\D", "")))),
          fact("ptx-target", NAMED, Detail.BUILT_FOR, Placeholder::asPtx),
          fact("target", WHOLE_TARGET, Detail.TARGET, Placeholder::target),
          fact("minimum", CAPABILITY, Detail.MINIMUM, Placeholder::capability),
          fact("maximum", CAPABILITY, Detail.MAXIMUM, Placeholder::capability),
          fact("toolkit", CUDA, Detail.TOOLKIT, Placeholder::cuda),
          fact("wheel", "\\d{2,3}(?!\\d)", Detail.TOOLKIT, text -> Toolkit.parse(dotted(text))),
          fact("major", "1\\d(?!\\d)", Detail.TOOLKIT, text -> Toolkit.parse(text + ".0")),
          fact("cuda", CUDA, Detail.WANTED_CUDA, Placeholder::cuda),
          fact("driver-cuda", CUDA, Detail.DRIVER_CUDA, Placeholder::cuda),
          fact("driver", DRIVER, Detail.DRIVER, DriverVersion::parse),
          fact("branch", "\\d{3}", Detail.LEGACY_DRIVER, DriverVersion::parse),
          fact("ptx", VERSION, Detail.PTX, PtxVersion::parse),
          fact("supported-ptx", VERSION, Detail.SUPPORTED_PTX, PtxVersion::parse),
          Map.entry("count", new Placeholder("[1-9]\\d{0,11}", null, text -> text)),
          Map.entry("number", new Placeholder("\\d[\\d.]{0,15}", null, text -> text)),
          Map.entry("word", new Placeholder("[^ ']{1,200}", null, text -> text)),
          Map.entry("suffix", new Placeholder("[\\w.-]{0,40}", null, text -> text)));

  private static <T> Map.Entry<String, Placeholder> fact(
      String name, String regex, Detail<T> detail, Function<String, T> reader) {
    return Map.entry(name, new Placeholder(regex, detail, reader));
  }

  static Placeholder named(String name) {
    Placeholder placeholder = ALL.get(name);
    if (placeholder == null) {
      throw new IllegalStateException("messages.tsv has an unknown placeholder {" + name + "}");
    }
    return placeholder;
  }

  /** Adds the fact that this text gives, unless it is no possible value, such as CUDA 0.0. */
  void read(String text, Map<Detail<?>, Object> details) {
    if (detail != null) {
      try {
        details.put(detail, reader.apply(text));
      } catch (InvalidInputException impossible) {
        // The message still counts, and its quote shows the value.
      }
    }
  }

  private static String dotted(String digits) {
    return digits.substring(0, digits.length() - 1) + "." + digits.charAt(digits.length() - 1);
  }

  private static Architecture architecture(String text) {
    return text.startsWith("gfx") ? Architecture.parse(text) : capability(text);
  }

  private static ComputeCapability capability(String text) {
    return ComputeCapability.parse(text.matches("\\d+") ? dotted(text) : text);
  }

  /** Reads a value of {@code __CUDA_ARCH__}, such as 860. */
  private static ComputeCapability cudaArch(String text) {
    return capability(text.substring(0, text.length() - 1));
  }

  private static Target target(String text) {
    return Character.isDigit(text.charAt(0))
        ? GencodeTarget.cubin(capability(text))
        : Target.parse(text.replaceFirst("^(?:sm_?|cc)", "sm_"));
  }

  private static List<Target> targets(String text) {
    List<Target> targets = new ArrayList<>();
    for (Matcher one = ONE_TARGET.matcher(text); one.find(); ) {
      targets.add(target(one.group()));
    }
    return List.copyOf(targets);
  }

  private static List<Target> asPtx(String text) {
    return List.of(GencodeTarget.parse(text).withKind(GencodeTarget.Kind.PTX));
  }

  private static Toolkit cuda(String text) {
    if (text.contains(".")) {
      return Toolkit.parse(text);
    }
    int encoded = Integer.parseInt(text);
    return Toolkit.of(encoded / 1000, encoded % 1000 / 10);
  }
}
