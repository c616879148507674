/** Reads what Slurm's tools and configuration say about GPUs. Not API. */
@NullMarked
package dev.kernelfit.parsers.clusters.slurm;

import org.jspecify.annotations.NullMarked;
