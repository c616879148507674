package dev.kernelfit;

import com.google.common.base.CharMatcher;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.Unread;
import java.util.List;

/**
 * All the binaries of one file, archive or folder, and the members that could not be read: a view
 * of its {@link Inventory}, with {@code ?} for each control character in a member's name.
 */
public final class BinaryScan {
  private final Inventory inventory;

  BinaryScan(Inventory inventory) {
    this.inventory = inventory;
  }

  /**
   * Returns the binaries, also those without GPU code: in the order of an archive, or by name in a
   * folder. A member of an archive is named {@code archive!/member}.
   */
  public List<GpuBinary> binaries() {
    return inventory.binaries().stream()
        .map(it -> it.toBuilder().location(printable(it.location())).build())
        .toList();
  }

  /**
   * Returns the members that could not be read, because they are damaged or of a kind that
   * kernelfit cannot open. Any of them may have had GPU code.
   */
  public List<FileError> errors() {
    return inventory.unread().stream()
        .filter(it -> it.kind() != Unread.Kind.HARMLESS)
        .map(it -> Unread.of(printable(it.location()), it.kind(), printable(it.reason())))
        .map(FileError::new)
        .toList();
  }

  private Location printable(Location file) {
    String path = file.parts().get(0);
    String given = path.startsWith(inventory.name()) ? inventory.name() : "";
    Location shown = Location.of(given + printable(path.substring(given.length())));
    for (String member : file.parts().subList(1, file.parts().size())) {
      shown = shown.member(printable(member));
    }
    return shown;
  }

  /** A member's name must not break a message's line or steer a terminal. */
  private static String printable(String text) {
    return CharMatcher.javaIsoControl().replaceFrom(text, '?');
  }

  @Override
  public String toString() {
    return inventory.binaries().size() + " binaries, " + errors().size() + " errors";
  }
}
