/** The file that inventories are saved in. Not API. */
@NullMarked
package dev.kernelfit.parsers.inventory.saved;

import org.jspecify.annotations.NullMarked;
