/**
 * Parsers for clinfo, sycl-ls, lspci, and what PyTorch, TensorFlow and llama.cpp print. Not API.
 */
@NullMarked
package dev.kernelfit.parsers.portable;

import org.jspecify.annotations.NullMarked;
