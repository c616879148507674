package dev.kernelfit.parsers.flags.files;

import static dev.kernelfit.parsers.flags.files.Unfollowed.doubt;

import com.google.common.graph.GraphBuilder;
import com.google.common.graph.Graphs;
import com.google.common.graph.MutableGraph;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds where a file's targets are clear, but may not be what its build uses. */
final class Reach {
  private static final String RULES = "the rules";
  private static final Pattern LINE_OF_MAKE =
      Pattern.compile(
          "(?m)^ *+(?:(?<if>ifn?(?:eq|def))\\b|(?<endif>endif)\\b"
              + "|\\t*+(?:export |override )?(?<variable>\\w++)\\s*+[:+?]*+=|[^\\s:][^:=\\n]*+:)"
              + "(?:\\\\\\r?\\n|.)*+");
  private static final Pattern REFERENCE = Pattern.compile("\\$[({](\\w+)");
  private static final String ONLY_ASSIGNED = "=(?:\"[^\"]*+\"|'[^']*+'|[^\\s;]*+) *+(?=$|;|&&)";
  private static final Pattern EXPORTS_ALL = Pattern.compile("\\bset -\\w*a|allexport");
  private static final String STAGE = "^ *+FROM (?:--\\S+ )*+(?<base>\\S+)(?i: as (?<stage>\\S+))?";
  private static final String BUILD =
      "(?<build>\\bpip3? (?:install|wheel)\\b[^&;\\n]{0,200} [\"']?\\.(?!\\w)|\\bsetup\\.py \\w| -m build\\b"
          + "|\\bcmake (?:-[SBDG]|\\.)|\\bbazel build\\b)";

  private Reach() {}

  /** Finds a condition that decides which of a Makefile's rules run. */
  static Optional<Doubt> conditionalGoal(String code) {
    MutableGraph<String> uses = GraphBuilder.directed().allowsSelfLoops(true).build();
    uses.addNode(RULES);
    Map<String, Doubt> conditional = new LinkedHashMap<>();
    int depth = 0;
    for (Matcher line = LINE_OF_MAKE.matcher(code); line.find(); ) {
      if (line.group("if") != null || line.group("endif") != null) {
        depth += line.group("if") != null ? 1 : -1;
        continue;
      }
      String name = Objects.requireNonNullElse(line.group("variable"), RULES);
      REFERENCE.matcher(line.group()).results().forEach(used -> uses.putEdge(name, used.group(1)));
      if (depth > 0 || line.group().contains("$(if ")) {
        conditional.putIfAbsent(
            name, doubt(line, "decides what is built, under a condition that is not evaluated"));
      }
    }
    conditional.keySet().retainAll(Graphs.reachableNodes(uses, RULES));
    return conditional.values().stream().findFirst();
  }

  /** Finds a build in a shell script or Dockerfile whose environment lacks this setting. */
  static Optional<Doubt> missedBuild(String code, String setting) {
    Matcher local =
        Pattern.compile("(?m)(?:^|RUN|&&|;) *+" + setting + ONLY_ASSIGNED).matcher(code);
    boolean isPassedOn = local.replaceAll("").contains(setting) || EXPORTS_ALL.matcher(code).find();
    if (!isPassedOn && local.reset().find()) {
      return Optional.of(doubt(local, "sets a variable that is not exported"));
    }
    // A stage of a Dockerfile has only the environment of the stage that it starts from.
    Set<String> stagesWithIt = new HashSet<>();
    String stage = "";
    boolean isUsed = false;
    Optional<Doubt> missed = Optional.empty();
    String assigned = "(?<![\\w${]|-D |_env[= ])" + setting + "\\b";
    for (Matcher step =
            Pattern.compile("(?m)" + STAGE + "|" + BUILD + "|" + assigned).matcher(code);
        step.find(); ) {
      if (step.group("base") != null) {
        stage = Objects.requireNonNullElse(step.group("stage"), "at " + step.start());
        if (stagesWithIt.contains(step.group("base"))) {
          stagesWithIt.add(stage);
        }
      } else if (step.group("build") == null) {
        stagesWithIt.add(stage);
      } else if (stagesWithIt.contains(stage)) {
        isUsed = true;
      } else {
        missed = Optional.of(doubt(step, "builds where " + setting + " is not set"));
      }
    }
    return isUsed || stagesWithIt.isEmpty() ? Optional.empty() : missed;
  }
}
