package dev.kernelfit.parsers.nvidia;

import dev.kernelfit.core.Cause;
import dev.kernelfit.core.Machine;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.parsers.nvidia.SmiFields.Field;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.ReportParser;
import dev.kernelfit.parsers.text.Sighting;
import dev.kernelfit.parsers.text.ToolRun;
import dev.kernelfit.parsers.text.ToolRuns;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads {@code nvidia-smi -q -x}. No DTD or entity is ever loaded. */
public final class SmiXmlParser implements ReportParser {
  private static final String ROOT = "<nvidia_smi_log>";

  // By path below the root, which keeps the memory of MIG devices apart from the GPU's.
  private static final Map<String, Field> FIELDS =
      Map.ofEntries(
          Map.entry("driver_version", Field.DRIVER),
          Map.entry("kmd_version", Field.DRIVER),
          Map.entry("cuda_version", Field.CUDA),
          Map.entry("cuda_umd_version", Field.CUDA),
          Map.entry("attached_gpus", Field.COUNT),
          Map.entry("gpu/product_name", Field.NAME),
          Map.entry("gpu/product_architecture", Field.GENERATION),
          Map.entry("gpu/persistence_mode", Field.PERSISTENCE),
          Map.entry("gpu/mig_mode/current_mig", Field.MIG),
          Map.entry("gpu/driver_model/current_dm", Field.DRIVER_MODEL),
          Map.entry("gpu/uuid", Field.UUID),
          Map.entry("gpu/pci/pci_device_id", Field.PCI_ID),
          Map.entry("gpu/pci/pci_bus_id", Field.BUS_ID),
          Map.entry("gpu/fb_memory_usage/total", Field.MEMORY),
          Map.entry("gpu/memory_usage/total", Field.MEMORY),
          Map.entry("gpu/compute_mode", Field.COMPUTE_MODE));
  private static final int DEEPEST_FIELD = 3;

  @Override
  public List<ToolRun> parse(Paste paste) {
    String text = paste.flat();
    int start = text.indexOf(ROOT);
    if (start < 0 && !paste.contains("<gpu id=")) {
      return List.of();
    }
    // Reading starts at the root, below any prose and the DOCTYPE. An excerpt gets a root.
    String addedRoot = start < 0 ? ROOT : "";
    if (start < 0) {
      int driver = text.indexOf("<driver_version>");
      start = Math.min(text.indexOf("<gpu id="), driver < 0 ? text.length() : driver);
    }
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    ToolRuns runs = new ToolRuns("nvidia-smi -q -x", Vendor.NVIDIA);
    while (start >= 0) {
      int next = text.indexOf(ROOT, start + 1);
      String document = addedRoot + text.substring(start, next < 0 ? text.length() : next);
      read(factory, document, runs.start(start));
      start = next;
    }
    return runs.finish();
  }

  private static void read(XMLInputFactory factory, String document, ToolRun listing) {
    Map<Field, String> machine = new EnumMap<>(Field.class);
    List<Map<Field, String>> gpus = new ArrayList<>();
    try {
      XMLStreamReader xml = factory.createXMLStreamReader(new StringReader(document));
      xml.nextTag();
      readElements(xml, machine, gpus);
    } catch (XMLStreamException e) {
      listing.missingGpus.add(
          Machine.Failure.of(
              Cause.UNKNOWN_DEVICE,
              listing.format
                  + ": the XML is cut short or damaged; only what comes before is read."));
    }
    SmiFields.record(machine, listing, new Sighting());
    gpus.forEach(fields -> SmiFields.record(fields, listing, listing.add(Vendor.NVIDIA)));
  }

  private static void readElements(
      XMLStreamReader xml, Map<Field, String> machine, List<Map<Field, String>> gpus)
      throws XMLStreamException {
    List<String> path = new ArrayList<>();
    while (true) {
      Cancellation.stopIfInterrupted();
      int event = xml.next();
      if (event == XMLStreamConstants.START_ELEMENT) {
        path.add(xml.getLocalName());
        String key = path.size() <= DEEPEST_FIELD ? String.join("/", path) : "";
        Field field = FIELDS.get(key);
        if (key.equals("gpu")) {
          ToolRun.checkCount(gpus.size() + 1);
          gpus.add(new EnumMap<>(Field.class));
        } else if (field != null) {
          Map<Field, String> fields = path.size() == 1 ? machine : gpus.get(gpus.size() - 1);
          fields.put(field, xml.getElementText().strip());
          path.remove(path.size() - 1);
        }
      } else if (event == XMLStreamConstants.END_ELEMENT) {
        if (path.isEmpty()) {
          return;
        }
        path.remove(path.size() - 1);
      }
    }
  }
}
