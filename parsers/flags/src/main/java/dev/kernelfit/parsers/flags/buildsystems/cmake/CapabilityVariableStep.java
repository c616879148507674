package dev.kernelfit.parsers.flags.buildsystems.cmake;

import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GencodeTarget.Kind;
import dev.kernelfit.core.Image;
import dev.kernelfit.parsers.flags.engine.CompileStep;
import dev.kernelfit.parsers.flags.engine.StepOutput;
import dev.kernelfit.parsers.flags.engine.TargetNames;
import dev.kernelfit.parsers.flags.script.Script;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.source.Word;
import java.util.List;
import java.util.Optional;

/** {@code -DCOMPUTE_CAPABILITY=80}: a project's own variable, read when nothing else is there. */
public final class CapabilityVariableStep implements CompileStep {
  private final Word value;
  private final GencodeTarget cubin;

  private CapabilityVariableStep(Word value, GencodeTarget cubin) {
    this.value = value;
    this.cubin = cubin;
  }

  public static Optional<CompileStep> of(Script.Variable variable) {
    if (!variable.name().matches("(CUDA_)?COMPUTE_CAP(ABILITY)?|CUDA_ARCH(ITECTURES)?")
        || variable.value().size() != 1) {
      return Optional.empty();
    }
    Word value = variable.value().get(0);
    return TargetNames.meantBy(value.text()).map(cubin -> new CapabilityVariableStep(value, cubin));
  }

  @Override
  public String tool() {
    return "cmake";
  }

  @Override
  public Word subject() {
    return value;
  }

  @Override
  public boolean usesToolkit() {
    return true;
  }

  @Override
  public void compile(StepOutput out) {
    String name = cubin.toString();
    if (out.buildable(name).isEmpty()) {
      out.reportUnsupported(
          name,
          FlagProblem.error(value, "CUDA " + out.toolkit() + " does not compile for " + name));
      return;
    }
    out.locate(cubin, value);
    out.assume(
        "The project's own variable is taken to build " + name + ", with or without its PTX.");
    Image machineCode = Image.of(cubin, out.toolkit());
    out.mayBuildImages(List.of(machineCode));
    out.mayBuildImages(List.of(machineCode, Image.of(cubin.withKind(Kind.PTX), out.toolkit())));
    out.linkRuntime();
  }
}
