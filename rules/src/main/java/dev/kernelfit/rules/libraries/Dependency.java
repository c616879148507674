package dev.kernelfit.rules.libraries;

import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.core.facts.JavaCppJars;
import dev.kernelfit.rules.Need;
import dev.kernelfit.rules.judgement.Detail;
import dev.kernelfit.rules.libraries.DeclaredNeeds.Kind;
import dev.kernelfit.rules.wording.Sentences;
import java.util.Map;
import java.util.Optional;

/**
 * One library that a file asks for, and what became of the search.
 *
 * @param known what the tables say of its name
 * @param found the file that it gets, if its state is {@code FOUND}
 * @param unread the file of that name, if its state is {@code UNREAD}
 * @param remark what is wrong with a file that came close
 */
public record Dependency(
    String name,
    Kind kind,
    Optional<GpuLibrary> known,
    State state,
    Optional<GpuBinary> found,
    Optional<Unread> unread,
    Optional<Detail> remark) {

  /** How a search ended. */
  public enum State {
    FOUND,
    /** A file of that name is there, and is damaged or was not examined. */
    UNREAD,
    /** The host's driver supplies it. */
    DRIVER,
    /** It is not found, and nothing says that it is a GPU library or the application's own. */
    SYSTEM,
    /** It is not found, and the machine may have it. */
    ELSEWHERE,
    /** It is not found where it has to be, or the loader takes a file that does not fit. */
    MISSING
  }

  /** Returns whether it is one of its user's needs, or only a step on the way to others. */
  boolean isNeed() {
    return known.isPresent()
        || state == State.ELSEWHERE
        || state == State.MISSING
        || found.filter(GpuBinary::mayHaveGpuCode).isPresent();
  }

  public boolean isUnmet() {
    return state == State.ELSEWHERE || state == State.MISSING;
  }

  /** Returns whether it was not read, and is the application's own or a framework's. */
  public boolean mayHoldUsersKernels() {
    return found.isEmpty()
        && known.map(it -> it.vendor().isEmpty()).orElseGet(() -> Resolver.isUnversioned(name));
  }

  /** Returns the library, if a GPU vendor makes it and its driver does not bring it. */
  public Optional<GpuLibrary> ofVendor() {
    return known.filter(it -> it.vendor().isPresent() && !it.isFromDriver());
  }

  public boolean isCudaDriver() {
    return known.filter(GpuLibrary::isCudaDriver).isPresent();
  }

  /** Returns the oldest CUDA that it may be of. A part adds nothing to its opener's. */
  public Optional<Toolkit> floor() {
    return known
        .filter(unused -> kind == Kind.LINKED)
        .flatMap(it -> it.cudas().stream().findFirst());
  }

  /** Returns it as the API shows it, with the packages for this file and its CUDA. */
  Need asNeed(Location user, Optional<Toolkit> cuda) {
    Need.Source source =
        switch (state) {
          case FOUND, UNREAD -> Need.Source.INPUT;
          case DRIVER -> Need.Source.DRIVER;
          case SYSTEM, ELSEWHERE -> Need.Source.MACHINE;
          case MISSING -> Need.Source.MISSING;
        };
    return new Need(
        name,
        known.map(GpuLibrary::title),
        floor(),
        known.map(it -> JavaCppJars.packages(it, user, cuda)).orElse(Map.of()),
        source,
        found.map(GpuBinary::location),
        remark.map(Sentences::of));
  }
}
