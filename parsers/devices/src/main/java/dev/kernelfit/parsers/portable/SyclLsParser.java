package dev.kernelfit.parsers.portable;

import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.names.GpuCatalog;
import dev.kernelfit.parsers.text.Hit;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Scan;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import dev.kernelfit.parsers.text.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads sycl-ls, with its older prefix {@code [cuda:gpu:0]} or its newer {@code
 * [cuda:gpu][cuda:0]}.
 */
public final class SyclLsParser implements ReportParser {
  // The backend, the number, the platform, then the name with the device's and driver's versions.
  private static final String LINE =
      "([a-z_]{3,30}):gpu(?::(\\d{1,4}))?](?:\\[\\w{1,30}:(\\d{1,4})])? [^,\\[]{1,100}, "
          + "((?:[^\\[]|\\[0x\\w{4}]){1,160}?) \\[(?!0x)([^]]{1,60})]";

  // A CUDA device's version is its capability, an AMD device's its target.
  private static final Pattern VERSIONED =
      Pattern.compile("(.+?)(?: OpenCL .*| (\\d[\\d.]*\\.\\d+)| " + Values.GFX + ")?");

  @Override
  public List<ToolRun> parse(Paste paste) {
    if (!paste.contains(":gpu")) {
      return List.of();
    }
    ToolRuns runs = new ToolRuns("sycl-ls", null);
    Set<String> idsOfRun = new HashSet<>();
    Set<Sighting> viaOpenCl = new HashSet<>();
    new Scan(paste)
        .on(
            "[",
            LINE,
            hit -> {
              String id = hit.group(1) + hit.group(2) + hit.group(3);
              if (!idsOfRun.add(id) && !id.equals(hit.group(1))) {
                runs.start(hit.position());
                idsOfRun.retainAll(Set.of(id));
              }
              Sighting gpu = runs.add(hit, null);
              read(hit, gpu, runs.current(hit));
              if (hit.group(1).equals("opencl")) {
                viaOpenCl.add(gpu);
              }
            })
        .run();
    List<ToolRun> listings = runs.finish();
    for (ToolRun listing : listings) {
      // OpenCL lists again what the vendor's own backend has.
      Set<@Nullable Vendor> own = new HashSet<>();
      listing.gpus.stream()
          .filter(gpu -> !viaOpenCl.contains(gpu))
          .forEach(gpu -> own.add(gpu.vendor));
      listing.gpus.removeIf(gpu -> viaOpenCl.contains(gpu) && own.contains(gpu.vendor));
      listing.announced = 0;
    }
    return listings;
  }

  private static void read(Hit hit, Sighting gpu, ToolRun listing) {
    Matcher device = VERSIONED.matcher(hit.group(4));
    gpu.name = device.matches() ? device.group(1) : hit.group(4);
    gpu.vendor = GpuCatalog.vendorOf(gpu.name).orElse(null);
    if (hit.group(1).endsWith("cuda")) {
      gpu.vendor = Vendor.NVIDIA;
      String capability = device.group(2);
      // Some releases print the major twice (8.8 for 8.0), or 0.0. The name has to do then.
      if (capability != null && capability.matches("(?!(\\d)\\.\\1)[1-9]\\d?\\.\\d")) {
        listing.setArchitecture(gpu, capability);
      }
      if (hit.group(5).startsWith("CUDA ")) {
        listing.setCuda(hit.group(5));
      }
    } else if (hit.group(1).endsWith("hip")) {
      gpu.vendor = Vendor.AMD;
      if (device.group(3) != null) {
        listing.setArchitecture(gpu, device.group(3));
      }
    }
  }
}
