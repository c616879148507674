package dev.kernelfit.parsers.flags;

import com.google.common.base.Splitter;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.command.OptionsFiles;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.Span;
import dev.kernelfit.testing.Needs;
import dev.kernelfit.testing.Tsv;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What the tests of this module share. */
final class FlagsTesting {
  static final BuildReader ANY_TOOLKIT = builds(Optional.empty(), Map.of());

  private FlagsTesting() {}

  static List<Map<String, String>> table(String name) throws IOException {
    return Tsv.rows(Needs.project("parsers/flags/src/test/resources/recorded/" + name));
  }

  static ParsedSettings parse(String text) {
    return parse(text, Path.of(""));
  }

  static ParsedSettings parse(String text, Path folder) {
    return new FlagReader(Optional.empty(), OptionsFiles.required(folder)).read(text);
  }

  static ParsedSettings parse(String text, Toolkit toolkit) {
    return new FlagReader(Optional.of(toolkit), OptionsFiles.required(Path.of(""))).read(text);
  }

  static BuildReader builds(Optional<Toolkit> toolkit, Map<String, String> definitions) {
    return new BuildReader(new FlagReader(toolkit, OptionsFiles.NONE), definitions);
  }

  static List<Edit> edits(ParsedSettings settings, Fix fix) {
    return Editor.edits(new FlagReader(Optional.empty(), OptionsFiles.NONE)::read, settings, fix);
  }

  static GpuBinary binary(String text) {
    return parse(text).binary();
  }

  static GpuBinary binary(String text, String toolkit) {
    return parse(text, Toolkit.parse(toolkit)).binary();
  }

  /** Returns the targets' names in their order, separated by spaces. */
  static String names(GpuBinary binary) {
    return binary.targets().stream().map(Target::toString).collect(Collectors.joining(" "));
  }

  /** Returns the distinct {@link #names} of all that it may be. */
  static List<String> possibleNames(GpuBinary binary) {
    return (binary.possibilities().isEmpty() ? List.of(binary) : binary.possibilities())
        .stream().map(FlagsTesting::names).distinct().toList();
  }

  static List<Target> targets(String names) {
    return Splitter.on(' ').splitToStream(names).map(Target::parse).sorted(Target.order()).toList();
  }

  static String at(String text, Span range) {
    return text.substring(range.start(), range.end());
  }
}
