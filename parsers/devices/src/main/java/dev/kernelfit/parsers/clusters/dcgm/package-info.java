/** Reads NVIDIA's Data Center GPU Manager: its exporter and dcgmi. Not API. */
@NullMarked
package dev.kernelfit.parsers.clusters.dcgm;

import org.jspecify.annotations.NullMarked;
