/**
 * Follows the libraries that files need, for no device in particular. Not API.
 *
 * <p>{@code DeclaredNeeds} lists what one file asks for, {@code Resolver} finds each {@code
 * Dependency}, and {@code Application} holds the graph.
 */
@NullMarked
package dev.kernelfit.rules.libraries;

import org.jspecify.annotations.NullMarked;
