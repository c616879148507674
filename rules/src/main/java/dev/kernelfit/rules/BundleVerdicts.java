package dev.kernelfit.rules;

import java.util.List;

/**
 * The answer of {@link Compat#judgeBundle}, by member and then by device.
 *
 * @param verdicts those that count
 * @param passedOver those of members that are not loaded on the device
 */
public record BundleVerdicts(List<Verdict> verdicts, List<Verdict> passedOver) {}
