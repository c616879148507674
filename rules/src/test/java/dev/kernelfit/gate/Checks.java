package dev.kernelfit.gate;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.Fleet;
import dev.kernelfit.rules.Note;
import dev.kernelfit.rules.Verdict;
import java.util.List;

/** Short ways to run a check on one GPU, and to read its first verdict. */
final class Checks {
  private Checks() {}

  static Gate on(Device device) {
    return Gate.forFleet(Fleet.of(List.of(device)));
  }

  /** Takes an AMD processor, or what {@link Images#gpu} does. */
  static Gate on(String gpu) {
    return on(gpu.startsWith("gfx") ? Device.of(Architecture.parse(gpu)) : Images.gpu(gpu));
  }

  /** Checks a folder named app. */
  static GateResult run(Gate gate, LinkedFile... files) {
    return gate.check(List.of(LinkedFile.folder("app", files)));
  }

  static Verdict first(GateResult result) {
    return result.rows().get(0).verdict();
  }

  static List<String> fixes(GateResult result) {
    return first(result).fixes().stream().map(Fix::id).toList();
  }

  static List<String> notes(GateResult result) {
    return first(result).notes().stream().map(Note::id).toList();
  }
}
