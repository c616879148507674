/** A matrix as the rules of schedulers. */
@NullMarked
package dev.kernelfit.reports.selectors;

import org.jspecify.annotations.NullMarked;
