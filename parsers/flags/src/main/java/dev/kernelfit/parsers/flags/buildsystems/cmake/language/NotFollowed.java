package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

/** Ends the reading of a project at a call, for a reason that completes a sentence about it. */
final class NotFollowed extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int address;

  NotFollowed(int address, String reason) {
    super(reason, null, false, false);
    this.address = address;
  }

  static NotFollowed form(int address) {
    return new NotFollowed(address, "is a form of CMake that is not followed");
  }

  String reason() {
    return String.valueOf(getMessage());
  }
}
