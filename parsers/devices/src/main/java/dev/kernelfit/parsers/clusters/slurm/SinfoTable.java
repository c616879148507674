package dev.kernelfit.parsers.clusters.slurm;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.devices.names.DeviceDescriptions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads {@code sinfo} with any columns, as long as GRES or GRES_USED is among them. */
final class SinfoTable {
  private static final Splitter CELLS = Splitter.on(CharMatcher.anyOf(" \t|;")).omitEmptyStrings();
  private static final Pattern HEADER = Pattern.compile("[A-Z_/():|;\\s]++");
  private static final Pattern RESOURCES = Pattern.compile("\\(null\\)|N/A|[A-Za-z_]++:.*");
  private static final Pattern NODES = Pattern.compile("[A-Za-z][\\w.-]*?[\\d\\[][\\w.,\\[\\]-]*+");
  private static final Pattern COMMAND = Pattern.compile("\\bsinfo .{0,200}%\\d*G");
  // A row that ends early has only names, numbers and the start of a list. Other tools' lines have
  // capitals.
  private static final Pattern PART_OF_ROW =
      Pattern.compile(" *+[a-z0-9][a-z0-9\\[\\]()*,._|; \\t-]*+");
  private static final Pattern WITHOUT_GRES =
      Pattern.compile(
          "(?m)^PARTITION +AVAIL [A-Z ]*NODELIST *\\n((?:\\S++ ++(?:up|down|drain|inact) .*+\\n?){1,1000}+)");
  private static final int MOST_CELLS_WITHOUT_HEADER = 12;

  private final SlurmNodes nodes;
  private List<String> header = List.of();
  private String headerLine = "";
  private final List<List<String>> otherRows = new ArrayList<>();
  private boolean isSinfo;

  SinfoTable(SlurmNodes nodes) {
    this.nodes = nodes;
  }

  void read(String text) {
    boolean hasCommand = COMMAND.matcher(text).find();
    boolean inTable = false;
    for (String line : Splitter.on('\n').split(text)) {
      Cancellation.stopIfInterrupted();
      if (line.contains("GRES") && HEADER.matcher(line).matches()) {
        header = CELLS.splitToList(line);
        headerLine = line;
        isSinfo |= gresColumn() >= 0;
        inTable = gresColumn() >= 0;
      } else if (readUnderHeader(line)) {
        inTable = true;
      } else if (!line.contains("gpu:") || line.contains("=")) {
        if (inTable
            && PART_OF_ROW.matcher(line).matches()
            && !line.contains(", ")
            && !DeviceDescriptions.namesGpu(line)) {
          nodes.lose("sinfo's row " + SlurmNodes.quoted(line) + " is cut short, or is no row.");
        } else if (inTable && !line.contains("=") && !HEADER.matcher(line).matches()) {
          nodes.stray(line);
        }
        inTable = false;
      } else {
        List<String> cells = CELLS.splitToList(line);
        String gres = gresAmong(cells);
        if (!gres.isEmpty() && (isSinfo || cells.size() <= MOST_CELLS_WITHOUT_HEADER)) {
          otherRows.add(cells);
          // Logs say "gpu:0" too, so it takes a header or a known model.
          isSinfo |=
              hasCommand
                  || Gres.parse(gres, Gres.Source.COLUMN).stream()
                      .anyMatch(it -> !it.isCut() && nodes.isModel(it.type()));
        } else if (inTable) {
          nodes.lose("sinfo's row " + SlurmNodes.quoted(line) + " does not fit its header.");
        }
      }
    }
    if (isSinfo) {
      otherRows.forEach(this::readWithoutHeader);
    }
    WITHOUT_GRES
        .matcher(text)
        .results()
        .filter(unused -> !nodes.isEmpty())
        .flatMap(table -> table.group(1).lines())
        .map(row -> row.substring(row.stripTrailing().lastIndexOf(' ') + 1).strip())
        .filter(
            hosts ->
                NODES.matcher(hosts).matches()
                    && !HostLists.expand(hosts).stream().allMatch(nodes::has))
        .findFirst()
        .ifPresent(
            hosts ->
                nodes.lose(
                    "The text lacks the resources of "
                        + SlurmNodes.quoted(hosts)
                        + "; run sinfo -N -o \"%N %G %f\"."));
  }

