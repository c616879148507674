/** Scans images and packages by name. It is the only part of kernelfit that uses the network. */
@NullMarked
package dev.kernelfit.remote;

import org.jspecify.annotations.NullMarked;
