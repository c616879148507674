package dev.kernelfit.diagnosis.evidence;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.facts.GfxProcessor;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.parsers.devices.fleet.FleetSources;
import dev.kernelfit.parsers.devices.host.LoaderVariables;
import dev.kernelfit.parsers.devices.names.GpuMentions;
import dev.kernelfit.parsers.errors.ErrorParser;
import dev.kernelfit.parsers.errors.Excerpt;
import dev.kernelfit.parsers.errors.InstalledPackages;
import dev.kernelfit.parsers.flags.FlagReader;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.TextFiles;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the parsers found in one text, and what the caller gave beside it.
 *
 * @param fromFlags what the compile line in the text would build
 * @param reportedDevices the GPUs of the reports in the text
 * @param mentionedDevices the GPUs that the text only names
 * @param variables the environment variables that the text sets
 */
public record Observations(
    List<Symptom> symptoms,
    InstalledPackages packages,
    Inventory application,
    Optional<GpuBinary> fromFlags,
    List<Device> givenDevices,
    List<Device> reportedDevices,
    List<Device> mentionedDevices,
    Map<String, String> variables) {

  // Not in a flag or a list, where it would be a target.
  private static final Pattern AMD_GPU =
      Pattern.compile("(?<![^\\s(])(?<!gfx\\w{3,4}[;,]? )gfx[\\da-f]{3,4}(?![\\w-]|[;, ]+gfx)");

  public static Observations of(CharSequence text, Inventory application, List<Device> devices) {
    if (text.length() > TextFiles.MAX_BYTES) {
      throw new InvalidInputException(
          "the text is larger than " + (TextFiles.MAX_BYTES >> 20) + " MiB, the limit for text");
    }
    String clean = Paste.clean(Excerpt.of(text));
    List<Symptom> symptoms = ErrorParser.parse(clean);
    return new Observations(
        symptoms,
        InstalledPackages.in(clean),
        application,
        application.binaries().isEmpty() ? compileLine(clean) : Optional.empty(),
        List.copyOf(devices),
        devices.isEmpty() ? FleetSources.devicesIn(clean) : List.of(),
        devices.isEmpty() ? mentions(clean, new Clues(symptoms)) : List.of(),
        LoaderVariables.setIn(clean));
  }

  List<GpuBinary> givenBinaries() {
    return application.binaries();
  }

  private static List<Device> mentions(String text, Clues clues) {
    Map<Object, Device> devices = new LinkedHashMap<>();
    boolean namesTargets =
        !clues.all(Detail.BUILT_FOR).isEmpty()
            || !clues.withRole(Symptom.Role.BUILD_FAILURE).isEmpty();
    Stream<Device> byProcessor =
        AMD_GPU
            .matcher(namesTargets ? "" : text)
            .results()
            .map(MatchResult::group)
            .distinct()
            .filter(name -> GfxProcessor.named(name).isPresent())
            .map(name -> Device.of(Architecture.parse(name)));
    Stream.concat(GpuMentions.find(text).stream(), byProcessor)
        .forEach(device -> devices.putIfAbsent(device.architectures(), device));
    return List.copyOf(devices.values());
  }

  private static Optional<GpuBinary> compileLine(String text) {
    return FlagReader.find(text).filter(flags -> flags.hasBinary()).map(flags -> flags.binary());
  }
}
