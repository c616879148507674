package dev.kernelfit;

import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.TargetList;
import dev.kernelfit.parsers.flags.spelling.FixSpelling;
import dev.kernelfit.parsers.flags.spelling.Spelling;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/**
 * Tells what compiler flags would build before anything is compiled, and writes targets as flags.
 *
 * <pre>{@code
 * GpuBinary binary = Flags.parse("nvcc -arch=sm_80", Toolkit.parse("12.4")).binary();
 * }</pre>
 *
 * <p>It knows nvcc, PGI and the NVIDIA HPC SDK, GCC, clang, hipcc, and the architecture lists of
 * CMake and PyTorch. A text may be bare flags, a command, or a whole CMakeLists.txt, Makefile,
 * Dockerfile or shell script of up to 2<sup>20</sup> characters. Unrelated flags are ignored.
 * Nothing is run, and no environment variable is read. On interrupt, reading stops with a {@link
 * CancellationException}.
 */
public final class Flags {
  private static final Path WORKING_FOLDER = Path.of("");

  private Flags() {}

  /**
   * Reads settings for the toolkit that the text names, or else for each one that accepts them.
   * Half-typed text gives {@linkplain BuildSettings#findings findings}, never an exception. Options
   * files that it names are read, from the working folder.
   */
  public static BuildSettings parse(CharSequence text) {
    return parse(text, WORKING_FOLDER);
  }

  /**
   * Like {@link #parse(CharSequence)}, for one CUDA toolkit. NVHPC's {@code cudaX.Y} overrides it.
   */
  public static BuildSettings parse(CharSequence text, Toolkit toolkit) {
    return parse(text, toolkit, WORKING_FOLDER);
  }

  /** Like {@link #parse(CharSequence)}, for a compiler that runs in this folder. */
  public static BuildSettings parse(CharSequence text, Path folder) {
    return parse(text, FlagOptions.defaults().withFolder(folder));
  }

  /** Like {@link #parse(CharSequence, Toolkit)}, for a compiler that runs in this folder. */
  public static BuildSettings parse(CharSequence text, Toolkit toolkit, Path folder) {
    return parse(text, FlagOptions.defaults().withToolkit(toolkit).withFolder(folder));
  }

  /** Like {@link #parse(CharSequence)}, but opens options files only if the options say so. */
  public static BuildSettings parse(CharSequence text, FlagOptions options) {
    return new BuildSettings(options.reader()::readPasted, text.toString());
  }

  /**
   * Returns a binary that has exactly the listed targets, such as {@code sm_80 compute_80} or what
   * {@code torch.cuda.get_arch_list()} prints. Of the options only the toolkit counts.
   *
   * @throws InvalidInputException if the list is empty, or a word in it is no target
   */
  public static GpuBinary parseTargets(String list, FlagOptions options) {
    return TargetList.read(list, options.toolkit());
  }

  /**
   * Returns text to paste for each tool that can build exactly these targets, by {@link
   * BuildTool#id}. {@link #parse(CharSequence)} gives the same targets back.
   *
   * <p>NVHPC has no flag for PTX, and PyTorch and clang none for PTX without its machine code. The
   * map is empty for no targets, for LTO IR, and for both vendors' targets together. Whether one
   * toolkit has all the targets is not checked.
   */
  public static Map<String, String> spell(List<? extends Target> targets) {
    return Spelling.of(targets);
  }

  /**
   * Returns a fix as a sentence for one tool's user, such as "add 90-real to
   * CMAKE_CUDA_ARCHITECTURES". {@link GpuBinary#buildTool} tells the tool of a binary.
   */
  public static String spellFix(BuildTool tool, Fix fix) {
    return FixSpelling.of(fix, tool.id());
  }

  /** Returns what {@link #spell} has for one tool, or empty if it cannot build these targets. */
  public static Optional<String> spellFor(BuildTool tool, List<? extends Target> targets) {
    return Optional.ofNullable(spell(targets).get(tool.id()));
  }
}
