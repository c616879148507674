package dev.kernelfit.rules.judgement;

import java.util.List;

/**
 * What exactly is the case, as a value. The package {@code wording} turns it into a sentence.
 *
 * @param kind a {@link Reason} or an {@link Assumption}
 * @param values the versions, targets, files and further details that are involved
 */
public record Detail(Enum<?> kind, List<Object> values) {}
