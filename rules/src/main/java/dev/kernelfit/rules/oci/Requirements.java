package dev.kernelfit.rules.oci;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.kernelfit.core.Cause;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.DriverVersion;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.facts.CudaRelease;
import dev.kernelfit.core.facts.JetPack;
import dev.kernelfit.core.tasks.Cancellation;
import dev.kernelfit.rules.Outcome;
import dev.kernelfit.rules.judgement.Check;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.judgement.Judgement;
import dev.kernelfit.rules.judgement.Problem;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.oci.Constraint.Result;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What NVIDIA's legacy hook demands of a host, by the variables of a container. */
public final class Requirements {

  private static final String DISABLE = "NVIDIA_DISABLE_REQUIRE";
  private static final String DEVICES = "NVIDIA_VISIBLE_DEVICES";
  private static final String CAPABILITIES = "NVIDIA_DRIVER_CAPABILITIES";
  private static final Set<String> TRUE_IN_GO = Set.of("1", "t", "T", "true", "True", "TRUE");
  private static final Set<String> KNOWN_CAPABILITIES =
      Set.of("all", "compute", "compat32", "display", "graphics", "ngx", "utility", "video");
  private static final Pattern CUDA_VERSION =
      Pattern.compile("v?(\\d+)(?:\\.(\\d+)(?:\\.\\d+(?:[-+].*)?)?)?");
  private static final int MOST_CONSTRAINTS = 32;

  private final GpuBinary whole;
  private final Map<String, String> variables;
  private final Device device;
  private final List<Constraint> constraints = new ArrayList<>();

  /** Takes what stands for the whole image. */
  public Requirements(GpuBinary whole, Map<String, String> variables, Device device) {
    this.whole = whole;
    this.variables = variables;
    this.device = device;
    if (TRUE_IN_GO.contains(variables.getOrDefault(DISABLE, ""))) {
      return;
    }
    new TreeMap<>(variables)
        .forEach(
            (name, value) -> {
              if (name.startsWith("NVIDIA_REQUIRE_")
                  && !name.startsWith("NVIDIA_REQUIRE_JETPACK")) {
                constraints.add(new Constraint(name, value));
              }
            });
    String cuda = variables.getOrDefault("CUDA_VERSION", "");
    if (!cuda.isEmpty() && variables.getOrDefault("NVIDIA_REQUIRE_CUDA", "").isEmpty()) {
      Matcher version = CUDA_VERSION.matcher(cuda);
      String majorMinor =
          version.matches()
              ? version.group(1) + (version.group(2) == null ? ".0" : "." + version.group(2))
              : "?";
      constraints.add(new Constraint("CUDA_VERSION", "cuda>=" + majorMinor));
    }
  }

  /** Returns why the hook refuses to start the container, or may. */
  public Optional<Check> check() {
    if (constraints.size() > MOST_CONSTRAINTS) {
      return Optional.of(
          mistake("NVIDIA_REQUIRE_*", Reason.TOO_MANY_REQUIREMENTS.of(MOST_CONSTRAINTS)));
    }
    List<Check> all = new ArrayList<>();
    constraints.forEach(constraint -> check(constraint).ifPresent(all::add));
    withoutGpu().ifPresent(all::add);
    capabilities().filter(unused -> !new HostValues(device).isJetson()).ifPresent(all::add);
    return all.stream().filter(Check::fails).findFirst().or(() -> all.stream().findFirst());
  }

  /**
   * Returns a yes with the oldest driver that meets the constraints, for a device whose driver is
   * not given.
   */
  public Optional<Check> floor() {
    HostValues host = new HostValues(device);
    return Optional.of(host)
        .filter(it -> !constraints.isEmpty() && it.branch().isEmpty() && !it.isJetson())
        .flatMap(unused -> newerDriver())
        .map(
            fix ->
                Check.of(
                    whole,
                    Judgement.loading()
                        .withMinimumDriver(Optional.of(((Fix.UpdateDriver) fix).minimum())),
                    List::of));
  }

  /** On a Jetson the runtime that elsewhere uses CDI takes CSV mode, which checks constraints. */
  public Optional<Check> inCsvMode() {
    return check()
        .filter(it -> it.fails() && new HostValues(device).isJetson())
        .map(
            it ->
                it.with(
                    it.judgement()
                        .withProblem(
                            Outcome.UNKNOWN,
                            Problem.of(
                                it.cause().orElseThrow(),
                                Reason.ONLY_IN_CSV_MODE.of(
                                    it.judgement().problem().orElseThrow().detail())))));
  }

