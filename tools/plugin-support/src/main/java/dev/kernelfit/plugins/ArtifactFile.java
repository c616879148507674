package dev.kernelfit.plugins;

import java.io.File;

/**
 * A file that a project builds or depends on.
 *
 * @param artifact what it belongs to, without version or classifier. The files of one artifact are
 *     one input, as its classifiers are often one jar for each platform.
 * @param name what results call the file
 * @param file where it is
 * @param isOwn whether the project's people build it, and so can rebuild it
 * @param isProvided whether it is compiled against, and left to the platform at run time
 */
public record ArtifactFile(
    String artifact, String name, File file, boolean isOwn, boolean isProvided) {}
