/** Walks a tree of files, and lists its binaries and what was not read. Not API. */
@NullMarked
package dev.kernelfit.parsers.inventory;

import org.jspecify.annotations.NullMarked;
