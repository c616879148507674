package dev.kernelfit.rules.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.CharMatcher;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Region;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.VariantName;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.Role;
import dev.kernelfit.rules.code.DeviceProfiles;
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.fixes.OtherBuilds;
import dev.kernelfit.rules.judgement.Assumption;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.Application;
import dev.kernelfit.rules.libraries.Applications;
import dev.kernelfit.rules.libraries.ImmutableWorkload;
import dev.kernelfit.rules.libraries.Workload;
import dev.kernelfit.rules.oci.LibcudaSearch;
import dev.kernelfit.rules.oci.Platforms;
import dev.kernelfit.rules.wording.NamedPackages;
import dev.kernelfit.rules.wording.Sentences;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Judges inputs on devices. Every verdict comes from here, whoever asks. It knows no policy. Not
 * thread-safe, though its verdicts are.
 */
public final class Engine {
  private final Workload workload;
  private final Applications applications;
  private final LibcudaSearch libcudas;
  private final IdentityHashMap<GpuBinary, Inventory> inputOf = new IdentityHashMap<>();
  private final List<Subject> subjects = new ArrayList<>();
  private final List<Skipped> skipped = new ArrayList<>();

  private final Bystanders bystanders;
  private final IdentityHashMap<GpuBinary, String> fileNames = new IdentityHashMap<>();
  private final IdentityHashMap<GpuBinary, VariantName> paths = new IdentityHashMap<>();
  private final Set<Inventory> artifacts = Sets.newIdentityHashSet();
  private final Set<Inventory> dependencies = Sets.newIdentityHashSet();

  /**
   * A file that gets no verdict.
   *
   * @param isBystander whether it would not be loaded, whatever it holds
   */
  public record Skipped(
      Unread file, String input, Optional<SoftwarePackage> owner, boolean isBystander) {}

  public Engine(List<Inventory> named) {
    this(named, ImmutableWorkload.of());
  }

  /** Throws an {@link InvalidInputException} if the entry names no program, or several. */
  public Engine(List<Inventory> named, Workload workload) {
    this.workload = workload;
    List<Inventory> unnamed =
        ImmutableList.copyOf(Iterables.concat(workload.artifacts(), workload.dependencies()));
    applications =
        new Applications(ImmutableList.copyOf(Iterables.concat(named, unnamed)), workload);
    libcudas = new LibcudaSearch(applications);
    bystanders = new Bystanders(applications.inventories());
    dependencies.addAll(workload.dependencies());
    artifacts.addAll(workload.artifacts());
    for (Inventory input : applications.inventories()) {
      input.binaries().forEach(file -> inputOf.putIfAbsent(file, input));
    }
    named.forEach(input -> add(input, true));
    unnamed.forEach(input -> add(input, false));
    for (Inventory folder : workload.libraryPath()) {
      folder.unread().stream()
          .filter(file -> file.name().equals(folder.name()) || applications.isNeeded(file))
          .forEach(file -> skip(file, folder));
    }
  }

  /** Returns the verdict of a binary that is taken on its own. */
  public static FileVerdict alone(GpuBinary file, Device device) {
    return new Engine(List.of(Inventory.of(file))).judge(device).get(0);
  }

  private void add(Inventory input, boolean isNamed) {
    for (Unread file : input.unread()) {
      if (bystanders.isCached(file.location(), input.name())) {
        passOver(file.location(), Reason.IN_A_CACHE, input);
      } else if (applications.isOutOfReach(file, input)) {
        passOver(file.location(), Reason.OUT_OF_REACH, input);
      } else {
        skip(file, input);
      }
    }
    input.binaries().stream()
        .filter(file -> applications.of(file).isUnreached(file))
        .forEach(file -> passOver(file.location(), Reason.OUT_OF_REACH, input));
    List<GpuBinary> files = new ArrayList<>(input.binaries());
    files.removeIf(file -> !applications.of(file).isSubject(file));
    if (isNamed && input.binaries().stream().noneMatch(it -> applications.of(it).isNarrowed())) {
      files.addAll(standIns(input, files));
    }
    for (GpuBinary file : files) {
      Application application = applications.of(file);
      boolean isBinding = !Platform.mayHaveKernels(file) && !application.isRequired(file);
      subjects.add(
          new Subject(
              file,
              input.name(),
              isNamed,
              isBinding,
              application.listedNeeds(file),
              applications.packages().of(file),
              applications.packages().unitOf(file)));
    }
  }

  private void skip(Unread file, Inventory input) {
    skipped.add(
        new Skipped(
            file, input.name(), Optional.ofNullable(input.owners().get(file.location())), false));
  }

  private void passOver(Location file, Reason why, Inventory input) {
    skipped.add(
        new Skipped(
            Unread.of(file, Unread.Kind.HARMLESS, Sentences.of(why.of())),
            input.name(),
            Optional.ofNullable(input.owners().get(file)),
            true));
  }

