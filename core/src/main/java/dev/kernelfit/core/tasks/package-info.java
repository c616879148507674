/** Keeps long work interruptible, and its output whole. Not API. */
@NullMarked
package dev.kernelfit.core.tasks;

import org.jspecify.annotations.NullMarked;
