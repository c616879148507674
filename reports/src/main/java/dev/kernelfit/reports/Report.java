package dev.kernelfit.reports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.tasks.Outputs;
import dev.kernelfit.gate.Diff;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.Matrix;
import dev.kernelfit.reports.check.CheckContent;
import dev.kernelfit.reports.check.JunitXml;
import dev.kernelfit.reports.check.Sarif;
import dev.kernelfit.reports.check.VerdictContent;
import dev.kernelfit.reports.format.Content;
import dev.kernelfit.reports.format.HtmlPage;
import dev.kernelfit.reports.format.MarkdownPage;
import dev.kernelfit.reports.format.TextPage;
import dev.kernelfit.reports.listing.AuditContent;
import dev.kernelfit.reports.listing.FindingsContent;
import dev.kernelfit.reports.listing.InventoryContent;
import dev.kernelfit.reports.listing.PlanContent;
import dev.kernelfit.reports.releases.DiffContent;
import dev.kernelfit.reports.releases.MatrixContent;
import dev.kernelfit.rules.Finding;
import dev.kernelfit.rules.Plan;
import dev.kernelfit.rules.TargetAudit;
import dev.kernelfit.rules.Verdict;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * A result, ready to be written in any {@link Format}. Immutable.
 *
 * <pre>{@code
 * Report report = Report.of(result);
 * System.out.print(report);
 * report.save(Path.of("target/kernelfit.xml"));
 * }</pre>
 *
 * <p>Names come from other people's files, and stay text in every format. Text for people may be
 * reworded in later releases; JSON only gains fields.
 */
public final class Report {
  /** The forms of a report. Later releases may add some. */
  public enum Format {
    /** What the command prints. */
    TEXT(".txt"),
    /** One JSON object on each line, as the command prints with {@code --json}. */
    JSON_LINES(".jsonl"),
    /** One JSON document, which has those lines as {@code results}. */
    JSON(".json"),
    /** A test suite for each kind of device and a test for each binary. For a check only. */
    JUNIT_XML(".xml"),
    /** The text, for a pull request or release notes. */
    MARKDOWN(".md"),
    /** One web page that loads nothing: a grid of outcomes, each with its cause and fix. */
    HTML(".html"),
    /** A SARIF 2.1.0 log for code scanners, whose rules are the causes. For a check only. */
    SARIF(".sarif");

    private final String ending;

    Format(String ending) {
      this.ending = ending;
    }

    /** Returns true if only the report of a check can be written so. */
    public boolean isForChecksOnly() {
      return this == JUNIT_XML || this == SARIF;
    }

    /**
     * Returns the format that a file's ending names.
     *
     * @throws InvalidInputException if it names none
     */
    public static Format ofFile(Path file) {
      for (Format format : values()) {
        if (file.toString().toLowerCase(Locale.ROOT).endsWith(format.ending)) {
          return format;
        }
      }
      List<String> endings = Stream.of(values()).map(format -> format.ending).toList();
      throw new InvalidInputException(
          file + ": a report's name must end in one of " + String.join(" ", endings));
    }
  }

  /** How much a line of text matters, for a log. */
  public enum Level {
    /** It needs no attention. */
    INFO,
    /** It is accepted with a warning. */
    WARNING,
    /** It keeps the check from passing. */
    ERROR,
    /** It names an input that is missing or damaged. */
    BAD_INPUT
  }

  private final Content content;
  private final boolean verbose;
  private final UnaryOperator<String> paths;

  private Report(Content content) {
    this(content, false, UnaryOperator.identity());
  }

  private Report(Content content, boolean verbose, UnaryOperator<String> paths) {
    this.paths = paths;
    this.content = content;
    this.verbose = verbose;
  }

  /** Returns the report of a check: each kind of device, each cause, and what was passed over. */
  public static Report of(GateResult result) {
    return new Report(new CheckContent(result));
  }

  /** Returns what each architecture gets. Like architectures share a row, unless it is verbose. */
  public static Report of(Matrix matrix) {
    return new Report(new MatrixContent(matrix));
  }

  /** Returns what an upgrade loses and gains, and how its files changed. */
  public static Report of(Diff diff) {
    return new Report(new DiffContent(diff));
  }

  /** Returns the report of one verdict. */
  public static Report of(Verdict verdict) {
    return new Report(new VerdictContent(verdict));
  }

  /** Returns each binary's targets with their sizes. Verbose, it lists containers and kernels. */
  public static Report of(Inventory inventory) {
    return new Report(new InventoryContent(inventory));
  }

  /** Returns each build of a plan, with its flags for each tool. */
  public static Report of(Plan plan) {
    return new Report(new PlanContent(plan));
  }

  /** Returns the targets that a binary lacks, and those that no device uses. */
  public static Report of(GpuBinary binary, TargetAudit audit) {
    return new Report(new AuditContent(binary, audit));
  }

  /** Returns the findings about one failure. */
  public static Report ofFindings(List<Finding> findings) {
    return new Report(new FindingsContent(List.copyOf(findings)));
  }

  /** Returns a copy that leaves nothing out, such as a row for each binary and kind of device. */
  public Report verbose() {
    return new Report(content, true, paths);
  }

  /**
   * Returns a copy whose SARIF points to other paths, for inputs that are not named by theirs. The
   * function takes a name without its archive members, or "" for a result about no file. It returns
   * the path to show, such as the build script that declares a dependency, or "" for none.
   */
  public Report withPaths(UnaryOperator<String> pathOfName) {
    return new Report(content, verbose, requireNonNull(pathOfName));
  }

  /** Gives each line of the text, without its line end, to a log. */
  public void print(BiConsumer<Level, String> log) {
    content.write(new TextPage(log), verbose);
  }

  /**
   * Writes it, with {@code \n} for line ends.
   *
   * @throws InvalidInputException if this kind of report has no such format
   */
  public void write(Format format, Appendable out) throws IOException {
    Consumer<Object> lines = line -> appendLine(out, line.toString());
    try {
      switch (format) {
        case TEXT -> print((level, line) -> lines.accept(line));
        case MARKDOWN -> content.write(new MarkdownPage(lines::accept), verbose);
        case HTML -> HtmlPage.write(content, verbose, lines::accept);
        case JSON_LINES -> content.jsonLines(lines::accept, verbose);
        case JSON -> content.jsonDocument(out, verbose);
        case JUNIT_XML -> JunitXml.write(checkFor(format), out);
        case SARIF -> lines.accept(new Sarif(checkFor(format), paths).log());
      }
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  /**
   * Writes it to a file in UTF-8, in the format that the file's ending names, and creates the
   * folders on the way. If that fails, an earlier file stays as it was.
   *
   * @throws InvalidInputException if the ending names no format of this report
   */
  public void save(Path file) throws IOException {
    Format format = Format.ofFile(file);
    Outputs.Content text =
        bytes -> {
          try (Writer out = new BufferedWriter(new OutputStreamWriter(bytes, UTF_8))) {
            write(format, out);
          }
        };
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      text.writeTo(Files.newOutputStream(file)); // a pipe or a device
    } else {
      Outputs.replace(file, text);
    }
  }

  /** Returns what {@link #write} would write. */
  public String toString(Format format) {
    StringBuilder text = new StringBuilder();
    try {
      write(format, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** Returns the text. */
  @Override
  public String toString() {
    return toString(Format.TEXT);
  }

  private GateResult checkFor(Format format) {
    if (content instanceof CheckContent check) {
      return check.result();
    }
    throw new InvalidInputException("only a check can be written as " + format);
  }

  private static void appendLine(Appendable out, String line) {
    try {
      out.append(line).append('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
