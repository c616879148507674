package dev.kernelfit.parsers.clusters.slurm;

import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.ToolRun;
import java.util.List;

/** Reads {@code scontrol show node}, {@code sinfo}, slurm.conf and gres.conf. */
public final class SlurmParser implements ReportParser {
  @Override
  public List<ToolRun> parse(Paste paste) {
    SlurmNodes nodes = new SlurmNodes();
    if (paste.contains("Name=", "name=", "NAME=", "Gres=")) {
      new Settings(nodes).read(paste.asTyped());
    }
    if (paste.contains("GRES", "gpu:")) {
      new SinfoTable(nodes).read(paste.asTyped());
    }
    return nodes.listings();
  }
}
