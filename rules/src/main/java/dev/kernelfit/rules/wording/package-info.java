/** Turns problems and assumptions into sentences. No rule reads what it writes. Not API. */
@NullMarked
package dev.kernelfit.rules.wording;

import org.jspecify.annotations.NullMarked;
