package dev.kernelfit.parsers.clusters.slurm;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.kernelfit.parsers.text.ToolRun;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Unfolds Slurm's lists, such as "gpu[01-03,07],rack[1-2]n[1-4]". */
final class HostLists {
  private static final Pattern RANGE = Pattern.compile("(\\d{1,9})(?:-(\\d{1,9}))?");
  private static final int MAX_NAME = 255;

  private HostLists() {}

  /** Returns the names. What is cut short or malformed stays one name, as it is spelled. */
  static List<String> expand(String list) {
    List<String> names = new ArrayList<>();
    for (String item : items(list)) {
      expand("", item, names);
    }
    return names;
  }

  /** Splits at the commas that are outside brackets and parentheses. */
  static List<String> items(String list) {
    List<String> items = new ArrayList<>();
    int depth = 0;
    int start = 0;
    for (int i = 0; i <= list.length(); i++) {
      char c = i < list.length() ? list.charAt(i) : ',';
      depth += c == '[' || c == '(' ? 1 : c == ']' || c == ')' ? -1 : 0;
      if (c == ',' && (depth <= 0 || i == list.length())) {
        if (i > start) {
          items.add(list.substring(start, i));
        }
        start = i + 1;
      }
    }
    return items;
  }

  private static void expand(String done, String rest, List<String> names) {
    int open = rest.indexOf('[');
    int close = rest.indexOf(']', open + 1);
    if (open < 0 || close < 0 || done.length() + open > MAX_NAME) {
      names.add(done + rest);
      ToolRun.checkCount(names.size());
      return;
    }
    String head = done + rest.substring(0, open);
    String tail = rest.substring(close + 1);
    for (String part : Splitter.on(',').split(rest.substring(open + 1, close))) {
      Matcher range = RANGE.matcher(part);
      int from = range.matches() ? Integer.parseInt(range.group(1)) : 0;
      int to =
          !range.matches() ? -1 : range.group(2) == null ? from : Integer.parseInt(range.group(2));
      if (to < from) {
        expand(head + "[" + part + "]", tail, names);
      }
      for (int i = from; i <= to; i++) {
        expand(
            head + Strings.padStart(String.valueOf(i), range.group(1).length(), '0'), tail, names);
      }
    }
  }
}