  /** Only a value given at the start counts, as Docker and Kubernetes replace that of the image. */
  private Optional<Check> withoutGpu() {
    return Optional.ofNullable(device.environment().get(DEVICES))
        .filter(Set.of("", "void", "none")::contains)
        .map(
            unused ->
                Check.atStart(
                    whole,
                    Problem.of(Cause.NO_DEVICE, Reason.HIDES_EVERY_GPU.of(DEVICES)),
                    List.of(new Fix.SetVariable(DEVICES, "all", true))));
  }

  private Optional<Check> check(Constraint constraint) {
    HostValues host = new HostValues(device);
    Set<Result> results = results(constraint, host.likely(constraint));
    if (results.equals(Set.of(Result.MET))) {
      return Optional.empty();
    }
    String name = constraint.variable();
    Set<Result> possible = results(constraint, host.possible(constraint));
    if (possible.contains(Result.MET)) {
      boolean dependsOnGpu = results(constraint, host.onOneDriver(constraint)).size() > 1;
      Problem doubt =
          dependsOnGpu
              ? Problem.of(Cause.UNKNOWN_DEVICE, Reason.REQUIREMENT_DEPENDS_ON_GPU.of(name))
              : Problem.of(Cause.UNKNOWN_DRIVER, Reason.REQUIREMENT_DEPENDS_ON_DRIVER.of(name));
      return Optional.of(Check.atStart(whole, doubt, List.of()));
    }
    if (!possible.contains(Result.UNMET)) {
      return Optional.of(mistake(name, Reason.MALFORMED_REQUIREMENT.of(name)));
    }
    List<Fix> fixes = new ArrayList<>();
    (host.isJetson() ? newerJetPack() : newerDriver()).ifPresent(fixes::add);
    fixes.add(new Fix.SetVariable(DISABLE, "1", false));
    return Optional.of(
        refusal(Reason.UNMET_REQUIREMENT.of(name, constraint.message(Result.UNMET)), fixes));
  }

  private static Set<Result> results(Constraint constraint, List<Map<String, String>> hosts) {
    Set<Result> results = EnumSet.noneOf(Result.class);
    for (Map<String, String> host : hosts) {
      Cancellation.stopIfInterrupted();
      results.add(constraint.on(host));
    }
    return results;
  }

  private Check mistake(String variable, Detail detail) {
    return refusal(
        detail, List.of(new Fix.Advice("mend-image", "Correct " + variable + " in the image.")));
  }

  private Check refusal(Detail detail, List<Fix> fixes) {
    return Check.atStart(whole, Problem.of(Cause.CONTAINER_REQUIREMENT, detail), fixes);
  }

  /** Returns the oldest driver from which on every one for this GPU meets all constraints. */
  private Optional<Fix> newerDriver() {
    HostValues host = new HostValues(device);
    Optional<DriverVersion> last = host.lastDriver();
    Optional<Fix> oldest = Optional.empty();
    for (CudaRelease release : Lists.reverse(CudaRelease.all())) {
      if (last.filter(it -> it.branch() < release.branch()).isPresent()) {
        continue;
      }
      DriverVersion driver = release.firstDriver(HostOs.LINUX);
      Toolkit cuda = Toolkit.of(release.major(), release.minor());
      if (host.branch().filter(branch -> branch >= release.branch()).isPresent()
          || !areMetBy(device.toBuilder().driver(driver).cuda(cuda).build())) {
        break;
      }
      oldest = Optional.of(new Fix.UpdateDriver(driver, last));
    }
    return oldest;
  }

  private Optional<Fix> newerJetPack() {
    return JetPack.of((ComputeCapability) device.architectures().get(0)).stream()
        .filter(it -> areMetBy(device.toBuilder().driver(it.driver()).cuda(it.cuda()).build()))
        .findFirst()
        .map(it -> new Fix.UpdateJetPack(it.name(), it.cuda()));
  }

  private boolean areMetBy(Device updated) {
    HostValues host = new HostValues(updated);
    return constraints.stream()
        .allMatch(it -> results(it, host.likely(it)).equals(Set.of(Result.MET)));
  }

  /** A value replaces the default, and only "compute" brings libcuda. */
  private Optional<Check> capabilities() {
    String value = variables.getOrDefault(CAPABILITIES, "");
    List<String> names = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(value);
    List<String> unknown = names.stream().filter(it -> !KNOWN_CAPABILITIES.contains(it)).toList();
    if (names.isEmpty()
        || names.contains("all")
        || (names.contains("compute") && unknown.isEmpty())) {
      return Optional.empty();
    }
    return Optional.of(
        refusal(
            (unknown.isEmpty() ? Reason.NO_COMPUTE_CAPABILITY : Reason.UNKNOWN_CAPABILITY)
                .of(CAPABILITIES, unknown),
            List.of(new Fix.SetVariable(CAPABILITIES, "all", true))));
  }
}
