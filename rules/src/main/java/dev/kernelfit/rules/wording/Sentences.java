package dev.kernelfit.rules.wording;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.core.wording.DeviceLabels;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.rules.Note;
import dev.kernelfit.rules.code.Host;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Detail;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the rows of {@code sentences.tsv}. */
public final class Sentences {

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\d)(?::([\\w ]+))?}");
  private static final Map<String, Table.Row> ROWS =
      Maps.uniqueIndex(
          Table.read(Sentences.class.getResourceAsStream("sentences.tsv")), row -> row.get("kind"));

  private Sentences() {}

  public static String of(Detail detail) {
    return about("It", detail);
  }

  /** Returns each assumption once. */
  public static List<Note> notes(List<Detail> assumptions) {
    Map<String, Note> byText = new LinkedHashMap<>();
    for (Detail it : assumptions) {
      byText.computeIfAbsent(of(it), text -> new Note(((Assumption) it.kind()).id(), text));
    }
    return List.copyOf(byText.values());
  }

  /** Tells it of another subject than "It", such as "That one". */
  static String about(String subject, Detail detail) {
    return row(detail).find("subject").map(it -> (it.equals("It") ? subject : it) + " ").orElse("")
        + text(detail);
  }

  /** Continues a sentence that ends in the name of the file: ", which has no code for 7.0." */
  private static String relative(Detail detail) {
    return row(detail)
            .find("subject")
            .map(it -> it.equals("It") ? ", which " : ", whose ")
            .orElse(". ")
        + text(detail);
  }

  private static Table.Row row(Detail detail) {
    return requireNonNull(ROWS.get(detail.kind().name()));
  }

  private static String text(Detail detail) {
    return PLACEHOLDER
        .matcher(row(detail).get("text"))
        .replaceAll(
            match -> {
              Object value = detail.values().get(Integer.parseInt(match.group(1)));
              return Matcher.quoteReplacement(
                  match.group(2) == null ? plain(value) : formatted(value, match.group(2)));
            });
  }

  private static String plain(Object value) {
    if (value instanceof Detail detail) {
      return of(detail);
    } else if (value instanceof List<?>) {
      return Words.list(each(value, Sentences::plain));
    } else if (value instanceof Optional<?> further) {
      return further.map(it -> " " + plain(it)).orElse("");
    } else if (value instanceof Device device) {
      return DeviceLabels.of(device);
    }
    return value instanceof Host host ? host.label() : value.toString();
  }

  private static String formatted(Object value, String format) {
    return switch (format) {
      case "which" -> relative((Detail) value);
      case "commas" -> String.join(", ", each(value, Sentences::plain));
      case "each" -> String.join("", each(value, it -> " " + plain(it)));
      case "kernels" -> ((List<?>) value).isEmpty() ? "" : ": " + KernelNames.few((List<?>) value);
      case "range" -> Words.range(each(value, Toolkit.class::cast));
      case "major" -> major((Toolkit) value);
      case "kind" -> kind(value) + value;
      case "code" ->
          Words.list(each(value, it -> it == Vendor.AMD ? "AMD GPUs (HIP)" : "NVIDIA GPUs (CUDA)"));
      case "gpu" -> gpu((Vendor) value);
      case "tool" ->
          value == Vendor.AMD
              ? "rocminfo"
              : "deviceQuery or nvidia-smi --query-gpu=name,compute_cap --format=csv";
      default -> about(format, (Detail) value);
    };
  }

  private static <T> List<T> each(Object list, Function<Object, T> form) {
    return ((List<?>) list).stream().map(form).toList();
  }

  /** A file may give only the major, which then reads as its first release. */
  private static String major(Toolkit cuda) {
    return cuda.major() > 10 && cuda.minor() == 0
        ? Integer.toString(cuda.major())
        : cuda.toString();
  }

  private static String kind(Object version) {
    if (version instanceof ComputeCapability) {
      return "Compute capability ";
    }
    return version instanceof DriverVersion ? "Driver " : version instanceof Toolkit ? "CUDA " : "";
  }

  private static String gpu(Vendor vendor) {
    return switch (vendor) {
      case NVIDIA -> "an NVIDIA GPU";
      case AMD -> "an AMD GPU";
      case INTEL -> "an Intel GPU";
      case APPLE -> "an Apple GPU";
      case OTHER -> "another vendor's GPU";
    };
  }
}
