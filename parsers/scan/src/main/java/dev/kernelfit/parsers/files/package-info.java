/** Folders and archives as trees of files. Not API. */
@NullMarked
package dev.kernelfit.parsers.files;

import org.jspecify.annotations.NullMarked;
