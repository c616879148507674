package dev.kernelfit.diagnosis.evidence;

import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.parsers.devices.fleet.FleetSources;
import dev.kernelfit.parsers.devices.host.LoaderVariables;
import dev.kernelfit.parsers.devices.names.GpuMentions;
import dev.kernelfit.parsers.errors.ErrorParser;
import dev.kernelfit.parsers.errors.Excerpt;
import dev.kernelfit.parsers.flags.FlagReader;
import dev.kernelfit.parsers.text.Paste;
import dev.kernelfit.parsers.text.TextFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
    List<GpuBinary> givenBinaries,
    Optional<GpuBinary> fromFlags,
    List<Device> givenDevices,
    List<Device> reportedDevices,
    List<Device> mentionedDevices,
    Map<String, String> variables) {

  public static Observations of(CharSequence text, List<GpuBinary> binaries, List<Device> devices) {
    if (text.length() > TextFiles.MAX_BYTES) {
      throw new InvalidInputException(
          "the text is larger than " + (TextFiles.MAX_BYTES >> 20) + " MiB, the limit for text");
    }
    String clean = Paste.clean(Excerpt.of(text));
    return new Observations(
        ErrorParser.parse(clean),
        List.copyOf(binaries),
        binaries.isEmpty() ? compileLine(clean) : Optional.empty(),
        List.copyOf(devices),
        devices.isEmpty() ? FleetSources.devicesIn(clean) : List.of(),
        devices.isEmpty() ? GpuMentions.find(clean) : List.of(),
        LoaderVariables.setIn(clean));
  }

  private static Optional<GpuBinary> compileLine(String text) {
    return FlagReader.find(text).filter(flags -> flags.hasBinary()).map(flags -> flags.binary());
  }
}
