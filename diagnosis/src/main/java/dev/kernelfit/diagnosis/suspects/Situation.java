package dev.kernelfit.diagnosis.suspects;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GfxArchitecture;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.facts.GfxProcessor;
import dev.kernelfit.core.facts.Table;
import dev.kernelfit.diagnosis.evidence.Evidence;
import dev.kernelfit.diagnosis.evidence.NamedLibraries;
import dev.kernelfit.diagnosis.evidence.Phrases;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.parsers.flags.spelling.Spelling;
import dev.kernelfit.rules.Compat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One symptom amid the rest of the evidence: what the tables' conditions and values refer to. */
public record Situation(Symptom symptom, Evidence evidence) {
  private static final List<Table.Row> SPEEDS =
      Table.read(Situation.class.getResourceAsStream("speeds.tsv"));

  /** Returns whether every condition in a row's {@code when} holds. */
  boolean fits(Table.Row row) {
    return row.list("when").stream()
        .allMatch(each -> each.startsWith("!") ? !holds(each.substring(1)) : holds(each));
  }

  /** The head of suspects.tsv says what each condition means. */
  private boolean holds(String condition) {
    int colon = condition.indexOf(':');
    String value = condition.substring(colon + 1);
    return switch (colon < 0 ? condition : condition.substring(0, colon)) {
      case "by" -> symptom.tool().equals(value);
      case "tool" -> evidence.clues().mentions(value);
      case "says" ->
          Pattern.compile(value, Pattern.CASE_INSENSITIVE).matcher(symptom.quote()).find();
      case "installed" -> evidence.isInstalled();
      case "is" -> evidence.capability().equals(Optional.of(ComputeCapability.parse(value)));
      case "with" -> evidence.clues().has(Symptom.Kind.valueOf(value));
      case "below" ->
          evidence
              .capability()
              .filter(gpu -> gpu.compareTo(ComputeCapability.parse(value)) < 0)
              .isPresent();
      case "knows" -> value(value).isPresent();
      case "too-old" -> compareGpuTo(Detail.MINIMUM).filter(order -> order < 0).isPresent();
      case "ran-as-older" -> compareGpuTo(Detail.RAN_AS).filter(order -> order > 0).isPresent();
      case "windows" -> libraries().isOnWindows();
      case "macos" -> libraries().areDylibs();
      case "link" -> libraries().areLinks();
      case "driver-cuda" -> !evidence.clues().all(Detail.DRIVER_CUDA).isEmpty();
      case "targets-fit" -> evidence.targetsFit();
      case "gpu-work" ->
          !evidence.devices().isEmpty()
              || !evidence.binaries().isEmpty()
              || evidence.clues().has(Symptom.Kind.USES_CUDA_FORTRAN);
      case "impossible-speed" -> impossibleSpeed().isPresent();
      case "lacks-feature" -> MissingFeature.of(evidence).isPresent();
      case "display" -> evidence.device().filter(Situation::mayDriveDisplay).isPresent();
      default -> throw new IllegalStateException("unknown condition " + condition);
    };
  }

  /** Returns an explanation with its values filled in. */
  public String fill(String template) {
    return Templates.fill(template, this::value);
  }

  private Optional<?> value(String name) {
    return switch (name) {
      case "gpu" -> evidence.device().map(Phrases::device);
      case "which-gpu" -> evidence.device().map(Phrases::introduce);
      case "capability" -> evidence.capability();
      case "processor" -> processor().map(GfxProcessor::name);
      case "override" -> processor().flatMap(Situation::override);
      case "ran-as" -> symptom.get(Detail.RAN_AS);
      case "minimum" -> symptom.get(Detail.MINIMUM);
      case "cmake-target" -> evidence.capability().map(GencodeTarget::cubin).map(Spelling::number);
      case "nvhpc-flag" -> evidence.capability().map(Spelling::nvhpc);
      case "wanted-cuda" -> libraries().complaints().only(Detail.WANTED_CUDA);
      case "library" -> libraries().names();
      case "folder" -> symptom.get(Detail.FOLDER);
      case "package" -> evidence.packages().suspect().or(() -> Optional.of("the package"));
      case "extension" ->
          Stream.concat(
                  evidence.packages().atWork().stream(),
                  evidence.packages().versioned().stream().map(SoftwarePackage::name))
              .filter(it -> !it.startsWith("torch"))
              .findFirst()
              .or(() -> Optional.of("the extension"));
      case "other-cuda" ->
          evidence
              .clues()
              .toolkit()
              .filter(
                  own -> libraries().cuda().filter(it -> it.major() != own.major()).isPresent());
      case "wheel" -> evidence.clues().toolkit().map(cuda -> "cu" + cuda.major() + cuda.minor());
      case "needed-by" -> libraries().complaints().only(Detail.NEEDED_BY);
      case "products" -> libraries().products();
      case "supply" -> libraries().supply();
      case "driver" -> evidence.clues().only(Detail.DRIVER);
      case "speed" -> impossibleSpeed().map(Math::round);
      case "launch-limits" -> evidence.capability().flatMap(Phrases::launchLimits);
      default -> throw new IllegalStateException("unknown value " + name);
    };
  }

  private NamedLibraries libraries() {
    return NamedLibraries.of(symptom, evidence);
  }

  private Optional<Integer> compareGpuTo(Detail<ComputeCapability> other) {
    return evidence.capability().flatMap(gpu -> symptom.get(other).map(gpu::compareTo));
  }

  private Optional<GfxProcessor> processor() {
    return evidence
        .device()
        .map(device -> device.architectures().get(0))
        .flatMap(
            it ->
                it instanceof GfxArchitecture gfx
                    ? GfxProcessor.named(gfx.processor())
                    : Optional.empty());
  }

  /** Asks the rules how the GPU could run the code of its family's first, which libraries have. */
  private static Optional<String> override(GfxProcessor gpu) {
    Device device = Device.of(Architecture.parse(gpu.name()));
    return GfxProcessor.all().stream()
        .filter(each -> each.generic().isPresent() && each.generic().equals(gpu.generic()))
        .limit(1)
        .map(first -> GpuBinary.of(List.of(Target.parse(first.name()))))
        .flatMap(binary -> Compat.check(binary, device).fixes().stream())
        .flatMap(
            fix ->
                fix instanceof Fix.SetVariable it
                    ? Stream.of(it.name() + "=" + it.value())
                    : Stream.empty())
        .findFirst();
  }

  /** Returns a speed that the program measured and that its GPU cannot reach, in GFLOPS. */
  private Optional<Double> impossibleSpeed() {
    return evidence.clues().all(Detail.GFLOPS).stream()
        .filter(speed -> evidence.capability().filter(gpu -> isBeyond(gpu, speed)).isPresent())
        .findFirst();
  }

  private static boolean isBeyond(ComputeCapability gpu, double gflops) {
    return SPEEDS.stream()
        .anyMatch(
            row -> row.number("major") == gpu.major() && gflops > row.number("unreached_gflops"));
  }

  private static boolean mayDriveDisplay(Device device) {
    boolean isDisplayCard = device.name().toLowerCase(Locale.ROOT).contains("geforce");
    return device.watchdog().orElse(device.driverModel().map("WDDM"::equals).orElse(isDisplayCard));
  }
}
