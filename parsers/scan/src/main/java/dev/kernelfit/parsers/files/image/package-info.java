/** Container images: their manifests, and the one tree that their layers make. Not API. */
@NullMarked
package dev.kernelfit.parsers.files.image;

import org.jspecify.annotations.NullMarked;
