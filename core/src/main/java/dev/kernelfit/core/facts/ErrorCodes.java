package dev.kernelfit.core.facts;

import dev.kernelfit.core.Cause;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The errors of the CUDA runtime, the CUDA driver and HIP, from error-codes.tsv. */
public final class ErrorCodes {
  /** Whose numbers a text uses: a call such as cudaMalloc, cuInit or hipMalloc tells. */
  public enum Api {
    RUNTIME,
    DRIVER,
    HIP
  }

  /**
   * One error.
   *
   * @param kind the name of the symptom that it is
   * @param cause its likeliest cause when nothing else is known
   * @param oldNumber its number in CUDA runtimes before 10.1
   * @param text what cudaGetErrorString returns
   * @param isEveryday whether other programs print the same text
   */
  public record Code(
      String kind,
      Cause cause,
      Optional<Integer> number,
      Optional<Integer> oldNumber,
      Optional<String> runtimeName,
      Optional<String> driverName,
      Optional<String> hipName,
      Optional<String> text,
      boolean isEveryday) {

    private Code meaning(String newKind, Cause newCause) {
      return new Code(
          newKind, newCause, number, oldNumber, runtimeName, driverName, hipName, text, isEveryday);
    }

    /** Returns its constant, such as cudaErrorNoDevice, if that API has this error. */
    public Optional<String> name(Api api) {
      return switch (api) {
        case RUNTIME -> runtimeName;
        case DRIVER -> driverName;
        case HIP -> hipName;
      };
    }
  }

  private static final List<Code> ALL =
      Table.load("error-codes.tsv").stream().map(ErrorCodes::read).toList();

  private static final List<Table.Row> AT_START = Table.load("start-errors.tsv");

  private ErrorCodes() {}

  private static Code read(Table.Row row) {
    return new Code(
        row.get("kind"),
        Cause.forId(row.get("cause")).orElseThrow(),
        row.find("number").map(Integer::valueOf),
        row.find("old_number").map(Integer::valueOf),
        row.find("runtime"),
        row.find("driver"),
        row.find("hip"),
        row.find("text"),
        row.isYes("everyday"));
  }

  public static List<Code> all() {
    return ALL;
  }

  /**
   * Returns what a number means when a program's first call, such as cuInit, returns it, or empty
   * if no release is known to use it. That call loads no code, so the program is never at fault.
   */
  public static Optional<Code> atStart(int number, Api api) {
    return meanings(number, api).stream().findFirst().map(code -> meaningAtStart(number, code));
  }

  private static Code meaningAtStart(int number, Code code) {
    for (Table.Row row : AT_START) {
      if (row.number("number") == number) {
        return code.meaning(row.get("kind"), Cause.forId(row.get("cause")).orElseThrow());
      }
    }
    Cause.Fault fault = code.cause().fault();
    return fault == Cause.Fault.BINARY || fault == Cause.Fault.NONE
        ? code.meaning("START_FAILED", Cause.DRIVER_NOT_READY)
        : code;
  }

  /** Returns every meaning of a number, today's first. Only the runtime's have ever changed. */
  public static List<Code> meanings(int number, Api api) {
    List<Code> meanings = new ArrayList<>();
    for (Code code : ALL) {
      if (code.name(api).isPresent() && code.number().equals(Optional.of(number))) {
        meanings.add(0, code);
      } else if (api == Api.RUNTIME && code.oldNumber().equals(Optional.of(number))) {
        meanings.add(code);
      }
    }
    return List.copyOf(meanings);
  }
}
