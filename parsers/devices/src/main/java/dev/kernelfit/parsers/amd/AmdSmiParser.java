package dev.kernelfit.parsers.amd;

import com.google.common.primitives.Ints;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.RocmVersion;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.text.Hit;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Reads {@code amd-smi static}, as text or JSON, and the table that plain amd-smi prints. */
public final class AmdSmiParser implements ReportParser {
  private static final String TABLE_ROW =
      " ?"
          + Values.BUS_ID
          + " ([^|]{1,60}?) ?\\|(?:[^|]{1,80}\\|[^|]{0,60}\\| ?(\\d{1,3}) [^|]{1,60}\\|"
          + "[^|]{0,60}?/(\\d{1,7}) MB)?";

  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains(
        "MARKET_NAME", "TARGET_GRAPHICS", "AMD-SMI", "GPU-Name", "\"asic\"", "amdgpu not found")) {
      return List.of();
    }
    ToolRuns runs = new ToolRuns("amd-smi", Vendor.AMD);
    List<Integer> objects = new ArrayList<>();
    Scan scan = new Scan(paste);
    addStatic(scan, runs);
    if (paste.contains("GPU-Name")) {
      scan.on("|", TABLE_ROW, hit -> readRow(runs, hit));
    }
    scan.on("AMD-SMI ", "\\d", hit -> runs.head(hit))
        .on(
            "amdgpu ",
            "[Vv]ersion: (\\S{1,40})",
            hit -> AmdFields.setDriver(runs.current(hit), hit.group(1)))
        .on(
            "ROCm ",
            "[Vv]ersion: ([1-9]\\d?\\.\\d{1,2})",
            hit -> runs.current(hit).rocm = RocmVersion.parse(hit.group(1)))
        .on("Platform: Linux ", "", hit -> runs.current(hit).os = HostOs.LINUX)
        .on(
            "amdgpu not found in modules",
            "",
            runs.fail(Cause.NO_DRIVER, "AMD's kernel driver, amdgpu, is not loaded."))
        .on("{", " ?\"(?:gpu\" ?: ?\\d|asic\")", hit -> objects.add(hit.position()))
        .run();
    List<Map<String, String>> fields = JsonFields.read(paste.flat(), objects);
    for (int i = 0; i < fields.size(); i++) {
      readJson(fields.get(i), runs, objects.get(i));
    }
    return runs.finish();
  }

  private static void addStatic(Scan scan, ToolRuns runs) {
    scan.on("GPU: ", "(\\d{1,4})(?: \\S{1,40}){0,3}? ASIC:", hit -> runs.add(hit, hit.number(1)))
        .on(
            "MARKET_NAME:",
            "",
            hit ->
                AmdFields.setName(
                    runs.lacking(hit, last -> last.name),
                    hit.rest("VENDOR_ID", "TARGET_GRAPHICS", "MARKET_NAME", "DEVICE_ID")))
        .on("DEVICE_ID: ", "(\\w{6})", runs.set((gpu, hit) -> AmdFields.setId(gpu, hit.group(1))))
        .on(
            "NUM_COMPUTE_UNITS: ",
            "(\\d{1,4})",
            runs.set((gpu, hit) -> gpu.multiprocessors = hit.number(1)))
        .on(
            "TARGET_GRAPHICS_VERSION: ",
            "(\\w{1,12})",
            hit -> AmdFields.setTarget(runs.lacking(hit, last -> last.architecture), hit.group(1)))
        .on("BUS: BDF: ", Values.BUS_ID, runs.set((gpu, hit) -> gpu.busId = hit.group(1)))
        .on(
            "NAME: amdgpu VERSION: ",
            "(\\S{1,40})",
            hit -> AmdFields.setDriver(runs.current(hit), hit.group(1)))
        .on(
            "VRAM: ",
            ".{0,80}?SIZE: (\\d{1,7}) MB",
            runs.set((gpu, hit) -> gpu.memoryBytes = Values.bytes(hit.group(1), "MB")));
  }

  private static void readRow(ToolRuns runs, Hit hit) {
    String name = hit.group(2);
    if (name.matches("On|Off|N/A")) {
      return; // a row of nvidia-smi
    }
    Sighting gpu = runs.add(hit, hit.group(3).isEmpty() ? null : hit.number(3));
    gpu.busId = hit.group(1);
    gpu.memoryBytes = Values.bytes(hit.group(4), "MB");
    AmdFields.setName(gpu, name);
    if (name.startsWith("...")) {
      // This table cuts a long name at its start.
      gpu.otherName = "AMD " + name.substring(name.indexOf(' ') + 1);
    }
  }

  private static void readJson(Map<String, String> fields, ToolRuns runs, int position) {
    if (fields.keySet().stream().noneMatch(key -> key.startsWith("asic."))) {
      return; // the output of another subcommand
    }
    Sighting gpu = runs.add(position, Ints.tryParse(fields.getOrDefault("gpu", "")));
    AmdFields.setName(gpu, fields.getOrDefault("asic.market_name", ""));
    AmdFields.setId(gpu, fields.getOrDefault("asic.device_id", ""));
    AmdFields.setTarget(gpu, fields.getOrDefault("asic.target_graphics_version", ""));
    AmdFields.setDriver(runs.current(position), fields.getOrDefault("driver.version", ""));
    gpu.multiprocessors = Ints.tryParse(fields.getOrDefault("asic.num_compute_units", ""));
    gpu.busId = fields.get("bus.bdf");
    gpu.memoryBytes =
        Values.bytes(
            fields.getOrDefault("vram.size.value", ""),
            fields.getOrDefault("vram.size.unit", "MB"));
  }
}
