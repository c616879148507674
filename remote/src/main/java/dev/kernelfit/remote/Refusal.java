package dev.kernelfit.remote;

import java.io.IOException;

/** A failure that another try would repeat. Its message never holds a credential or a query. */
final class Refusal extends IOException {
  private static final long serialVersionUID = 1L;

  /** The status of HTTP that it has or stands for, or else 0. */
  final int status;

  Refusal(String reason) {
    this(0, reason);
  }

  Refusal(int status, String reason) {
    super(reason);
    this.status = status;
  }

  static Refusal absent(String reason) {
    return new Refusal(404, reason);
  }
}
