package dev.kernelfit.gate;

import com.google.common.collect.ImmutableList;
import dev.kernelfit.core.Device;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Machine;
import dev.kernelfit.rules.Outcome;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each outcome means for a check, file by file and device by device.
 *
 * <pre>{@code
 * Policy policy = Policy.strict()
 *     .on(Outcome.JIT, Action.WARN)
 *     .excluding("*.tar.gz")
 *     .waiving("libopencv_cuda*", "B200");
 * }</pre>
 *
 * <p>In a pattern, {@code *} stands for any text and {@code ?} for one character. A pattern of
 * <b>files</b> matches a file's name, the end of its path, or a folder or archive that holds it;
 * slash and backslash are the same. A pattern of <b>devices</b> matches a machine's name, whole
 * words of a GPU's name ({@code T4}) or an architecture ({@code 7.5}, {@code gfx90a}), in any
 * letter case, and may end in a driver or its branch ({@code T4@470}). An empty pattern is an
 * {@link InvalidInputException}.
 *
 * <p>Immutable: each method returns a new policy. Of the settings that apply, the last one wins.
 */
public final class Policy {
  private record Setting(
      Outcome outcome,
      Action action,
      Optional<FilePattern> files,
      Optional<DevicePattern> devices) {}

  private static final Policy STRICT =
      new Policy(List.of(), List.of(), false)
          .on(Outcome.NATIVE, Action.PASS)
          .on(Outcome.JIT, Action.PASS);

  private final List<Setting> settings;
  private final List<FilePattern> exclusions;

  private final boolean refusesGuesses;

  private Policy(List<Setting> settings, List<FilePattern> exclusions, boolean refusesGuesses) {

    this.refusesGuesses = refusesGuesses;
    this.settings = settings;
    this.exclusions = exclusions;
  }

  /**
   * Returns the default of the command and the plugins: only what is known to load passes, as
   * machine code or by JIT.
   */
  public static Policy strict() {
    return STRICT;
  }

  /** Sets the action for an outcome. A file that was not examined counts as unknown. */
  public Policy on(Outcome outcome, Action action) {
    return with(new Setting(outcome, action, Optional.empty(), Optional.empty()));
  }

  /** Sets the action for an outcome of some files. */
  public Policy on(Outcome outcome, Action action, String files) {
    return with(
        new Setting(outcome, action, Optional.of(FilePattern.parse(files)), Optional.empty()));
  }

  /** Sets the action for an outcome of some files on some devices. */
  public Policy on(Outcome outcome, Action action, String files, String devices) {
    return with(
        new Setting(
            outcome,
            action,
            Optional.of(FilePattern.parse(files)),
            Optional.of(DevicePattern.parse(devices))));
  }

  /** Only warns where these files do not load on these devices, or are not known to. */
  public Policy waiving(String files, String devices) {
    return on(Outcome.FAILS, Action.WARN, files, devices)
        .on(Outcome.PARTIAL, Action.WARN, files, devices)
        .on(Outcome.UNKNOWN, Action.WARN, files, devices);
  }

  /** Leaves files out, be they sound, damaged or not examined. The result lists them. */
  public Policy excluding(String files) {
    return new Policy(settings, plus(exclusions, FilePattern.parse(files)), refusesGuesses);
  }

  /**
   * Makes a check {@link Status#UNKNOWN} if it has a warning, or a yes that rests on a guess: a
   * driver that is not given, a library that was not read, or specialised kernels. It is the
   * command's {@code --strict}.
   */
  public Policy withoutGuesses() {
    return new Policy(settings, exclusions, true);
  }

  boolean refusesGuesses() {
    return refusesGuesses;
  }

  /** Returns whether all of the input with this name is left out, so that it need not be read. */
  public boolean excludes(String input) {
    return excludes(input, input);
  }

  boolean excludes(String file, String input) {
    return exclusions.stream().anyMatch(pattern -> pattern.matches(file, input));
  }

  /** Returns the patterns that select this GPU. GPUs with the same ones are treated alike. */
  List<DevicePattern> patternsOf(Machine machine, Device device) {
    return devicePatterns().filter(it -> it.matches(machine, device)).toList();
  }

  /** Returns the action for a file on a device that these patterns select. */
  Action action(Outcome outcome, String file, String input, List<DevicePattern> selecting) {
    return last(
        outcome,
        setting ->
            setting.files().map(it -> it.matches(file, input)).orElse(true)
                && setting.devices().map(selecting::contains).orElse(true));
  }

  /** A machine's own failure is not about a file, so only a setting that names it waives that. */
  Action action(Outcome outcome, Machine failed) {
    return last(
        outcome,
        setting ->
            setting.files().equals(Optional.of(FilePattern.parse("*")))
                && setting
                    .devices()
                    .filter(it -> !it.glob().text().equals("*"))
                    .filter(it -> it.matches(failed))
                    .isPresent());
  }

  private Action last(Outcome outcome, Predicate<Setting> applies) {
    Action action = Action.FAIL;
    for (Setting setting : settings) {
      if (setting.outcome() == outcome && applies.test(setting)) {
        action = setting.action();
      }
    }
    return action;
  }

  private Stream<DevicePattern> devicePatterns() {
    return settings.stream().flatMap(setting -> setting.devices().stream());
  }

  private Policy with(Setting setting) {
    return new Policy(plus(settings, setting), exclusions, refusesGuesses);
  }

  private static <T> List<T> plus(List<T> items, T item) {
    return ImmutableList.<T>builder().addAll(items).add(item).build();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Policy that
        && settings.equals(that.settings)
        && exclusions.equals(that.exclusions)
        && refusesGuesses == that.refusesGuesses;
  }

  @Override
  public int hashCode() {
    return Objects.hash(settings, exclusions, refusesGuesses);
  }
}
