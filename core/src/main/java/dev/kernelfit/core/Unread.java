package dev.kernelfit.core;

import java.util.Optional;
import org.immutables.value.Value;

/** A file, or a record of a fleet, that was met and not read. Immutable. */
@Value.Immutable
@ValueStyle
public abstract class Unread {
  /** Why it was not read, which decides what that means for a check. */
  public enum Kind {
    /** It is missing, or its name or first bytes say what it is and it cannot be read as that. */
    BAD_INPUT,
    /** It may be sound and hold GPU code, but is of a kind that kernelfit cannot open. */
    NOT_EXAMINED,
    /** Nothing suggests that it holds GPU code: a dangling link, or damaged data. */
    HARMLESS
  }

  Unread() {}

  /** Returns one with this reason, a phrase that does not repeat the name: "is empty". */
  public static Unread of(Location location, Kind kind, String reason) {
    return ImmutableUnread.of(location, kind, reason, Optional.empty());
  }

  /** Returns one at the location that {@link Location#parse} reads in this name. */
  public static Unread of(String name, Kind kind, String reason) {
    return of(Location.parse(name), kind, reason);
  }

  /** Returns a copy that is about one line of its file. */
  public Unread atLine(int line) {
    return ImmutableUnread.of(location(), kind(), reason(), Optional.of(line));
  }

  /** Returns where it lies. */
  @Value.Parameter
  public abstract Location location();

  /** Returns why it was not read. */
  @Value.Parameter
  public abstract Kind kind();

  /** Returns the reason for people, without the name. Later releases may reword it. */
  @Value.Parameter
  public abstract String reason();

  /** Returns the line at fault, counted from 1, if the file is text and the rest was read. */
  @Value.Parameter
  public abstract Optional<Integer> line();

  /** Returns its name, spelled as a binary's would be. */
  public String name() {
    return location().toString();
  }

  /** Returns one line for people: the name, then the reason. */
  @Override
  public String toString() {
    return name() + ": " + reason();
  }
}
