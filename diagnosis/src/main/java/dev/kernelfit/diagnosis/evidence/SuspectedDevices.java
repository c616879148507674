package dev.kernelfit.diagnosis.evidence;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.Chips;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The GPUs that the failure may have happened on.
 *
 * @param isSure false when they are only named in prose, which may speak of other machines, or the
 *     text sets variables, which may be those of another run
 */
record SuspectedDevices(List<Device> devices, boolean isSure) {
  /** Takes the caller's word, then a message's, then a report's, then prose. */
  static SuspectedDevices of(Observations seen, Clues clues) {
    List<Architecture> inMessages = clues.all(Detail.GPU);
    List<Device> devices;
    boolean isSure = true;
    if (!seen.givenDevices().isEmpty()) {
      devices = seen.givenDevices();
    } else if (!inMessages.isEmpty()) {
      devices = inMessages.stream().map(gpu -> identify(gpu, seen)).toList();
    } else if (!seen.reportedDevices().isEmpty()) {
      devices =
          ofOneVendor(seen.reportedDevices(), seen, clues).stream()
              .map(device -> named(device, seen.mentionedDevices()))
              .toList();
    } else {
      devices = seen.mentionedDevices();
      isSure = false;
    }
    return new SuspectedDevices(
        devices.stream().map(device -> withVariables(withDriver(device, clues), seen)).toList(),
        isSure && seen.variables().isEmpty());
  }

  private static Device withVariables(Device device, Observations seen) {
    Map<String, String> environment = new HashMap<>(seen.variables());
    environment.putAll(device.environment());
    return device.toBuilder().environment(environment).build();
  }

  /** Gives an architecture the name and the driver that the rest of the text has for it. */
  private static Device identify(Architecture gpu, Observations seen) {
    return Stream.concat(seen.reportedDevices().stream(), seen.mentionedDevices().stream())
        .filter(device -> device.architectures().stream().anyMatch(each -> Chips.isSame(each, gpu)))
        .findFirst()
        .map(device -> device.toBuilder().architectures(List.of(gpu)).build())
        .orElseGet(() -> Device.of(gpu));
  }

  /** A report that was cut short may have lost the name that the prose around it gives. */
  private static Device named(Device device, List<Device> mentioned) {
    return mentioned.stream()
        .filter(
            each ->
                Phrases.isNameless(device) && each.architectures().equals(device.architectures()))
        .findFirst()
        .map(each -> device.toBuilder().name(each.name()).build())
        .orElse(device);
  }

  /** Leaves out the integrated GPU that a report lists beside the one that the program uses. */
  private static List<Device> ofOneVendor(List<Device> devices, Observations seen, Clues clues) {
    boolean isHip =
        clues.mentions(Symptom.HIP)
            || Stream.concat(seen.givenBinaries().stream(), seen.fromFlags().stream())
                .flatMap(binary -> binary.targets().stream())
                .anyMatch(target -> target.vendor() == Vendor.AMD);
    Vendor wanted = isHip ? Vendor.AMD : Vendor.NVIDIA;
    List<Device> matching = devices.stream().filter(each -> each.vendor() == wanted).toList();
    return matching.isEmpty() ? devices : matching;
  }

  /** Adds what the messages say of the driver to a device that has none of its own. */
  static Device withDriver(Device device, Clues clues) {
    if (device.vendor() != Vendor.NVIDIA || device.cuda().isPresent()) {
      return device;
    }
    return device.toBuilder()
        .driver(device.driver().or(() -> clues.only(Detail.DRIVER)))
        .cuda(clues.driverCuda().filter(cuda -> device.driver().isEmpty()))
        .build();
  }
}
