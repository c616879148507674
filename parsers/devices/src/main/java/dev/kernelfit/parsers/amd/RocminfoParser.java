package dev.kernelfit.parsers.amd;

import com.google.common.base.Splitter;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.text.Hit;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads rocminfo, whole or filtered through grep, and rocm_agent_enumerator. */
public final class RocminfoParser implements ReportParser {
  private static final String ISA = "amdgcn-amd-amdhsa--";

  @Override
  public List<ToolRun> parse(Paste paste) {
    if (paste.flat().startsWith("gfx")) {
      return readEnumerator(paste);
    }
    boolean present =
        paste.contains("Name: gfx", ISA, "Marketing Name", "ROCk module", "HSA Agents", "/dev/kfd");
    return present ? new Reader().read(paste) : List.of();
  }

  /** A line for each agent, and gfx000 for a CPU. */
  private List<ToolRun> readEnumerator(Paste paste) {
    ToolRun listing = new ToolRun("rocm_agent_enumerator", 0);
    Matcher target = Pattern.compile(Values.GFX).matcher("");
    for (String word : Splitter.on(' ').omitEmptyStrings().split(paste.flat())) {
      if (target.reset(word).matches()) {
        listing.setArchitecture(listing.add(Vendor.AMD), word);
      } else if (!word.equals("gfx000") && !word.endsWith("-generic")) {
        return new Reader().read(paste);
      }
    }
    listing.gpus.removeIf(gpu -> gpu.architecture == null);
    return listing.isInformative() ? List.of(listing) : List.of();
  }

  private static final class Reader {
    private final ToolRuns runs = new ToolRuns("rocminfo", Vendor.AMD);

    /** The GPU whose lines these are. CPUs and NPUs are agents too. */
    private @Nullable Sighting agent;

    private boolean agentHasIsa;

    List<ToolRun> read(Paste paste) {
      new Scan(paste)
          .on("ROCk module ", "(?:version ([\\w.-]{1,30}) )?is loaded", this::readBanner)
          .on("HSA System Attributes", "", hit -> runs.head(hit).os = HostOs.LINUX)
          .on("Agent ", "\\d{1,4} ", hit -> agent = null)
          // AMD's clinfo has this line too, with "Vendor:" below it.
          .on("Name: ", Values.GFX + "(?! Vendor:)", this::readAgent)
          .on("Name: " + ISA, Values.GFX, this::readIsa)
          .on("Marketing Name:", "", this::readMarketingName)
          .on("Uuid: ", "(GPU-\\p{XDigit}{8,32})", set((gpu, hit) -> gpu.uuid = hit.group(1)))
          .on("Chip ID: ", "\\d+\\(0x(\\w{4})\\)", set((gpu, hit) -> gpu.pciId = hit.group(1)))
          .on(
              "Compute Unit: ",
              "(\\d{1,4})",
              set((gpu, hit) -> gpu.multiprocessors = hit.number(1)))
          .on("BDFID: ", "([1-9]\\d{0,4})", set(Reader::readAddress))
          .on("Segment: GLOBAL", "[^(]{0,80}Size: (\\d{1,12})\\(\\w+\\) KB", set(Reader::readPool))
          .on("*** Done ***", "", this::readEnd)
          .on(
              "ROCk module is NOT ",
              "(?:loaded|live)",
              runs.fail(
                  Cause.NO_DRIVER,
                  "rocminfo found AMD's kernel driver, amdgpu, not loaded: there is no AMD GPU, or"
                      + " no driver for it."))
          .on(
              "Unable to open /dev/kfd",
              "",
              runs.fail(
                  Cause.NO_DRIVER,
                  "rocminfo could not open /dev/kfd: add the user to the render and video groups,"
                      + " or pass the device into the container."))
          .run();
      return runs.finish();
    }

    private void readBanner(Hit hit) {
      ToolRun listing = runs.start(hit.position());
      listing.os = HostOs.LINUX;
      listing.amdDriver = hit.group(1).isEmpty() ? null : hit.group(1);
      agent = null;
    }

    private void readAgent(Hit hit) {
      if (!hit.follows("Marketing ") && !hit.follows("Device ")) {
        startGpu(hit);
      }
    }

    private Sighting startGpu(Hit hit) {
      Sighting gpu = runs.add(hit, null);
      runs.current(hit).setArchitecture(gpu, hit.group(1));
      agent = gpu;
      agentHasIsa = false;
      return gpu;
    }

    /** Only the ISA has the xnack and sramecc modes. */
    private void readIsa(Hit hit) {
      Sighting gpu = agent == null || agentHasIsa ? startGpu(hit) : agent;
      runs.current(hit).setArchitecture(gpu, hit.group(1));
      agentHasIsa = true;
    }

    private void readMarketingName(Hit hit) {
      String name = hit.rest("Vendor Name", "Marketing Name", "Name:", "Device Type", "Feature:");
      if (agent != null && agent.name == null && !agentHasIsa) {
        agent.name = name.equals("N/A") ? "" : name;
      } else if (name.matches("(AMD )?(Radeon|Instinct).*")) {
        // Filtered to these lines alone. A CPU's name may mention Radeon, but never starts with it.
        agent = runs.add(hit, null);
        agent.name = name;
        agentHasIsa = false;
      }
    }

    private void readEnd(Hit hit) {
      ToolRun listing = runs.current(hit);
      if (listing.gpus.isEmpty() && listing.os != null && listing.cause == null) {
        listing.fail(Cause.NO_DEVICE, "rocminfo lists no GPU among its agents.");
      }
      agent = null;
    }

    private static void readAddress(Sighting gpu, Hit hit) {
      gpu.busId =
          String.format(
              Locale.ROOT,
              "%02x:%02x.%d",
              hit.number(1) >> 8,
              (hit.number(1) >> 3) & 31,
              hit.number(1) & 7);
    }

    private static void readPool(Sighting gpu, Hit hit) {
      if (gpu.memoryBytes == null) {
        gpu.memoryBytes = Values.bytes(hit.group(1), "KB");
      }
    }

    private Consumer<Hit> set(BiConsumer<Sighting, Hit> setter) {
      return hit -> {
        if (agent != null) {
          setter.accept(agent, hit);
        }
      };
    }
  }
}
