/**
 * What stands between an application and a GPU: an image's platform and variables, NVIDIA's
 * container toolkit, and a libcuda that replaces the host's. docs/containers.md has the rules and
 * their sources. Not API.
 */
@NullMarked
package dev.kernelfit.rules.oci;

import org.jspecify.annotations.NullMarked;
