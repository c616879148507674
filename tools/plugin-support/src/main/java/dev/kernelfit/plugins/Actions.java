package dev.kernelfit.plugins;

import dev.kernelfit.core.InvalidInputException;
import dev.kernelfit.gate.Action;
import dev.kernelfit.gate.Policy;
import dev.kernelfit.rules.Outcome;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The words pass, warn or fail, as a build script has them. One that is left out is null. */
public record Actions(
    @Nullable String onJit,
    @Nullable String onPartial,
    @Nullable String onUnknown,
    @Nullable String onFails) {

  /** Returns the default policy, with these actions for all files. */
  public Policy toPolicy() {
    Policy policy = Policy.strict();
    for (Map.Entry<Outcome, Action> given : parsed().entrySet()) {
      policy = policy.on(given.getKey(), given.getValue());
    }
    return policy;
  }

  /** Returns the policy with these actions for some files, or without those files. */
  public Policy override(Policy policy, String match, @Nullable String device, boolean skip) {
    if (skip && device != null) {
      throw new InvalidInputException(
          "An override with skip is for all devices. For one, set onFails to warn.");
    }
    Policy changed = skip ? policy.excluding(match) : policy;
    String devices = Objects.requireNonNullElse(device, "*");
    for (Map.Entry<Outcome, Action> given : parsed().entrySet()) {
      changed = changed.on(given.getKey(), given.getValue(), match, devices);
    }
    return changed;
  }

  private Map<Outcome, Action> parsed() {
    Map<Outcome, Action> actions = new EnumMap<>(Outcome.class);
    put(actions, Outcome.JIT, onJit);
    put(actions, Outcome.PARTIAL, onPartial);
    put(actions, Outcome.UNKNOWN, onUnknown);
    put(actions, Outcome.FAILS, onFails);
    return actions;
  }

  private static void put(Map<Outcome, Action> actions, Outcome outcome, @Nullable String word) {
    if (word != null) {
      actions.put(outcome, Action.parse(word));
    }
  }
}
