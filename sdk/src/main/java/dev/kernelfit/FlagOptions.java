package dev.kernelfit;

import com.google.common.collect.ImmutableMap;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.BuildReader;
import dev.kernelfit.parsers.flags.FlagReader;
import dev.kernelfit.parsers.flags.command.OptionsFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** What {@link Flags} and {@link Builds} know beyond the text. Immutable. */
public final class FlagOptions {
  private static final FlagOptions DEFAULTS =
      new FlagOptions(Optional.empty(), Optional.empty(), Map.of());

  private final Optional<Toolkit> toolkit;
  private final Optional<Path> folder;
  private final Map<String, String> definitions;

  private FlagOptions(
      Optional<Toolkit> toolkit, Optional<Path> folder, Map<String, String> definitions) {
    this.definitions = definitions;
    this.toolkit = toolkit;
    this.folder = folder;
  }

  /**
   * Returns the options that leave the toolkit to the text and open no file. What a command with an
   * options file builds is then unknown.
   */
  public static FlagOptions defaults() {
    return DEFAULTS;
  }

  /** Returns a copy for one CUDA toolkit. NVHPC's {@code cudaX.Y} overrides it. */
  public FlagOptions withToolkit(Toolkit cuda) {
    return new FlagOptions(Optional.of(cuda), folder, definitions);
  }

  /**
   * Returns a copy that reads the options files that the text names, as a compiler that runs in
   * this folder would. Their paths may lead outside it.
   */
  public FlagOptions withFolder(Path workingFolder) {
    return new FlagOptions(toolkit, Optional.of(workingFolder), definitions);
  }

  /**
   * Returns a copy with a variable that the build is given from outside: with CMake's {@code -D},
   * as an argument of Make, or in a script's environment. A later value replaces an earlier one.
   *
   * @param name the variable, which may have CMake's type after a colon
   * @param value its value
   */
  public FlagOptions withDefinition(String name, String value) {
    Map<String, String> more = new LinkedHashMap<>(definitions);
    more.put(name, value);
    return new FlagOptions(toolkit, folder, ImmutableMap.copyOf(more));
  }

  BuildReader reader() {
    OptionsFiles files = folder.map(OptionsFiles::required).orElse(OptionsFiles.NONE);
    return new BuildReader(new FlagReader(toolkit, files), definitions);
  }

  Optional<Toolkit> toolkit() {
    return toolkit;
  }
}
