package dev.kernelfit.parsers.portable;

import static java.util.Objects.requireNonNull;

import dev.kernelfit.core.Cause;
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

/**
 * Reads both programs called clinfo: the one in Linux distributions, which puts no colon after a
 * label, and AMD's, which starts each device with its type.
 */
public final class ClinfoParser implements ReportParser {
  private static final String[] AFTER_NAME = {
    "Device Vendor",
    "Device Name",
    "Device Type",
    "Device Version",
    "Device PCI",
    "Device Topology",
    "Device Board",
    "Driver Version",
    "Vendor:",
    "Max compute",
    "Platform ",
    "`--",
    "+--"
  };

  @Override
  public List<ToolRun> parse(Paste paste) {
    boolean present =
        paste.contains("Device Name ", "Number of platforms", "CL_DEVICE_TYPE_GPU", "-- Device #");
    return present ? new Reader().read(paste) : List.of();
  }

  private static final class Reader {
    private static final Pattern TARGET = Pattern.compile(Values.GFX);

    private final ToolRuns runs = new ToolRuns("clinfo", null);
    private final Set<Sighting> onSecondaryPlatforms = new HashSet<>();
    private final Set<Sighting> others = new HashSet<>();
    private boolean secondaryPlatform;
    private boolean inSummary;
    private boolean inAmdBlock;

    List<ToolRun> read(Paste paste) {
      new Scan(paste)
          .field("Number of platforms", "(\\d{1,3})", this::readStart)
          .on("NULL platform behavior", "", hit -> inSummary = true)
          .on("Platform ", "(?:Name:?|#\\d{1,2}:) (\\w{1,20})", this::readPlatform)
          .on(
              "Platform Version",
              ":? OpenCL \\d\\.\\d CUDA " + Values.MAJOR_MINOR,
              hit -> runs.current(hit).setCuda(hit.group(1)))
          .on("Device Name", "(?= [^:])", this::readName)
          .on("-- Device #", "\\d{1,3}:", this::readName)
          .on("Device Type: CL_DEVICE_TYPE_", "([A-Z]+)", this::readAmdStart)
          .on("Name:", "(?= (?:gfx\\S{1,40}|[^:]{1,100}) Vendor:)", runs.set(this::readAmdName))
          .on("Device Type ", "((?:Default, )?[A-Za-z]+)", runs.set(this::readType))
          .on("Device Vendor ", "(?!ID)(\\w{1,20})", runs.set(Reader::readVendor))
          .on("Device Board Name (AMD)", "", runs.set(Reader::readBoardName))
          .on("Board name:", "", runs.set(Reader::readBoardName))
          .on(
              "Device PCI-e ID (AMD) ",
              "0x(\\w{4})",
              runs.set((gpu, hit) -> gpu.pciId = hit.group(1)))
          .on("Driver ", "(?:Version|version:) ([\\d.]{3,20})", runs.set(this::readDriver))
          .on(
              "Compute Capability (NV) ",
              Values.MAJOR_MINOR,
              runs.set((gpu, hit) -> runs.current(hit).setArchitecture(gpu, hit.group(1))))
          .on(
              "Device Topology ",
              "\\(\\w+\\) PCI-E, " + Values.BUS_ID,
              runs.set(Reader::readAddress))
          .field(
              "Max compute units",
              "(\\d{1,4})",
              runs.set((gpu, hit) -> gpu.multiprocessors = hit.number(1)))
          .field(
              "Global memory size",
              "(\\d{1,15})",
              runs.set((gpu, hit) -> gpu.memoryBytes = Values.bytes(hit.group(1), "")))
          .field(
              "Kernel execution timeout (NV)",
              "(Yes|No)",
              runs.set((gpu, hit) -> gpu.watchdog = Values.flag(hit.group(1))))
          .run();
      List<ToolRun> listings = runs.finish();
      listings.forEach(listing -> keepGpusOnce(listing, paste));
      return listings.stream().filter(ToolRun::isInformative).toList();
    }

    private void readStart(Hit hit) {
      ToolRun listing = runs.start(hit.position());
      inSummary = false;
      if (hit.number(1) == 0) {
        listing.fail(Cause.NO_DRIVER, "clinfo found no OpenCL driver. A GPU may still be there.");
      }
    }

