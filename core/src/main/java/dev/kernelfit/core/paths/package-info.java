/** Paths as text: links, dots and patterns, with no file system behind them. Not API. */
@NullMarked
package dev.kernelfit.core.paths;

import org.jspecify.annotations.NullMarked;