  private static String gresAmong(List<String> cells) {
    return cells.stream().filter(SinfoTable::listsGpus).findFirst().orElse("");
  }

  private static boolean listsGpus(String cell) {
    return cell.startsWith("gpu:") || cell.contains(",gpu:");
  }

  private int gresColumn() {
    return header.contains("GRES") ? header.indexOf("GRES") : column("GRES_U");
  }

  /** A narrow column has a cut title. */
  private int column(String... starts) {
    for (String start : starts) {
      int index = Iterables.indexOf(header, title -> title.startsWith(start));
      if (index >= 0) {
        return index;
      }
    }
    return -1;
  }

  private boolean readUnderHeader(String line) {
    int gres = gresColumn();
    if (gres < 0) {
      return false;
    }
    List<String> cells = CELLS.splitToList(line);
    if (cells.size() != header.size()) {
      cells = byPosition(line);
    }
    if (!RESOURCES.matcher(cells.get(gres)).matches()
        || cell(cells, "NODEL", "HOSTNA").contains(" ")
        || (line.contains("gpu:")
            && !listsGpus(cells.get(gres))
            && !header.contains("GRES_USED"))) {
      return false;
    }
    Gres.Source source = header.contains("GRES") ? Gres.Source.COLUMN : Gres.Source.COLUMN_OF_USED;
    String hosts = cell(cells, "NODEL", "HOSTNA", "NODE_ADDR", "PARTITION").replace("*", "");
    add(hosts, cells.get(gres), source, cell(cells, "AVAIL_F", "FEATURES", "ACTIVE_F"));
    return true;
  }

  /** With -O, a full cell runs into the next one. */
  private List<String> byPosition(String line) {
    List<String> cells = new ArrayList<>();
    int start = headerLine.indexOf(header.get(0));
    for (int i = 0; i < header.size(); i++) {
      int end =
          i + 1 == header.size()
              ? line.length()
              : headerLine.indexOf(header.get(i + 1), start + header.get(i).length());
      cells.add(
          start >= line.length()
              ? ""
              : line.substring(start, Math.min(end, line.length())).strip());
      start = end;
    }
    return cells;
  }

  private String cell(List<String> cells, String... titles) {
    int index = column(titles);
    return index < 0 ? "" : cells.get(index);
  }

  private void readWithoutHeader(List<String> cells) {
    String gres = gresAmong(cells);
    List<String> names = cells.stream().filter(cell -> NODES.matcher(cell).matches()).toList();
    String hosts = Iterables.find(names, name -> name.contains("["), Iterables.getFirst(names, ""));
    Gres.Source source = gres.contains("(IDX") ? Gres.Source.COLUMN_OF_USED : Gres.Source.COLUMN;
    add(String.valueOf(hosts), gres, source, "");
  }

  private void add(String hosts, String gres, Gres.Source source, String features) {
    List<Gres> offered = Gres.parse(gres, source);
    for (SlurmNodes.Node node : nodes.get(hosts)) {
      // Without a header, a partition may have been taken for a node, so no row replaces another.
      List<Gres> known = node.offered;
      node.offered =
          Stream.concat(
                  known.stream(),
                  offered.stream()
                      .filter(it -> known.stream().noneMatch(old -> old.type().equals(it.type()))))
              .limit(64)
              .toList();
      node.resources = gres;
      node.isListCut |= gres.lastIndexOf('(') > gres.lastIndexOf(')');
      node.features = features.isEmpty() ? node.features : features;
    }
  }
}