    private void readPlatform(Hit hit) {
      secondaryPlatform = Set.of("Clover", "rusticl", "Portable").contains(hit.group(1));
    }

    private Sighting add(Hit hit) {
      Sighting device = runs.add(hit, null);
      if (secondaryPlatform) {
        onSecondaryPlatforms.add(device);
      }
      return device;
    }

    private void readName(Hit hit) {
      if (!inSummary) {
        inAmdBlock = false;
        Sighting device = add(hit);
        setName(device, hit.rest(AFTER_NAME), hit);
        // Until its type is seen, which grep or a cut may have removed.
        if (!GpuWords.namesAGpu(requireNonNull(device.name))) {
          others.add(device);
        }
      }
    }

    private void readAmdStart(Hit hit) {
      inAmdBlock = true;
      Sighting device = add(hit);
      if (!hit.group(1).equals("GPU")) {
        others.add(device);
      }
    }

    private void readAmdName(Sighting device, Hit hit) {
      if (inAmdBlock && !hit.follows("Platform ")) {
        String board = device.name;
        setName(device, hit.rest(AFTER_NAME), hit);
        device.name = board != null ? board : device.name;
      }
    }

    /** AMD's name for a device is its target or its chip. The product is the board's name. */
    private void setName(Sighting device, String name, Hit hit) {
      device.name = name;
      device.otherName = name;
      Matcher target = TARGET.matcher(name);
      if (target.lookingAt()) {
        device.vendor = Vendor.AMD;
        runs.current(hit).setArchitecture(device, target.group(1));
      }
    }

    private void readType(Sighting device, Hit hit) {
      if (hit.group(1).endsWith("GPU")) {
        others.remove(device);
      } else {
        others.add(device);
      }
    }

    private static void readVendor(Sighting device, Hit hit) {
      device.vendor = GpuWords.vendor(hit.group(1)).orElse(Vendor.OTHER);
    }

    private static void readBoardName(Sighting device, Hit hit) {
      String name = hit.rest(AFTER_NAME);
      if (!name.isEmpty() && !name.startsWith("<") && !name.equals("(n/a)")) {
        device.name = name;
        device.vendor = Vendor.AMD;
      }
    }

    private static void readAddress(Sighting device, Hit hit) {
      // clinfo misreads NVIDIA's slot as a device and a function, which only 00.0 survives.
      if (hit.group(1).endsWith(":00.0")) {
        device.busId = hit.group(1);
      }
    }

    private void readDriver(Sighting device, Hit hit) {
      if (others.contains(device) || onSecondaryPlatforms.contains(device)) {
        return;
      }
      Vendor vendor = vendorOf(device);
      if (vendor == Vendor.NVIDIA && runs.current(hit).driver == null) {
        runs.current(hit).setDriver(hit.group(1));
      } else if (vendor == Vendor.AMD && runs.current(hit).amdDriver == null) {
        runs.current(hit).amdDriver = hit.group(1);
      }
    }

    private static Vendor vendorOf(Sighting device) {
      return device.vendor != null
          ? device.vendor
          : GpuCatalog.vendorOf(String.valueOf(device.name)).orElse(Vendor.OTHER);
    }

    /** Mesa and PoCL list the GPUs of a vendor's own platform again. */
    private void keepGpusOnce(ToolRun listing, Paste paste) {
      boolean hadDevices = !listing.gpus.isEmpty();
      listing.gpus.removeIf(others::contains);
      Set<Vendor> listed = new HashSet<>();
      listing.gpus.stream()
          .filter(gpu -> !onSecondaryPlatforms.contains(gpu))
          .forEach(gpu -> listed.add(vendorOf(gpu)));
      listing.gpus.removeIf(
          gpu -> onSecondaryPlatforms.contains(gpu) && listed.contains(vendorOf(gpu)));
      listing.announced = 0;
      if (hadDevices
          && listing.gpus.isEmpty()
          && paste.flat().startsWith("Number of platforms", listing.position)) {
        listing.fail(Cause.NO_DEVICE, "clinfo lists no GPU.");
      }
    }
  }
}
