package dev.kernelfit.parsers.flags;

import static dev.kernelfit.parsers.flags.FlagsTesting.binary;
import static dev.kernelfit.parsers.flags.FlagsTesting.edits;
import static dev.kernelfit.parsers.flags.FlagsTesting.names;
import static dev.kernelfit.parsers.flags.FlagsTesting.parse;
import static dev.kernelfit.parsers.flags.FlagsTesting.possibleNames;
import static dev.kernelfit.parsers.flags.FlagsTesting.targets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import com.google.common.base.Splitter;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.Fix;
import dev.kernelfit.core.GencodeTarget;
import dev.kernelfit.core.GencodeTarget.Kind;
import dev.kernelfit.core.GencodeTarget.Scope;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.parsers.flags.engine.ParsedSettings;
import dev.kernelfit.parsers.flags.source.Edit;
import dev.kernelfit.parsers.flags.source.FlagProblem;
import dev.kernelfit.parsers.flags.spelling.Spelling;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class PropertiesTest {
  private static final List<String> PIECES =
      Splitter.on('~')
          .splitToList(
              "nvcc ~nvc ~gcc-12 ~clang++ ~hipcc ~a.cu ~-arch=~-arch ~-gencode ~arch=~,code=~-code="
                  + "~-dlto ~-dc ~-cubin ~-ptx ~-rdc=~--compress-mode=~-Xfatbin ~-optf ~-gpu=~-ta=~-acc "
                  + "~-mp=gpu ~-Mcuda=~-foffload=~-misa=~-mptx=~-march-map=~--offload-arch=~-fopenmp "
                  + "~sm_80~sm_21~compute_80~lto_80~sm_100f~gfx90a~:xnack+~cc80~ccall~cuda~native~all~80"
                  + "~8.0~+PTX~-real~CMAKE_CUDA_ARCHITECTURES~TORCH_CUDA_ARCH_LIST~GPU_TARGETS~-D~A~$A"
                  + "~${A}~$(~set(~list(APPEND ~if(~else()~endif()~if ~else~fi~ENV ~PGI 9.0 ~ ~ ~\n~\r\n"
                  + "~\\~\"~'~`~[~]~(~)~{~,~;~=~=~+=~:~#~@~&&~>");

  @Provide
  Arbitrary<List<GencodeTarget>> targetsOfOneToolkit() {
    return Arbitraries.of(Toolkit.known())
        .flatMap(toolkit -> Arbitraries.of(allTargets(toolkit)).list().ofMinSize(1).ofMaxSize(6))
        .filter(PropertiesTest::hasNoRivalCubins);
  }

  private static List<GencodeTarget> allTargets(Toolkit toolkit) {
    List<GencodeTarget> all = new ArrayList<>();
    for (ComputeCapability capability : toolkit.capabilities()) {
      for (Scope scope : Scope.values()) {
        all.add(GencodeTarget.of(Kind.CUBIN, capability, scope));
        all.add(GencodeTarget.of(Kind.PTX, capability, scope));
      }
    }
    return all.stream().filter(toolkit::canBuild).toList();
  }

  // nvcc refuses sm_100 beside sm_100f.
  private static boolean hasNoRivalCubins(List<GencodeTarget> targets) {
    return targets.stream()
        .noneMatch(
            target ->
                target.isMachineCode()
                    && target.scope() == Scope.FAMILY
                    && targets.contains(GencodeTarget.cubin(target.capability())));
  }

  @Provide
  Arbitrary<List<Target>> amdTargets() {
    return Arbitraries.of(
            targets(
                "gfx803 gfx906:sramecc+:xnack- gfx90a:xnack+ gfx90a:xnack- gfx942 gfx1100"
                    + " gfx10-3-generic amdgcnspirv"))
        .list()
        .ofMinSize(1)
        .ofMaxSize(5);
  }

  @Property(seed = "1", tries = 200)
  void spelledNvidiaTargetsParseBack(@ForAll("targetsOfOneToolkit") List<GencodeTarget> targets) {
    assertThat(Spelling.of(targets)).containsKey("nvcc");
    assertParsesBack(targets);
  }

  @Property(seed = "2", tries = 100)
  void spelledAmdTargetsParseBack(@ForAll("amdTargets") List<Target> targets) {
    assertThat(Spelling.of(targets)).containsOnlyKeys("hipcc", "cmake", "pytorch", "clang");
    assertParsesBack(targets);
  }

  private static void assertParsesBack(List<? extends Target> targets) {
    String expected = names(GpuBinary.of(targets));
    Spelling.of(targets)
        .values()
        .forEach(
            text -> assertThat(possibleNames(binary(text))).as(text).containsExactly(expected));
  }

  @Example
  void spellsForEachToolThatCan() {
    assertThat(Spelling.of(targets("sm_80 sm_90 compute_90")))
        .containsExactly(
            entry(
                "nvcc",
                "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90"
                    + " -gencode arch=compute_90,code=compute_90"),
            entry("cmake", "-DCMAKE_CUDA_ARCHITECTURES=\"80-real;90\""),
            entry("pytorch", "TORCH_CUDA_ARCH_LIST=\"8.0;9.0+PTX\""),
            entry(
                "clang",
                "--offload-arch=sm_80 --offload-arch=sm_90 --no-cuda-include-ptx=all"
                    + " --cuda-include-ptx=sm_90"),
            entry("opencv", "-DCUDA_ARCH_BIN=\"8.0,9.0\" -DCUDA_ARCH_PTX=\"9.0\""),
            entry("bazel", "--repo_env=HERMETIC_CUDA_COMPUTE_CAPABILITIES=sm_80,compute_90"));
    assertThat(Spelling.of(targets("sm_80 sm_90"))).containsEntry("nvhpc", "-gpu=cc80,cc90");
    assertThat(Spelling.of(targets("compute_80"))).containsOnlyKeys("nvcc", "cmake", "msbuild");
    assertThat(Spelling.of(targets("sm_80 gfx90a"))).isEmpty();
    assertThat(Spelling.of(List.of())).isEmpty();
  }

  @Provide
  Arbitrary<String> halfTypedText() {
    return Arbitraries.of(PIECES).list().ofMaxSize(14).map(pieces -> String.join("", pieces));
  }

  @Property(seed = "3", tries = 3000)
  void halfTypedTextGivesFindingsAndNeverAnException(@ForAll("halfTypedText") String text) {
    ParsedSettings settings = parse(text);

    assertThat(settings.problems())
        .allMatch(finding -> finding.word().span().end() <= text.length())
        .allMatch(finding -> finding.message().lines().count() == 1);
    assertThat(settings.spans()).allMatch(range -> range.end() <= text.length());
    if (settings.hasBinary()) {
      assertThat(settings.problems()).noneMatch(FlagProblem::isError);
      List<Edit> edits = edits(settings, new Fix.AddTarget(Target.parse("sm_86")));
      assertThat(parse(Edit.apply(text, edits)).hasBinary()).isTrue();
    } else {
      assertThatThrownBy(settings::binary).isInstanceOf(InvalidInputException.class);
    }
    assertThat(FlagReader.find(text).map(ParsedSettings::tool)).isNotEqualTo(Optional.of(""));
  }
}
