/** Judges whole applications. {@code Engine} is the one way in. Not API. */
@NullMarked
package dev.kernelfit.rules.engine;

import org.jspecify.annotations.NullMarked;
