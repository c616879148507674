package dev.kernelfit.parsers.clusters.slurm;

import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.ToolRun;
import java.util.List;
import java.util.regex.Pattern;

/** Reads {@code scontrol show node}, {@code sinfo}, slurm.conf and gres.conf. */
public final class SlurmParser implements ReportParser {
  /** A line of slurm.conf or gres.conf that names another file, which is its group. */
  public static final Pattern INCLUDE =
      Pattern.compile("(?im)^[ \\t]*+include[ \\t]++([^\\s#]++)[ \\t]*+(?:#.*)?$");

  @Override
  public List<ToolRun> parse(Paste paste) {
    SlurmNodes nodes = new SlurmNodes();
    String text = paste.asTyped();
    if (paste.contains("\"gres\"", "\"Slurm\"", "\"slurm\"")) {
      text = SlurmJson.read(text, nodes);
    }
    if (paste.contains("Name=", "name=", "NAME=", "Gres=")) {
      new Settings(nodes).read(text);
      if (!nodes.isEmpty() || paste.contains("ClusterName=")) {
        INCLUDE
            .matcher(text)
            .results()
            .limit(100)
            .forEach(
                include ->
                    nodes.lose(
                        "Slurm's configuration includes "
                            + SlurmNodes.quoted(include.group(1))
                            + ", which was not read; give the output of scontrol show node."));
      }
    }
    if (paste.contains("GRES", "gpu:")) {
      new SinfoTable(nodes).read(text);
    }
    return nodes.listings();
  }
}
