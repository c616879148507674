/**
 * Skips tests whose GPU libraries do not load here, and fails those whose libraries miss a fleet.
 */
@NullMarked
package dev.kernelfit.junit;

import org.jspecify.annotations.NullMarked;
