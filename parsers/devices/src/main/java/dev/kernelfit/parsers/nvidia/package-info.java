/** Parsers for deviceQuery, every mode of nvidia-smi, and the driver's own files. Not API. */
@NullMarked
package dev.kernelfit.parsers.nvidia;

import org.jspecify.annotations.NullMarked;
