package dev.kernelfit.parsers.errors;

import dev.kernelfit.core.facts.GpuLibrary;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import dev.kernelfit.diagnosis.symptoms.Symptom.Kind;
import dev.kernelfit.parsers.errors.LoaderComplaint.Says;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Finds loaders' complaints. A program often wraps the loader's complaint in its own, so the
 * complaints of one line are read together, and the innermost names the culprit.
 */
final class LoaderErrors {
  private static final int LONGEST_CHAIN = 8;

  // Only a search of the disk yields such a name, so the file is there. It may be the 32-bit one.
  private static final Pattern FILE_OF_ONE_DRIVER = Pattern.compile(".*\\.so\\.\\d{3}\\.[\\d.]+");

  /** The kind of a missing library of the driver, where it is not that of the driver as a whole. */
  private static final Map<String, Kind> DRIVER_PARTS =
      Map.of(
          "cuda", Kind.NO_DRIVER,
          "nvcuda", Kind.NO_DRIVER,
          "nvidia-ml", Kind.NO_DRIVER,
          "nvml", Kind.NO_DRIVER,
          "amdhip", Kind.NO_DRIVER,
          "nvidia-ptxjitcompiler", Kind.JIT_MISSING,
          "nvidia-nvvm", Kind.JIT_MISSING);

  private LoaderErrors() {}

  static void findIn(Log log, Symptoms found) {
    List<LoaderComplaint> chain = new ArrayList<>();
    for (LoaderComplaint complaint : LoaderComplaint.findIn(log)) {
      if (!complaint.namesFile()
          && !isAboutGpus(complaint)
          && !log.folded()
              .startsWith("java.library.path", complaint.end() - "java.library.path".length())) {
        continue;
      }
      if (!chain.isEmpty() && !continues(chain, complaint, log)) {
        read(chain, log, found);
        chain.clear();
      }
      chain.add(complaint);
    }
    read(chain, log, found);
  }

  /** A chain ends with its line, or with the file that is at fault. */
  private static boolean continues(List<LoaderComplaint> chain, LoaderComplaint next, Log log) {
    LoaderComplaint last = chain.get(chain.size() - 1);
    return chain.size() < LONGEST_CHAIN
        && next.start() <= log.lineEnd(last.end())
        && (last.says() != Says.ABSENT || next.start() < last.end() || next.says() == Says.NEEDER);
  }

  private static void read(List<LoaderComplaint> chain, Log log, Symptoms found) {
    Optional<LoaderComplaint> innermost =
        chain.stream()
            .filter(each -> each.says() != Says.NEEDER)
            .max(
                Comparator.comparing((LoaderComplaint each) -> isFound(each))
                    .thenComparing(LoaderErrors::isSure)
                    .thenComparing(LoaderComplaint::start));
    if (innermost.isEmpty()) {
      return;
    }
    LoaderComplaint culprit = innermost.get();
    boolean namesSymbol =
        log.folded()
            .substring(culprit.end(), log.lineEnd(culprit.end()))
            .contains("undefined symbol");
    // Neither says that a library is missing, and what follows in the log tells more.
    if (!isSure(culprit) && (namesSymbol || FILE_OF_ONE_DRIVER.matcher(culprit.file()).matches())) {
      return;
    }
    Map<Detail<?>, Object> details = new HashMap<>(Map.of(Detail.LIBRARY, culprit.file()));
    culprit.folder().ifPresent(folder -> details.put(Detail.FOLDER, folder));
    chain.stream()
        .filter(each -> each.says() != Says.OUTDATED && isAboutGpus(each))
        .filter(each -> !each.file().equalsIgnoreCase(culprit.file()))
        .findFirst()
        .ifPresent(needer -> details.put(Detail.NEEDED_BY, needer.file()));
    Kind kind =
        log.folded().startsWith("glibc_", culprit.end() - "glibc".length())
            ? Kind.GLIBC_TOO_OLD
            : kindOf(culprit, chain);
    String tool = Symptom.LOADER;
    Optional<Binding> binding =
        Binding.of(culprit).filter(each -> !isSure(culprit) && !isFound(culprit));
    if (binding.isPresent()) {
      tool = binding.get().tool();
      kind = culprit.says() == Says.MISMATCHED ? kind : Kind.BINDING_NOT_LOADED;
      details.put(Detail.NEEDS, binding.get().needs());
      binding.get().cuda().ifPresent(cuda -> details.put(Detail.WANTED_CUDA, cuda));
    }
    int start = chain.get(0).start();
    int end = chain.stream().mapToInt(LoaderComplaint::end).max().orElseThrow();
    log.claim(start, end);
    int name = log.text().indexOf(culprit.file(), culprit.start());
    boolean startsWithPath = log.text().startsWith(culprit.path(), culprit.start());
    String quote = log.quote(startsWithPath ? name : culprit.start(), culprit.end());
    found.add(new Symptom(kind, tool, quote, details));
  }

  private static boolean isFound(LoaderComplaint complaint) {
    return complaint.says() == Says.UNUSABLE || complaint.says() == Says.STALLED;
  }

  private static boolean isSure(LoaderComplaint complaint) {
    return complaint.says() == Says.ABSENT || complaint.says() == Says.OUTDATED;
  }

  private static boolean isAboutGpus(LoaderComplaint complaint) {
    return GpuLibrary.spelled(complaint.file()).isPresent() || Binding.of(complaint).isPresent();
  }

  private static Kind kindOf(LoaderComplaint culprit, List<LoaderComplaint> chain) {
    Optional<GpuLibrary> library = GpuLibrary.spelled(culprit.file());
    boolean isFromDriver = library.filter(GpuLibrary::isFromDriver).isPresent();
    if (culprit.says() == Says.STALLED) {
      return Kind.DLL_DID_NOT_START;
    }
    if (chain.stream().noneMatch(LoaderErrors::isAboutGpus)) {
      return culprit.says() == Says.ABSENT ? Kind.OTHER_LIBRARY_MISSING : Kind.OTHER_LIBRARY_FAILED;
    }
    if (culprit.says() == Says.UNUSABLE) {
      return Kind.LIBRARY_UNUSABLE;
    }
    if (culprit.says() == Says.OUTDATED || culprit.says() == Says.MISMATCHED) {
      return isFromDriver ? Kind.DRIVER_LACKS_FUNCTION : Kind.OUTDATED_LIBRARY;
    }
    if (isFromDriver) {
      boolean isLink = culprit.file().equals("libcuda.so");
      return isLink
          ? Kind.DRIVER_LINK_MISSING
          : DRIVER_PARTS.getOrDefault(library.get().name().stem(), Kind.DRIVER_PART_MISSING);
    }
    if (chain.stream().anyMatch(each -> each.says() == Says.SKIPPED)) {
      boolean isOptional = library.filter(it -> it.product().equals("TensorRT")).isPresent();
      return isOptional ? Kind.TENSORRT_SKIPPED : Kind.LIBRARY_SKIPPED;
    }
    return isSure(culprit) ? Kind.MISSING_LIBRARY : Kind.LIBRARY_NOT_LOADED;
  }
}
