package dev.kernelfit.parsers.nvidia;

import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.text.KernelModule;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.List;
import java.util.stream.Stream;

/** Reads /proc/driver/nvidia/version and /proc/driver/nvidia/gpus/ADDRESS/information. */
public final class DriverFileParser implements ReportParser {
  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains(KernelModule.LABEL, "Video BIOS:")) {
      return List.of();
    }
    ToolRuns versions = new ToolRuns("the driver's version file", Vendor.NVIDIA);
    ToolRuns gpus = new ToolRuns("the driver's information file", Vendor.NVIDIA);
    new Scan(paste)
        .on(
            KernelModule.LABEL,
            KernelModule.PATTERN,
            hit -> KernelModule.read(hit, versions.start(hit.position())))
        .on(
            "Model:",
            " ?([^:]{1,80}?) IRQ: ?\\d+(?: GPU UUID: ?(GPU-[\\p{XDigit}-]{8,70}))?",
            hit -> {
              Sighting gpu = gpus.add(hit, null);
              gpu.name = hit.group(1);
              gpu.uuid = hit.group(2).isEmpty() ? null : hit.group(2);
              gpus.current(hit).os = HostOs.LINUX;
            })
        .field("Bus Location", Values.BUS_ID, gpus.set((gpu, hit) -> gpu.busId = hit.group(1)))
        .run();
    return Stream.concat(versions.finish().stream(), gpus.finish().stream()).toList();
  }
}
