/** Follows a command through launchers and plain shell scripts, and runs nothing. */
@NullMarked
package dev.kernelfit.parsers.command;

import org.jspecify.annotations.NullMarked;
