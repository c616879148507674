/** What the error parser tells the diagnosis. Not API. */
@NullMarked
package dev.kernelfit.diagnosis.symptoms;

import org.jspecify.annotations.NullMarked;
