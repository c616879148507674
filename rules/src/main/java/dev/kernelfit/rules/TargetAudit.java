package dev.kernelfit.rules;

import dev.kernelfit.core.Target;
import java.util.List;

/**
 * How a binary's targets compare with what a fleet needs.
 *
 * @param missing what to add, so that every container has what the plan asks for on every device
 * @param unused the targets that no device picks, except the PTX that is there for future GPUs
 */
public record TargetAudit(List<Target> missing, List<Target> unused) {
  /** Returns both lists, for people. */
  @Override
  public String toString() {
    return "missing " + missing + ", unused " + unused;
  }
}
