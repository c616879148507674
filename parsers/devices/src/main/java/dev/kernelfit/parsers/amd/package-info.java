/** Parsers for rocminfo, hipInfo, amd-smi and rocm-smi. Not API. */
@NullMarked
package dev.kernelfit.parsers.amd;

import org.jspecify.annotations.NullMarked;
