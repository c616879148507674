package dev.kernelfit.reports.check;

import dev.kernelfit.core.Location;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.wording.Words;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.FailedMachine;
import dev.kernelfit.gate.GateResult;
import dev.kernelfit.gate.PassedOver;
import dev.kernelfit.gate.PassedOver.Reason;
import dev.kernelfit.reports.Report.Level;
import dev.kernelfit.reports.format.Groups;
import dev.kernelfit.reports.format.Page;
import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The end of a check's text: its notes, and the machines and files on which nothing was judged. */
public record Notices(GateResult result, Page page, boolean verbose) {
  static final String NOTHING_TO_CHECK = "Found no GPU code to check, or no device to check it on.";

  private static final int MOST_NAMED = 3;

  static List<PassedOver> withReason(GateResult result, Reason reason) {
    return result.passedOver().stream().filter(file -> file.reason() == reason).toList();
  }

  /**
   * A file that was not read is required, as it may decide the answer. One that is excluded has no
   * role.
   */
  static Optional<Role> role(PassedOver file) {
    return switch (file.reason()) {
      case EXCLUDED -> Optional.empty();
      case HARMLESS -> Optional.of(Role.BYSTANDER);
      default -> file.verdict().map(Verdict::role).or(() -> Optional.of(Role.REQUIRED));
    };
  }

  /** Writes what the answers take for granted. */
  public void writeNotes(List<String> notes) {
    if (!notes.isEmpty()) {
      page.gap();
    }
    int shown = verbose || notes.size() <= MOST_NAMED + 1 ? notes.size() : MOST_NAMED;
    notes.subList(0, shown).forEach(note -> page.line(Level.INFO, "Note: " + note));
    if (shown < notes.size()) {
      page.line(
          Level.INFO, "Note: The verbose report has " + (notes.size() - shown) + " more notes.");
    }
  }

  /** Writes all that was not judged. */
  public void write() {
    writeFailedMachines();
    writeLackingFiles();
    writeUnreadFiles();
    list("Excluded: ", Reason.EXCLUDED);
    list("Passed over where they are not loaded: ", Reason.OTHER_PLATFORM);
    list("Passed over, as they cannot matter: ", Reason.HARMLESS);
    result.fleet().unread().forEach(it -> page.line(Level.BAD_INPUT, it.toString()));
    if (result.foundNothingToCheck()) {
      page.line(Level.ERROR, NOTHING_TO_CHECK);
    }
  }

  private void writeLackingFiles() {
    List<PassedOver> files = withReason(result, Reason.LACKS_LIBRARY);
    if (!files.isEmpty()) {
      page.gap();
      page.paragraph(
          Level.WARNING,
          "Warning: "
              + Words.count(files.size(), "file lacks", "files lack")
              + " a library, which by itself does not fail the check.",
          firstFew(files, most()));
    }
  }

  /** Writes only the files that were not read. */
  public void writeUnreadFiles() {
    List<PassedOver> notExamined = withReason(result, Reason.NOT_EXAMINED);
    for (Action action : List.of(Action.FAIL, Action.WARN, Action.PASS)) {
      List<PassedOver> files = notExamined.stream().filter(it -> it.action() == action).toList();
      if (!files.isEmpty()) {
        page.gap();
        page.paragraph(
            VerdictText.level(action),
            "UNKNOWN: "
                + Words.count(files.size(), "file was", "files were")
                + " not examined, and may hold GPU code"
                + (action == Action.FAIL ? "." : ", which is accepted."),
            firstFew(files, most()));
      }
    }
    withReason(result, Reason.BAD_INPUT).forEach(it -> page.line(Level.BAD_INPUT, it.toString()));
  }

  private void writeFailedMachines() {
    for (List<FailedMachine> machines :
        Groups.by(result.failedMachines(), it -> Map.entry(it.failure(), it.action()))) {
      FailedMachine first = machines.get(0);
      List<String> names = machines.stream().map(Notices::place).distinct().toList();
      int binaries = result.binaries().size();
      page.gap();
      page.paragraph(
          VerdictText.level(first.action()),
          VerdictText.headline(
              first.outcome(),
              first.action(),
              binaries == 1 ? result.binaries().get(0).name() : "GPU code",
              1,
              Words.firstOf(names, most())),
          List.of("Cause: " + first.failure().explanation()));
    }
  }

  static String place(FailedMachine failed) {
    Machine machine = failed.machine();
    return (machine.devices().isEmpty() ? "" : "a GPU of ") + machine.name().orElse("a machine");
  }

  static List<String> firstFew(List<?> files, int most) {
    List<String> lines = new ArrayList<>(files.stream().limit(most).map(Object::toString).toList());
    if (lines.size() < files.size()) {
      lines.add("and " + (files.size() - lines.size()) + " more");
    }
    return lines;
  }

  private void list(String label, Reason reason) {
    List<Location> files =
        withReason(result, reason).stream().map(PassedOver::location).distinct().toList();
    if (!files.isEmpty()) {
      page.line(Level.INFO, label + (verbose ? Words.list(files) : withInputOnce(files)));
    }
  }

  /** Returns "a/x.dll and b/y.dll in app.jar" if they are all in one input. */
  private String withInputOnce(List<Location> files) {
    for (String input : result.inputs()) {
      List<String> inner = files.stream().flatMap(file -> within(input, file).stream()).toList();
      if (files.size() > 1 && inner.size() == files.size()) {
        return Words.firstOf(inner, MOST_NAMED) + " in " + input;
      }
    }
    return Words.firstOf(files, MOST_NAMED);
  }

  /** Returns the name of a file from the archive or folder that holds it, if this one does. */
  private static Optional<String> within(String input, Location file) {
    List<String> parts = new ArrayList<>(file.parts());
    String outermost = parts.remove(0);
    if (outermost.startsWith(input + "/")) {
      parts.add(0, outermost.substring(input.length() + 1));
    } else if (!outermost.equals(input) || parts.isEmpty()) {
      return Optional.empty();
    }
    Location inner = Location.of(parts.remove(0));
    for (String member : parts) {
      inner = inner.member(member);
    }
    return Optional.of(inner.toString());
  }

  private int most() {
    return verbose ? Integer.MAX_VALUE : MOST_NAMED;
  }
}
