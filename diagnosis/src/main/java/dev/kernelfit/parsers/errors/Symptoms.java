package dev.kernelfit.parsers.errors;

import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import dev.kernelfit.diagnosis.symptoms.Symptom;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The symptoms of one text. A message that a log repeats is kept once, in its first words. */
final class Symptoms {
  private static final int MAX_OF_A_KIND = 256;

  private final Map<List<Object>, Symptom> distinct = new LinkedHashMap<>();
  private final Multiset<Symptom.Kind> counts = EnumMultiset.create(Symptom.Kind.class);

  void add(Symptom symptom) {
    List<Object> meaning = List.of(symptom.kind(), symptom.tool(), symptom.details());
    if (counts.count(symptom.kind()) < MAX_OF_A_KIND
        && distinct.putIfAbsent(meaning, symptom) == null) {
      counts.add(symptom.kind());
    }
  }

  List<Symptom> toList() {
    return List.copyOf(distinct.values());
  }
}
