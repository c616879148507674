package dev.kernelfit.parsers.nvidia;

import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.parsers.nvidia.SmiFields.Field;
import dev.kernelfit.parsers.text.Hit;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads {@code nvidia-smi -q}, whole or filtered. */
public final class SmiQueryParser implements ReportParser {
  private static final String WORD = " ?: ?(\\S{1,80})";

  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains("NVSMI LOG", "Attached GPUs", "Driver Version : ", "Product Name :")) {
      return List.of();
    }
    return new Reader().read(paste);
  }

  private static final class Reader {
    private final ToolRuns runs = new ToolRuns("nvidia-smi -q", Vendor.NVIDIA);
    private final Map<Field, String> fields = new EnumMap<>(Field.class);

    List<ToolRun> read(Paste paste) {
      Scan scan =
          new Scan(paste)
              .on("NVSMI LOG", "", hit -> runs.start(hit.position()))
              .on(
                  "Attached GPUs",
                  " ?: ?(\\d{1,4})",
                  hit -> runs.head(hit).announced = hit.number(1))
              .on("GPU ", Values.BUS_ID + "(?![:\\d])", this::readHeading)
              .on("Product Name", " :", this::readName)
              .on("Product Architecture", " ?: ?(Ada|\\w+)", hit -> put(Field.GENERATION, hit))
              .on("Persistence Mode", WORD, hit -> put(Field.PERSISTENCE, hit))
              .on("MIG Mode Current", WORD, hit -> put(Field.MIG, hit))
              .on("Driver Model Current", WORD, hit -> put(Field.DRIVER_MODEL, hit))
              .on("GPU UUID", WORD, hit -> put(Field.UUID, hit))
              .on("Device Id", WORD, hit -> put(Field.PCI_ID, hit))
              .on("Compute Mode", " : (\\w{1,20})", hit -> put(Field.COMPUTE_MODE, hit))
              .on(
                  "Memory Usage Total",
                  " ?: ?(\\d{1,7}) Mi?B",
                  hit -> {
                    // MIG devices have such sections too. The GPU's own comes last.
                    if (!hit.follows("BAR1 ")
                        && !hit.follows("Protected ")
                        && !hit.follows("Shared FB ")) {
                      put(Field.MEMORY, hit);
                    }
                  });
      // With the colon apart from the label, which no other tool does.
      for (String label : List.of("Driver Version", "KMD Version")) {
        scan.on(label, " : " + Values.DRIVER, hit -> readDriver(hit));
      }
      for (String label : List.of("CUDA Version", "CUDA UMD Version")) {
        scan.on(label, " : " + Values.MAJOR_MINOR, hit -> runs.head(hit).setCuda(hit.group(1)));
      }
      scan.run();
      return runs.finish();
    }

    private void readDriver(Hit hit) {
      if (!hit.follows("Guest ") && !hit.follows("Host ")) {
        runs.head(hit).setDriver(hit.group(1));
      }
    }

    private void readHeading(Hit hit) {
      if (!hit.follows("for ")) {
        runs.add(hit, null).busId = hit.group(1);
        fields.clear();
      }
    }

    private void readName(Hit hit) {
      // The licence of a vGPU has a "Product Name" too.
      if (hit.follows("Licensed Product ")) {
        return;
      }
      if (runs.last().filter(gpu -> gpu.name == null).isEmpty()) {
        runs.add(hit, null);
        fields.clear();
      }
      String name =
          hit.rest("Product Brand", "Product Arch", "Product Name", "Display Mode", "Persistence");
      Sighting gpu = runs.last().orElseThrow();
      // Other tools have this label as well, for things that are no GPU.
      if (gpu.busId != null
          || GpuCatalog.vendorOf(name).equals(Optional.of(Vendor.NVIDIA))
          || name.startsWith("GRID")) {
        gpu.name = name;
      }
    }

    private void put(Field field, Hit hit) {
      fields.put(field, hit.group(1));
      runs.last().ifPresent(gpu -> SmiFields.record(fields, runs.current(hit), gpu));
    }
  }
}
