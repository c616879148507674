package dev.kernelfit.junit;

import dev.kernelfit.Preflight;
import dev.kernelfit.rules.ApplicationVerdict;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.platform.commons.support.AnnotationSupport;

/** Evaluates {@link EnabledIfLoads}. The GPUs are probed once for a whole run. */
final class LoadsCondition implements ExecutionCondition {
  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    String[] libraries =
        AnnotationSupport.findAnnotation(context.getElement(), EnabledIfLoads.class)
            .map(EnabledIfLoads::value)
            .orElse(new String[0]);
    for (String library : libraries) {
      ApplicationVerdict verdict = check(library, context);
      if (!verdict.loads()) {
        return ConditionEvaluationResult.disabled(verdict.toString());
      }
    }
    return ConditionEvaluationResult.enabled("Its libraries load.");
  }

  private static ApplicationVerdict check(String library, ExtensionContext context) {
    Preflight here =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .getOrComputeIfAbsent(
                LoadsCondition.class, unused -> Preflight.here(), Preflight.class);
    ClassLoader classes = context.getRequiredTestClass().getClassLoader();
    if (Files.exists(Path.of(library))) {
      return here.check(Path.of(library));
    } else if (classes.getResource(library.replaceFirst("^/", "")) == null) {
      throw new ExtensionConfigurationException(
          "@EnabledIfLoads: " + library + " is neither a file nor a resource on the class path");
    }
    return here.withClassLoader(classes).checkResource(library);
  }
}
