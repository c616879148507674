/** Reads the nodes and resource slices that kubectl lists. Not API. */
@NullMarked
package dev.kernelfit.parsers.clusters.kubernetes;

import org.jspecify.annotations.NullMarked;
