package dev.kernelfit.reports.selectors;

import dev.kernelfit.reports.format.Json;
import java.util.List;

/**
 * A scheduler's rule.
 *
 * @param admitsAny whether any machine can meet it
 * @param gaps why it may leave out a machine on which the input loads, or needs another rule beside
 *     it
 * @param notes what it takes for granted
 */
public record Rule(
    String text, Json json, boolean admitsAny, List<String> gaps, List<String> notes) {}
