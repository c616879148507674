package dev.kernelfit.parsers.devices.reports;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.amd.AmdCsvParser;
import dev.kernelfit.parsers.amd.AmdSmiParser;
import dev.kernelfit.parsers.amd.HipInfoParser;
import dev.kernelfit.parsers.amd.RocmSmiParser;
import dev.kernelfit.parsers.amd.RocminfoParser;
import dev.kernelfit.parsers.clusters.dcgm.DcgmExporterParser;
import dev.kernelfit.parsers.clusters.dcgm.DcgmiParser;
import dev.kernelfit.parsers.clusters.slurm.SlurmParser;
import dev.kernelfit.parsers.nvidia.AccelInfoParser;
import dev.kernelfit.parsers.nvidia.CudaFortranParser;
import dev.kernelfit.parsers.nvidia.DeviceQueryParser;
import dev.kernelfit.parsers.nvidia.DriverFileParser;
import dev.kernelfit.parsers.nvidia.SmiCsvParser;
import dev.kernelfit.parsers.nvidia.SmiFailureParser;
import dev.kernelfit.parsers.nvidia.SmiListParser;
import dev.kernelfit.parsers.nvidia.SmiQueryParser;
import dev.kernelfit.parsers.nvidia.SmiTableParser;
import dev.kernelfit.parsers.nvidia.SmiXmlParser;
import dev.kernelfit.parsers.portable.ApplicationReportParser;
import dev.kernelfit.parsers.portable.ClinfoParser;
import dev.kernelfit.parsers.portable.CollectEnvParser;
import dev.kernelfit.parsers.portable.LlamaCppParser;
import dev.kernelfit.parsers.portable.LspciParser;
import dev.kernelfit.parsers.portable.OllamaParser;
import dev.kernelfit.parsers.portable.SyclLsParser;
import dev.kernelfit.parsers.portable.TensorFlowParser;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.ToolRun;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs every parser over a text, and gathers what they found into machines. */
public final class DeviceReports {
  private static final List<ReportParser> PARSERS =
      List.of(
          new AccelInfoParser(),
          new CudaFortranParser(),
          new DeviceQueryParser(),
          new SmiTableParser(),
          new SmiQueryParser(),
          new SmiXmlParser(),
          new SmiListParser(),
          new SmiCsvParser(),
          new SmiFailureParser(),
          new DriverFileParser(),
          new RocminfoParser(),
          new HipInfoParser(),
          new AmdSmiParser(),
          new RocmSmiParser(),
          new AmdCsvParser(),
          new ClinfoParser(),
          new SyclLsParser(),
          new LspciParser(),
          new CollectEnvParser(),
          new TensorFlowParser(),
          new LlamaCppParser(),
          new OllamaParser(),
          new ApplicationReportParser(),
          new SlurmParser(),
          new DcgmExporterParser(),
          new DcgmiParser());

  private static final String COMMANDS =
      "nvidia-smi, rocminfo, deviceQuery, lspci, kubectl get nodes -o json, scontrol show node or a like"
          + " tool, or a list of GPUs such as T4@535, one on each line";

  // What shows that a text is a cluster's listing in a form without GPUs, and the form with them.
  private static final List<Map.Entry<String, String>> WITHOUT_GPUS =
      List.of(
          Map.entry(" NODELIST", "sinfo -N -o \"%N %G %f\""),
          Map.entry("AutoDetect=", "scontrol show node"),
          Map.entry(" ROLES ", "kubectl get nodes -o json"));

  // What Slurm's tools, kubectl, ssh and the shell print when they fail.
  private static final Pattern CLUSTER_ERROR =
      Pattern.compile(
          "(?m)^(?:slurm_\\w+(?: error)?: |(?:sinfo|scontrol|kubectl|ssh|-?bash|sh|zsh): |(?i:error|fatal)\\b|E\\d{4} |Unable to co|The connection to "
              + "|(?:Connection|Permission) \\w|Node \\S+ not found|Killed$|Terminated$|Segmentation fault|\\^C).*");

