/** Turns error messages into symptoms. The messages themselves are data, in messages.tsv. */
@NullMarked
package dev.kernelfit.parsers.errors;

import org.jspecify.annotations.NullMarked;
