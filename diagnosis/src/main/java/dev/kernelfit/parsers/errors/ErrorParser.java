package dev.kernelfit.parsers.errors;

import dev.kernelfit.diagnosis.symptoms.Symptom;
import java.util.List;

/** Finds the known messages in a log or a paste, in time linear in its length. */
public final class ErrorParser {
  private ErrorParser() {}

  /** Returns the distinct symptoms of a text, which may be coloured, quoted or wrapped. */
  public static List<Symptom> parse(CharSequence text) {
    Log log = new Log(text);
    Symptoms found = new Symptoms();
    // From the most telling to the least: each claims its text from those that follow.
    StartErrors.findIn(log, found);
    LoaderErrors.findIn(log, found);
    MissingSymbols.findIn(log, found);
    for (Message message : Message.all()) {
      message.findIn(log, found);
    }
    MissingSymbols.findOthersIn(log, found);
    NumberedErrors.findIn(log, NamedErrors.findIn(log, found), found);
    MeasuredSpeeds.findIn(log, found);
    return found.toList();
  }
}
