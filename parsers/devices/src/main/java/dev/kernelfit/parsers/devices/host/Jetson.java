package dev.kernelfit.parsers.devices.host;

import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.Table;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises a Jetson by its device tree, as those before JetPack 6 have no nvidia-smi. */
final class Jetson {
  private Jetson() {}

  static Optional<Device> find(Path root) {
    Matcher soc =
        Pattern.compile("nvidia,tegra(\\d{3})")
            .matcher(SystemFiles.read(root, "proc/device-tree/compatible"));
    String number = soc.find() ? soc.group(1) : "";
    Optional<Table.Row> chip =
        Table.load("jetson-chips.tsv").stream()
            .filter(row -> row.get("soc").equals(number))
            .findFirst();
    if (chip.isEmpty()) {
      return Optional.empty();
    }
    String model = SystemFiles.read(root, "proc/device-tree/model").replace('\0', ' ').strip();
    return Optional.of(
        Device.builder(model.isEmpty() ? "Jetson" : model, Vendor.NVIDIA)
            .addArchitectures(ComputeCapability.parse(chip.get().get("capability")))
            .cuda(cudaOfRelease(SystemFiles.read(root, "etc/nv_tegra_release")))
            .os(HostOs.LINUX)
            .cpu(HostCpu.valueOf(chip.get().get("cpu")))
            .build());
  }

  private static Optional<Toolkit> cudaOfRelease(String text) {
    Matcher release =
        Pattern.compile("R(\\d\\d) \\(release\\), REVISION: (\\d{1,2})").matcher(text);
    if (!release.find()) {
      return Optional.empty();
    }
    return Table.load("jetson-releases.tsv").stream()
        .filter(row -> row.get("release").equals(release.group(1)))
        .filter(row -> row.number("from_revision") <= Integer.parseInt(release.group(2)))
        .findFirst()
        .map(row -> Toolkit.parse(row.get("cuda")));
  }
}
