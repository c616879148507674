/** The few small files that describe others, and the packages that they tell of. */
@NullMarked
package dev.kernelfit.parsers.metadata;

import org.jspecify.annotations.NullMarked;
