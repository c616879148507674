package dev.kernelfit.parsers.text;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Text as a person brought it, without what terminals, mail programs and web pages added.
 *
 * <p>Every run of white space is one character: a line end if it held one, else a tab if it held
 * one, else a space. Parsers match labels in {@link #flat}, where all three are spaces, so that a
 * report reads the same whether it is aligned, collapsed, wrapped or on one line.
 */
public final class Paste {
  private static final char ESCAPE = 0x1b;
  // What follows ESC: a colour or a movement, a window's title or a link, or a short code such as
  // the "(B" of tput sgr0.
  private static final Pattern CONTROL_SEQUENCE =
      Pattern.compile("\\[[ -?]{0,64}[@-~]|][^\\a\\e\\n]{0,2000}(?:\\a|\\e\\\\)|[ -/]{0,2}[0-~]");
  private static final CharMatcher INVISIBLE = CharMatcher.anyOf("\0\u200b\u200e\u200f\ufeff");

  // What logs and pages put into a text. The look-ahead only makes the search fast.
  private static final Pattern ADDED =
      Pattern.compile(
          "(?m)(?=[\\[2n#=\\\\])(?:(?<!\\S)(?:"
              + "\\[?2\\d{3}-\\d\\d-\\d\\dT\\d\\d:[\\d.:+Z-]{2,30}]?|\\[\\d\\d:\\d\\d:\\d\\d]" // time stamps
              + "|#\\d{1,4} \\d{1,5}\\.\\d{1,3}|=> => #" // BuildKit's step, in a log or on a
              // terminal
              + "|notes_\\w{1,30} =" // SPEC's result files
              + ")(?: |$)|\\\\(?=[\\[\\]_.*|#+-]))"); // Markdown's backslash

  private static final Pattern REMARK =
      Pattern.compile("#[^\"]*|`+\\w*|(?:\\(\\S+\\) )?(?:\\S*|\\[.*])[$#%](?: .*)?|PS .*>.*");

  /**
   * The machine that a paste is from.
   *
   * @param labelsEachLine whether pdsh or the like says so, and not just a prompt above
   */
  public record Host(String name, boolean labelsEachLine) {}

  private final Optional<Host> host;
  private final String asTyped;
  private final String lines;
  private final String flat;

  private final Map<String, Pattern> patterns;

  private Paste(Optional<Host> host, String asTyped, Map<String, Pattern> patterns) {
    this.host = host;
    this.patterns = patterns;
    this.asTyped = asTyped;
    this.lines = collapse(asTyped);
    this.flat = lines.replace('\n', ' ').replace('\t', ' ');
  }

  /**
   * Prepares a text for the report parsers: one paste for each machine that shell prompts or the
   * line labels of pdsh or Docker Compose name, and otherwise one in all. They are for one thread.
   */
  public static List<Paste> byHost(CharSequence text) {
    Map<String, Pattern> patterns = new HashMap<>();
    List<Paste> pastes = new ArrayList<>();
    for (HostParts.Part part : HostParts.split(ADDED.matcher(clean(text)).replaceAll(""))) {
      pastes.add(new Paste(part.host(), part.text(), patterns));
    }
    return pastes;
  }

  /** Returns the words of one line, without all that a terminal, a log or a mail added. */
  public static String words(String line) {
    return collapse(ADDED.matcher(clean(line)).replaceAll("")).replace('\t', ' ').strip();
  }

  /** Returns whether a line is a prompt, a comment or a code fence. */
  public static boolean isRemark(String line) {
    return line.indexOf('\0') < 0 && REMARK.matcher(clean(line).strip()).matches();
  }

  /** Returns the node that the start of a line names, as pdsh writes it. */
  public static Optional<String> nodeOf(String prefix) {
    return prefix.contains(":") ? HostParts.nodeOf(words(prefix)) : Optional.empty();
  }

  private static String collapse(String clean) {
    StringBuilder out = new StringBuilder(clean.length());
    char gap = '\n';
    int start = 0;
    for (int i = 0; i <= clean.length(); i++) {
      char c = i < clean.length() ? clean.charAt(i) : '\n';
      if (c > ' ') {
        continue;
      }
      if (i > start && !isMarker(clean, start, i)) {
        if (!out.isEmpty()) {
          out.append(gap);
        }
        out.append(clean, start, i);
        gap = ' ';
      }
      gap = c == '\n' || (c == '\t' && gap == ' ') ? c : gap;
      start = i + 1;
    }
    return out.append('\n').toString();
  }

  /** Quote and comment marks stay between the words when quoted text is joined into one line. */
  private static boolean isMarker(String text, int start, int end) {
    if (end - start == 2 && text.startsWith("//", start)) {
      return true;
    }
    for (int i = start; i < end; i++) {
      char c = text.charAt(i);
      if (c != '>' && c != '#' && c != '`') {
        return false;
      }
    }
    return true;
  }

  /**
   * Removes colour codes, invisible characters and the "&gt; " of quoted mail, ends every line with
   * {@code \n}, and makes typographic quotes and spaces plain. Lines and their spacing are kept.
   */
  public static String clean(CharSequence text) {
    String whole = text.toString();
    return isClean(whole) ? whole : cleaned(whole);
  }

  /** Most logs are plain ASCII, and need no copy. */
  private static boolean isClean(String text) {
    boolean lineStart = true;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c >= 0x80 || (c < ' ' && c != '\n' && c != '\t') || (lineStart && c == '>')) {
        return false;
      }
      lineStart = c == '\n' || (lineStart && c == ' ');
    }
    return true;
  }

  private static String cleaned(String text) {
    StringBuilder out = new StringBuilder(text.length());
    boolean lineStart = true;
    for (int i = 0; i < text.length(); i++) {
      char c = plain(text.charAt(i));
      if (c == ESCAPE) {
        i = endOfEscape(text, i);
      } else if (c == '\n' || c == '\r') {
        if (c == '\n' || i + 1 == text.length() || text.charAt(i + 1) != '\n') {
          out.append('\n');
          lineStart = true;
        }
      } else if (lineStart && c == '>') {
        if (i + 1 < text.length() && plain(text.charAt(i + 1)) == ' ') {
          i++;
        }
      } else if ((c > 0 && c < 0x80) || !INVISIBLE.matches(c)) {
        out.append(c);
        lineStart &= c == ' ';
      }
    }
    return out.toString();
  }

  private static char plain(char c) {
    return switch (c) {
      case 0xa0, 0x2002, 0x2003, 0x2007, 0x2009, 0x202f, 0x3000 -> ' ';
      case 0x2018, 0x2019 -> '\'';
      case 0x201c, 0x201d, 0x201e -> '"';
      case 0x2011 -> '-';
      case 0x85, 0x2028, 0x2029 -> '\n';
      default -> c;
    };
  }

  /** Returns the index of the last character of the control sequence that starts here. */
  private static int endOfEscape(String text, int start) {
    Matcher sequence = CONTROL_SEQUENCE.matcher(text).region(start + 1, text.length());
    return sequence.lookingAt() ? sequence.end() - 1 : start;
  }

  /** Returns the machine that it is from, if the text says. */
  public Optional<Host> host() {
    return host;
  }

  /** Returns the text with its columns and comment marks. */
  public String asTyped() {
    return asTyped;
  }

  /** Returns the text with its line ends and tabs. It ends with a line end. */
  public String lines() {
    return lines;
  }

  /** Returns {@link #lines} with a space for each line end and tab, so positions are the same. */
  public String flat() {
    return flat;
  }

  /** Compiles a pattern once for all the pastes of a text. */
  Pattern compile(String pattern) {
    return patterns.computeIfAbsent(pattern, Pattern::compile);
  }

  /** Returns whether any of these occurs. A parser asks first, as setting up a scan takes time. */
  public boolean contains(String... labels) {
    return Arrays.stream(labels).anyMatch(flat::contains);
  }
}
