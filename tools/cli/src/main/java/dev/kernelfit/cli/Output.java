package dev.kernelfit.cli;

import com.google.gson.JsonObject;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Status;
import dev.kernelfit.reports.Report;
import java.io.IOException;
import java.io.PrintWriter;

/** Where a command writes its answers, its complaints and, through both, its exit status. */
final class Output {
  private final PrintWriter out;
  private final PrintWriter err;
  private final boolean json;
  private Status status = Status.PASSED;

  Output(PrintWriter out, PrintWriter err, boolean json) {
    this.out = out;
    this.err = err;
    this.json = json;
  }

  boolean isJson() {
    return json;
  }

  /** Returns standard output, whose failures show in {@link #finish}. */
  Appendable stream() {
    return out;
  }

  void report(Status seen) {
    status = status.and(seen);
  }

  /** Flushes, and returns the status. An answer that was not written is no success. */
  Status finish() {
    if (out.checkError()) {
      report(Status.BAD_INPUT);
      warning("standard output cannot be written");
    }
    err.flush();
    return status;
  }

  void print(Report report) throws IOException {
    if (json) {
      report.write(Report.Format.JSON_LINES, out);
      return;
    }
    report.print(
        (level, text) -> {
          if (level == Report.Level.BAD_INPUT) {
            warning(text);
          } else {
            line(text);
          }
        });
  }

  void line(String text) {
    out.append(Words.printable(text)).append('\n');
  }

  void warning(String text) {
    out.flush();
    err.append("kernelfit: ").append(Words.printable(text)).append('\n').flush();
  }

  /** Replaces the terminal's current line, for progress. */
  void overwrite(String text) {
    err.append("\r\033[K").append(Words.printable(text)).flush();
  }

  void badUsage(String message) {
    report(Status.BAD_INPUT);
    if (json) {
      error(new JsonObject(), message);
    }
    warning(message);
  }

  /** Reports one input that was not read, under the JSON field that would have named it. */
  void unread(String field, Unread input) {
    report(statusOf(input));
    if (json) {
      JsonObject line = new JsonObject();
      line.addProperty(field, input.name());
      error(line, input.toString());
    } else {
      warning(input.toString());
    }
  }

  static Status statusOf(Unread input) {
    return switch (input.kind()) {
      case BAD_INPUT -> Status.BAD_INPUT;
      case NOT_EXAMINED -> Status.UNKNOWN;
      case HARMLESS -> Status.PASSED;
    };
  }

  private void error(JsonObject line, String message) {
    line.addProperty("error", message);
    out.append(line.toString()).append('\n');
  }
}
