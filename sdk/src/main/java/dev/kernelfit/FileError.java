package dev.kernelfit;

import dev.kernelfit.core.Unread;
import org.jspecify.annotations.Nullable;

/** A member of an archive or folder that could not be read: a view of its {@link Unread}. */
public final class FileError {
  private final Unread unread;

  FileError(Unread unread) {
    this.unread = unread;
  }

  /** Returns the member's name, spelled as a binary's would be. */
  public String name() {
    return unread.name();
  }

  /** Returns one line for the user, as an exception would have it: the name, then the cause. */
  public String message() {
    return unread.toString();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FileError that && unread.equals(that.unread);
  }

  @Override
  public int hashCode() {
    return unread.hashCode();
  }

  /** Returns the {@link #message}. */
  @Override
  public String toString() {
    return message();
  }
}