  /**
   * Nothing passes for want of an answer, and an image without GPU code may still fail to start.
   */
  private List<GpuBinary> standIns(Inventory input, List<GpuBinary> judged) {
    if (input.unread().stream()
        .anyMatch(
            it ->
                it.kind() != Unread.Kind.HARMLESS
                    && !bystanders.isCached(it.location(), input.name()))) {
      return List.of();
    }
    if (!input.containerImages().isEmpty()) {
      Set<Location> served =
          judged.stream()
              .flatMap(file -> applications.of(file).image().stream())
              .map(ContainerImage::root)
              .collect(toSet());
      return input.containerImages().stream()
          .map(ContainerImage::root)
          .filter(root -> !served.contains(root))
          .map(root -> GpuBinary.builder(root).build())
          .toList();
    }
    boolean isOneFile =
        input.binaries().size() == 1 && input.binaries().get(0).name().equals(input.name());
    return !judged.isEmpty()
        ? List.of()
        : isOneFile
            ? input.binaries()
            : List.of(GpuBinary.builder(Location.of(input.name())).build());
  }

  /** Returns the files that get verdicts, in the order of the inputs. */
  public List<Subject> subjects() {
    return subjects;
  }

  /** Returns where the build files among the inputs set their targets. */
  public List<Region> regions() {
    return applications.inventories().stream().flatMap(input -> input.regions().stream()).toList();
  }

  /** Returns the files that get no verdict. Those that are not harmless may decide the answer. */
  public List<Skipped> skipped() {
    return skipped;
  }

  /** Returns the name of the input, or of the folder of the library path, that a file lies in. */
  public String inputOf(GpuBinary file) {
    return Optional.ofNullable(inputOf.get(file)).map(Inventory::name).orElse(file.name());
  }

  /** Returns the GPU libraries that any file of the inputs needs. */
  public List<Need> needs(GpuBinary file) {
    return applications.of(file).listedNeeds(file);
  }

  /** Returns a verdict for each of the {@link #subjects}, in their order. */
  public List<FileVerdict> judge(Device given) {
    Device device = DeviceProfiles.of(given);
    IdentityHashMap<Subject, FileVerdict> verdicts = new IdentityHashMap<>();

    Applications started = applications.on(device.vendor());
    Multimaps.index(subjects, it -> started.of(it.file()))
        .asMap()
        .forEach(
            (application, files) -> {
              Launch launch =
                  new Launch(
                      application,
                      libcudas,
                      device,
                      as -> new Chains(application, as, file -> supplier(file, application)));
              Optional<Platforms> platforms =
                  application
                      .image()
                      .map(image -> new Platforms(applications.inventories(), image, device));
              List<FileVerdict> judged =
                  launch.judge(List.copyOf(files), platforms, workload.containerMode());
              List<FileVerdict> withRoles =
                  platforms.filter(Platforms::takesAnother).isPresent()
                      ? judged.stream()
                          .map(it -> it.as(Standing.excused(Role.ALTERNATIVE, Reason.OTHER_IMAGE)))
                          .toList()
                      : new Roles(
                              application,
                              applications.packages(),
                              bystanders,
                              counterparts(judged),
                              judged)
                          .assign();
              withRoles.forEach(it -> verdicts.put(it.subject(), withWhatIsNotKnown(it)));
            });
    return subjects.stream().map(it -> requireNonNull(verdicts.get(it)).on(given)).toList();
  }

  private Counterparts counterparts(List<FileVerdict> judged) {
    List<FileVerdict> files =
        judged.size() < 2
            ? List.of()
            : judged.stream()
                .filter(it -> isFile(it.binary()) && bystanders.of(it.subject()).isEmpty())
                .toList();
    return new Counterparts(
        files,
        file ->
            fileNames.computeIfAbsent(
                file, it -> VariantName.of(it.location().fileName()).onAnyPlatform()),
        file -> paths.computeIfAbsent(file, it -> VariantName.of(it.name())));
  }

  /** What flags or a list of targets describe has no path to compare. */
  private static boolean isFile(GpuBinary binary) {
    return binary.buildTool().isEmpty() && CharMatcher.anyOf("./").matchesAnyOf(binary.name());
  }

  private FileVerdict withWhatIsNotKnown(FileVerdict verdict) {
    Inventory input = inputOf.get(verdict.binary());
    if (input == null || input.knowsPackages()) {
      return verdict;
    }
    if (verdict.loads()) {
      return applications
              .of(verdict.binary())
              .image()
              .filter(it -> !it.command().isEmpty())
              .isPresent()
          ? verdict.assuming(Assumption.COMMAND_NOT_KNOWN.of(input.name()))
          : verdict;
    }
    return input.binaries().size() > 1
        ? verdict.assuming(Assumption.PACKAGES_NOT_KNOWN.of(input.name()))
        : verdict;
  }

  /** Returns what to get another build of, if the reader is not the one who builds this file. */
  private Optional<OtherBuilds.Maker> supplier(GpuBinary file, Application application) {
    Optional<Inventory> input = Optional.ofNullable(inputOf.get(file));
    boolean isOwnJar =
        input.filter(artifacts::contains).isPresent() && file.location().parts().size() <= 2;
    Optional<SoftwarePackage> owner = applications.packages().of(file).filter(unused -> !isOwnJar);
    return owner
        .map(Object::toString)
        .or(() -> input.filter(dependencies::contains).map(Inventory::name))
        .or(() -> NamedPackages.newest(file).map(unused -> file.location().parts().get(0)))
        .or(() -> application.suppliedAs(file))
        .map(name -> new OtherBuilds.Maker(name, owner));
  }
}
