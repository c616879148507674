package dev.kernelfit.core;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where a file is: a path, and then a member for each archive that has to be opened on the way.
 * {@code app.jar!/lib/kernels.jar!/libk.so} has three parts. Two locations are equal if their parts
 * are. Immutable.
 */
public final class Location {
  private static final String INTO_ARCHIVE = "!/";

  private final ImmutableList<String> parts;
  private final String text;

  private Location(List<String> parts) {
    this.parts = ImmutableList.copyOf(parts);
    this.text = parts.size() == 1 ? parts.get(0) : String.join(INTO_ARCHIVE, parts);
  }

  /** Returns the location of a file that is in no archive, whatever characters its path has. */
  public static Location of(String path) {
    return new Location(ImmutableList.of(path));
  }

  /** Returns the location that a person typed, where each {@code !/} leads into an archive. */
  public static Location parse(String text) {
    return new Location(Splitter.on(INTO_ARCHIVE).splitToList(text));
  }

  /** Returns the location of a member of the archive that is here. */
  public Location member(String path) {
    return new Location(ImmutableList.<String>builder().addAll(parts).add(path).build());
  }

  /** Returns the outermost path as it was given, and then each member. */
  public List<String> parts() {
    return parts;
  }

  /** Returns what follows the last slash or backslash of the last part. */
  public String fileName() {
    String path = parts.get(parts.size() - 1);
    return path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Location that && parts.equals(that.parts);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }

  /**
   * Returns the parts, joined by {@code !/}. This is for people: a folder's name may end in "!"
   * too, so only {@link #parts} tells where the archives are.
   */
  @Override
  public String toString() {
    return text;
  }
}