  private DeviceReports() {}

  /** Returns the refusal of a text in which {@link #find} found nothing. It lacks the name. */
  public static InvalidInputException noReport(String text) {
    for (Map.Entry<String, String> listing : WITHOUT_GPUS) {
      if (text.contains(listing.getKey())) {
        return new InvalidInputException("names no GPU; give the output of " + listing.getValue());
      }
    }
    String problem =
        CharMatcher.whitespace().matchesAllOf(text) ? "is empty" : "is not a device report";
    return new InvalidInputException(problem + "; give the output of " + COMMANDS);
  }

  /**
   * Returns the machines of the reports in a text, or empty if it holds none.
   *
   * @throws InvalidInputException if it lists too many GPUs
   */
  public static Optional<Reading> find(String text) {
    return find(text, List.of());
  }

  /** Returns the same, after the nodes of a cluster that were read in another way. */
  public static Optional<Reading> find(String text, List<ToolRun> nodes) {
    List<String> warnings = new ArrayList<>();
    DeviceIdentifier identifier = new DeviceIdentifier(warnings);
    List<Machine> machines = new ArrayList<>();
    List<ToolRun> withoutGpus = new ArrayList<>();
    boolean nodeAnswered = false;
    boolean listsNodes = !nodes.isEmpty();
    machines.addAll(new HostReport(Optional.empty(), nodes, identifier, warnings).machines());
    int gpus = machines.stream().mapToInt(machine -> machine.devices().size()).sum();
    ToolRun.checkCount(gpus);
    List<Machine> silent = new ArrayList<>();
    for (Paste paste : Paste.byHost(text)) {
      List<ToolRun> listings = listings(paste);
      if (!nodes.isEmpty() || listings.stream().anyMatch(it -> !it.isNode)) {
        listings.removeIf(it -> it.isLeftOver);
      }
      Optional<Paste.Host> node = paste.host().filter(Paste.Host::labelsEachLine);
      if (listings.isEmpty()) {
        node.ifPresent(it -> silent.add(HostReport.silentNode(it.name(), paste.lines())));
        continue;
      }
      nodeAnswered |= node.isPresent();
      for (ToolRun listing : listings) {
        listsNodes |= listing.isNode;
        if (listing.gpus.isEmpty() && !listing.isNode) {
          withoutGpus.add(listing);
        }
      }
      for (Machine machine :
          new HostReport(paste.host(), listings, identifier, warnings).machines()) {
        machines.add(machine);
        gpus += machine.devices().size();
      }
      ToolRun.checkCount(gpus);
    }
    // Only then are the labels known to be nodes.
    if (nodeAnswered || (listsNodes && nodes.isEmpty())) {
      machines.addAll(silent);
    }
    if (listsNodes) {
      Matcher error = CLUSTER_ERROR.matcher(Paste.clean(text));
      error
          .results()
          .findFirst()
          .ifPresent(
              it ->
                  machines.add(
                      Machine.builder()
                          .addFailures(
                              Machine.Failure.of(
                                  Cause.UNKNOWN_DEVICE,
                                  "Nodes may be missing, as the listing has an error: "
                                      + Ascii.truncate(it.group().strip(), 200, "...")))
                          .build()));
    }
    if (machines.isEmpty() && listsNodes) {
      warnings.add("none of its nodes shows a GPU");
    }
    Fleet fleet =
        Fleet.builder().machines(machines).warnings(new LinkedHashSet<>(warnings)).build();
    return machines.isEmpty() && !listsNodes
        ? Optional.empty()
        : Optional.of(new Reading(fleet, HostReport.driverOf(withoutGpus), List.of()));
  }

  private static List<ToolRun> listings(Paste paste) {
    List<ToolRun> listings = new ArrayList<>();
    for (ReportParser parser : PARSERS) {
      Cancellation.stopIfInterrupted();
      listings.addAll(parser.parse(paste));
    }
    listings.sort(Comparator.comparingInt(listing -> listing.position));
    return listings;
  }
}
