package dev.kernelfit.parsers.clusters.kubernetes;

import com.google.common.base.Ascii;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.Values;
import java.util.HashMap;
import java.util.Map;

/** Reads the devices that the drivers for Dynamic Resource Allocation publish in slices. */
final class SliceDevices {
  private static final Map<String, Vendor> DRIVERS =
      Map.of("gpu.nvidia.com", Vendor.NVIDIA, "gpu.amd.com", Vendor.AMD);

  private SliceDevices() {}

  /** Spells "productName" and the "Product Name" of kubectl describe alike, without a domain. */
  static String key(String attribute) {
    return Ascii.toLowerCase(attribute.substring(attribute.indexOf('/') + 1)).replace(" ", "");
  }

  static Map<String, String> attributesOf(ApiObject device) {
    ApiObject basic = device.json().has("basic") ? device.at("basic") : device; // up to v1beta1
    Map<String, String> attributes = new HashMap<>();
    for (String group : new String[] {"attributes", "capacity"}) {
      ApiObject values = basic.at(group);
      for (String name : values.json().keySet()) {
        attributes.put(
            key(name),
            values.at(name).texts().values().stream().findFirst().orElse(values.text(name)));
      }
    }
    return attributes;
  }

  /** Adds the device's GPU, unless it is no GPU or another part of the GPU came before. */
  static void add(ToolRun node, String driver, Map<String, String> attributes) {
    String capability = attributes.getOrDefault("cudacomputecapability", "");
    Vendor vendor = capability.isEmpty() ? DRIVERS.get(driver) : Vendor.NVIDIA;
    String type = attributes.getOrDefault("type", "");
    if (vendor == null && driver.contains("gpu")) {
      node.missingGpus.add(
          Machine.Failure.of(
              Cause.UNKNOWN_DEVICE, "The devices of " + driver + " are GPUs of an unknown model."));
    }
    if (vendor == null || type.endsWith("channel") || type.equals("daemon")) {
      return;
    }
    String uuid = attributes.getOrDefault("parentuuid", attributes.get("uuid"));
    // AMD's partitions have no UUID, and share the bus id of their GPU.
    String busId = attributes.getOrDefault("pcibusid", attributes.get("pciebusid"));
    if (node.gpus.stream()
        .limit(64)
        .anyMatch(
            gpu ->
                uuid != null ? uuid.equals(gpu.uuid) : busId != null && busId.equals(gpu.busId))) {
      return;
    }
    Sighting gpu = node.add(vendor);
    gpu.uuid = uuid;
    gpu.busId = busId;
    gpu.nameByPciId(attributes.getOrDefault("deviceid", "").replace("0x", ""));
    gpu.name = attributes.getOrDefault("productname", gpu.name);
    if (type.equals("mig")) {
      gpu.mig = true;
    } else if (!type.endsWith("partition")) {
      gpu.memoryBytes = Values.bytesWithUnit(attributes.getOrDefault("memory", ""), "");
    }
    if (!capability.isEmpty()) {
      node.setArchitecture(gpu, withoutPatch(capability));
    }
    if (vendor == Vendor.NVIDIA) {
      // Versions are normalised: 580.105.08 to 580.105.8, and 580.142 to 580.142.0.
      String version = withoutPatch(attributes.getOrDefault("driverversion", ""));
      node.setDriver(version.replaceAll("\\.(?=\\d\\b)", ".0"));
      if (attributes.containsKey("cudadriverversion")) {
        node.setCuda(withoutPatch(attributes.get("cudadriverversion")));
      }
    }
  }

  private static String withoutPatch(String version) {
    return version.replaceFirst("^(\\d+\\.\\d+)\\.0$", "$1");
  }
}
