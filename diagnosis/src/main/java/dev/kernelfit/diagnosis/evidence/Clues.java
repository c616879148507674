package dev.kernelfit.diagnosis.evidence;

import dev.kernelfit.core.PtxVersion;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.diagnosis.symptoms.Detail;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The symptoms of one text taken together: a fact on one line serves a message on another. */
public record Clues(List<Symptom> symptoms) {
  public boolean has(Symptom.Kind kind) {
    return symptoms.stream().anyMatch(symptom -> symptom.kind() == kind);
  }

  public boolean mentions(String tool) {
    return symptoms.stream().anyMatch(symptom -> symptom.tool().equals(tool));
  }

  public List<Symptom> withRole(Symptom.Role role) {
    return where(symptom -> symptom.kind().role() == role).symptoms();
  }

  Clues where(Predicate<Symptom> test) {
    return new Clues(symptoms.stream().filter(test).toList());
  }

  public Clues withoutProse() {
    return where(symptom -> !symptom.tool().equals(Symptom.PROSE));
  }

  public <T> List<T> all(Detail<T> detail) {
    return symptoms.stream().flatMap(symptom -> symptom.get(detail).stream()).distinct().toList();
  }

  /** Returns the value that the text gives, unless it gives several. Programs outrank prose. */
  public <T> Optional<T> only(Detail<T> detail) {
    List<T> printed = withoutProse().all(detail);
    List<T> values = printed.isEmpty() ? all(detail) : printed;
    return values.size() == 1 ? Optional.of(values.get(0)) : Optional.empty();
  }

  /** Returns the newest CUDA that the driver supports, which its PTX compiler also gives away. */
  Optional<Toolkit> driverCuda() {
    Clues fromDriver = where(symptom -> symptom.kind() == Symptom.Kind.PTX_TOO_NEW);
    return only(Detail.DRIVER_CUDA)
        .or(() -> fromDriver.only(Detail.SUPPORTED_PTX).map(PtxVersion::firstCuda));
  }

  /** Returns the program's toolkit. PyTorch brings its own, whatever nvcc is installed. */
  public Optional<Toolkit> toolkit() {
    return mentions(Symptom.PYTORCH)
        ? where(symptom -> symptom.tool().equals(Symptom.PYTORCH)).only(Detail.TOOLKIT)
        : only(Detail.TOOLKIT);
  }
}
