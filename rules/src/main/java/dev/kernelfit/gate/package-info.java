/**
 * Decides whether inputs pass on a fleet. A {@link dev.kernelfit.gate.Gate} judges inventories on
 * every machine, applies a {@link dev.kernelfit.gate.Policy}, and returns a {@link
 * dev.kernelfit.gate.GateResult} with one {@link dev.kernelfit.gate.Status}.
 *
 * <p>Everything here is immutable and thread-safe, takes and returns no null, and does no I/O.
 */
@NullMarked
package dev.kernelfit.gate;

import org.jspecify.annotations.NullMarked;
