package dev.kernelfit.rules.engine;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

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
import dev.kernelfit.core.Unread;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.code.DeviceProfiles;
import dev.kernelfit.rules.code.Platform;
import dev.kernelfit.rules.judgement.Reason;
import dev.kernelfit.rules.libraries.Application;
import dev.kernelfit.rules.libraries.Applications;
import dev.kernelfit.rules.libraries.ImmutableWorkload;
import dev.kernelfit.rules.libraries.Workload;
import dev.kernelfit.rules.oci.LibcudaSearch;
import dev.kernelfit.rules.oci.Platforms;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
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
  private final Map<GpuBinary, Inventory> inputOf = new IdentityHashMap<>();
  private final List<Subject> subjects = new ArrayList<>();
  private final List<Skipped> skipped = new ArrayList<>();
  private final List<String> unused = new ArrayList<>();
  private final Set<Inventory> dependencies = Sets.newIdentityHashSet();

  /** A file that was not read, and the name of its input. */
  public record Skipped(Unread file, String input) {}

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
    dependencies.addAll(workload.dependencies());
    for (Inventory input : applications.inventories()) {
      input.binaries().forEach(file -> inputOf.putIfAbsent(file, input));
    }
    named.forEach(input -> add(input, true));
    unnamed.forEach(input -> add(input, false));
    for (Inventory folder : workload.libraryPath()) {
      folder.unread().stream()
          .filter(file -> file.name().equals(folder.name()) || applications.isNeeded(file))
          .forEach(file -> skipped.add(new Skipped(file, folder.name())));
    }
  }

  /** Returns the verdict of a binary that is taken on its own. */
  public static FileVerdict alone(GpuBinary file, Device device) {
    return new Engine(List.of(Inventory.of(file))).judge(device).get(0);
  }

  private void add(Inventory input, boolean isNamed) {
    input.unread().forEach(file -> skipped.add(new Skipped(file, input.name())));
    List<GpuBinary> files = new ArrayList<>(input.binaries());
    files.removeIf(file -> !applications.of(file).isSubject(file));
    if (isNamed
        && files.isEmpty()
        && input.binaries().stream().anyMatch(it -> applications.of(it).isNarrowed())) {
      unused.add(input.name());
    } else if (isNamed) {
      files.addAll(standIns(input, files));
    }
    for (GpuBinary file : files) {
      Application application = applications.of(file);
      boolean isBinding = !Platform.mayHaveKernels(file) && !application.isRequired(file);
      subjects.add(
          new Subject(file, input.name(), isNamed, isBinding, application.listedNeeds(file)));
    }
  }

  /**
   * Nothing passes for want of an answer, and an image without GPU code may still fail to start.
   */
  private List<GpuBinary> standIns(Inventory input, List<GpuBinary> judged) {
    if (input.unread().stream().anyMatch(it -> it.kind() != Unread.Kind.HARMLESS)) {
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

  /** Returns the files that were not read, and may matter. */
  public List<Skipped> skipped() {
    return skipped;
  }

  /** Returns the names of the inputs of which the entry loads no GPU code. */
  public List<String> unused() {
    return unused;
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
    Map<Subject, FileVerdict> verdicts = new IdentityHashMap<>();
    List<FileVerdict> here = new ArrayList<>();
    Multimaps.index(subjects, it -> applications.of(it.file()))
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
              for (FileVerdict verdict :
                  launch.judge(List.copyOf(files), platforms, workload.containerMode())) {
                if (platforms.filter(Platforms::takesAnother).isPresent()) {
                  verdicts.put(
                      verdict.subject(),
                      verdict.as(Standing.Role.ALTERNATIVE.because(Reason.FOR_OTHER_HOST)));
                } else {
                  here.add(verdict);
                }
              }
            });
    Roles roles = new Roles(applications, here);
    here.forEach(verdict -> verdicts.put(verdict.subject(), verdict.as(roles.of(verdict))));
    return subjects.stream().map(it -> requireNonNull(verdicts.get(it)).on(given)).toList();
  }

  private Optional<String> supplier(GpuBinary file, Application application) {
    return Optional.ofNullable(inputOf.get(file))
        .filter(dependencies::contains)
        .map(Inventory::name)
        .or(() -> application.suppliedAs(file));
  }
}
