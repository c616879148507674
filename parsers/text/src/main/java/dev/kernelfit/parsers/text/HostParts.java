package dev.kernelfit.parsers.text;

import com.google.common.base.Splitter;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.text.Paste.Host;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a text that says which machine each part is from. */
final class HostParts {
  record Part(Optional<Host> host, String text) {}

  // user@host:~/dir$ and [user@host dir]$, from the @ on, and where ssh runs the command instead.
  private static final Pattern PROMPT =
      Pattern.compile(
          "@([\\w.-]{1,64})(?::[~/]\\S{0,200}[$#>](?!\\S)| \\S{1,100}][$#])"
              + "(?: ssh (?:[\\w.-]{1,64}@)?(\\w[\\w.-]{0,63}) \\S)?");

  // What pdsh, clush and srun --label put before each line. The digit tells it from a tool's label.
  private static final String LAUNCHER = " {0,8}(?:pdsh@[\\w.-]{1,64}: |clush: )?";
  private static final Pattern NODE =
      Pattern.compile(LAUNCHER + "([\\w.-]{0,60}\\d[\\w.-]{0,60}):(?: |$)");
  private static final Pattern ANY_NODE = Pattern.compile(LAUNCHER + "([\\w.-]{1,64}):(?: |$)");
  private static final Pattern LAUNCH = Pattern.compile("[$#>] (?:pdsh|clush) ");

  // What Docker Compose puts before each line: a service and its number, or a container's own name.
  private static final Pattern SERVICE =
      Pattern.compile(" {0,8}([a-z][\\w.-]{0,99}[-_]\\d{1,4}) {1,99}\\|(?: |$)");
  private static final Pattern CONTAINER =
      Pattern.compile(" {0,8}([a-z][\\w.-]{0,99}) {1,99}\\|(?: |$)");

  private static final Pattern COLUMNS = Pattern.compile("--query-gpu[= ]\\S{1,400}");

  private HostParts() {}

  /** Returns the parts in order, or the whole text if it names no two machines. */
  static List<Part> split(String text) {
    List<Part> parts = List.of();
    if (text.contains(" | ")) {
      parts = byLineLabel(text, SERVICE, false, label -> Optional.empty());
      if (parts.isEmpty()) {
        parts = byLineLabel(text, CONTAINER, true, label -> Optional.empty());
      }
    }
    if (parts.isEmpty()) {
      boolean launched = text.contains("sh -") && LAUNCH.matcher(text).find();
      Pattern node = launched ? ANY_NODE : NODE;
      parts = byLineLabel(text, node, true, label -> Optional.of(new Host(label, true)));
    }
    return parts.isEmpty() ? byPrompt(text) : parts;
  }

  /** Returns the node whose label is all of this text, as in "node7: ". */
  static Optional<String> nodeOf(String prefix) {
    Matcher label = ANY_NODE.matcher(prefix);
    return label.matches() ? Optional.of(label.group(1)) : Optional.empty();
  }

  /** The lines of different machines may be interleaved. */
  private static List<Part> byLineLabel(
      String text, Pattern pattern, boolean onMostLines, Function<String, Optional<Host>> hostOf) {
    Map<String, StringBuilder> hosts = new LinkedHashMap<>();
    Matcher label = pattern.matcher("");
    int balance = 0;
    for (String line : lines(text)) {
      Cancellation.stopIfInterrupted();
      if (isLabelled(line, label)) {
        StringBuilder lines = hosts.computeIfAbsent(label.group(1), host -> new StringBuilder());
        lines.append(line, label.end(), line.length()).append('\n');
        ToolRun.checkCount(hosts.size());
        balance++;
      } else if (!line.contains("$ ") && !line.endsWith("$")) {
        balance--;
      }
    }
    if (hosts.isEmpty() || (onMostLines && balance <= 0)) {
      return List.of();
    }
    StringBuilder unlabelled = new StringBuilder();
    for (String line : lines(text)) {
      if (!isLabelled(line, label)) {
        unlabelled.append(line).append('\n');
      }
    }
    // The command above them names the columns for every machine.
    Matcher columns = COLUMNS.matcher(unlabelled);
    String command = columns.find() ? columns.group() + "\n" : "";
    List<Part> parts = new ArrayList<>();
    hosts.forEach((host, lines) -> parts.add(new Part(hostOf.apply(host), command + lines)));
    if (onMostLines) {
      parts.add(new Part(Optional.empty(), unlabelled.toString()));
    } else {
      parts.addAll(byPrompt(unlabelled.toString()));
    }
    return parts;
  }

  private static Iterable<String> lines(String text) {
    return Splitter.on('\n').omitEmptyStrings().split(text);
  }

  private static boolean isLabelled(String line, Matcher label) {
    return (line.contains(":") || line.contains(" |")) && label.reset(line).lookingAt();
  }

  private static List<Part> byPrompt(String text) {
    List<Part> parts = new ArrayList<>();
    Optional<Host> host = Optional.empty();
    int start = 0;
    for (Matcher prompt = PROMPT.matcher(text); prompt.find(); ) {
      Host next = new Host(prompt.group(prompt.group(2) == null ? 1 : 2), false);
      if (host.isPresent() && !host.get().equals(next)) {
        // From the start of the user's name.
        int end = prompt.start();
        while (end > start && text.charAt(end - 1) > ' ') {
          end--;
        }
        parts.add(new Part(host, text.substring(start, end)));
        ToolRun.checkCount(parts.size());
        start = end;
      }
      host = Optional.of(next);
    }
    parts.add(new Part(host, text.substring(start)));
    return parts;
  }
}
