package dev.kernelfit.parsers.portable;

import com.google.common.base.Splitter;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.devices.names.DeviceDescriptions;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.ArrayList;
import java.util.List;

/** Reads the GPUs in sglang.check_env, ComfyUI's error report and jetson_release. */
public final class ApplicationReportParser implements ReportParser {
  private static final String NUMBERS = "(\\d{1,2}(?:,\\d{1,2}){0,63})";

  @Override
  public List<ToolRun> parse(Paste paste) {
    List<ToolRun> listings = new ArrayList<>();
    if (paste.contains("CUDA available", "ROCM available")
        && paste.contains(" Compute Capability:", "CUDA_HOME:")) {
      listings.addAll(sglang(paste));
    }
    if (paste.contains("ComfyUI")) {
      listings.addAll(comfyUi(paste));
    }
    if (paste.contains("[L4T ")) {
      listings.addAll(jetsonRelease(paste));
    }
    return listings;
  }

  private static List<ToolRun> sglang(Paste paste) {
    ToolRuns runs = new ToolRuns("sglang.check_env", null);
    new Scan(paste)
        .on(" available", ": True(?= GPU \\d)", hit -> runs.start(hit.position()))
        .on(
            "GPU ",
            NUMBERS + ": (?=(?:(?!\\(UUID).){1,200}?(?:Compute Capability|CUDA_HOME):)",
            hit -> {
              String name = hit.rest(" GPU " + hit.group(1), "CUDA_HOME");
              for (String number : Splitter.on(',').split(hit.group(1))) {
                Sighting gpu = runs.current(hit).add(null);
                gpu.index = Integer.valueOf(number);
                gpu.name = name;
              }
            })
        .on(
            "GPU ",
            NUMBERS + " Compute Capability: " + Values.MAJOR_MINOR,
            hit -> {
              ToolRun listing = runs.current(hit);
              List<String> numbers = Splitter.on(',').splitToList(hit.group(1));
              listing.gpus.stream()
                  .limit(64)
                  .filter(gpu -> numbers.contains(String.valueOf(gpu.index)))
                  .forEach(gpu -> listing.setArchitecture(gpu, hit.group(2)));
            })
        .field(
            "CUDA Driver Version", Values.DRIVER, hit -> runs.current(hit).setDriver(hit.group(1)))
        .run();
    return runs.finish();
  }

  private static List<ToolRun> comfyUi(Paste paste) {
    ToolRuns runs = new ToolRuns("ComfyUI", null);
    new Scan(paste)
        .on(
            "OS:",
            "\\*{0,2} (nt|win32|linux)\\b",
            hit -> runs.head(hit).os = hit.group(1).equals("linux") ? HostOs.LINUX : HostOs.WINDOWS)
        .on(
            "Name:",
            "\\*{0,2} cuda:(\\d{1,2}) ([^:]{2,80}?) : ",
            hit -> runs.add(hit, hit.number(1)).name = hit.group(2))
        .on(
            "VRAM Total:",
            "\\*{0,2} (\\d{1,15})",
            runs.set((gpu, hit) -> gpu.memoryBytes = Values.bytes(hit.group(1), "")))
        .run();
    return runs.finish();
  }

  private static List<ToolRun> jetsonRelease(Paste paste) {
    ToolRuns runs = new ToolRuns("jetson_release", Vendor.NVIDIA);
    new Scan(paste)
        .on(
            "Model:",
            " ([^\\[:]{2,100}?) [-\\u2013\\u2014] Jet[Pp]ack (\\S{1,20})(?: [A-Z]{2})? \\[L4T ",
            hit -> {
              ToolRun listing = runs.start(hit.position());
              String model =
                  hit.group(1).replaceFirst("(?i) (?:Engineering Reference )?Developer Kit.*", "");
              runs.add(hit, 0).name = model;
              Device described =
                  Values.orWarn(
                      listing, () -> DeviceDescriptions.parse(model + "@jetpack" + hit.group(2)));
              listing.cuda = described == null ? null : described.cuda().orElse(null);
            })
        .run();
    return runs.finish();
  }
}
