/**
 * Judges one binary's GPU code: checks the platform, and asks the vendor's rules about each
 * possibility. Not API.
 */
@NullMarked
package dev.kernelfit.rules.code;

import org.jspecify.annotations.NullMarked;
