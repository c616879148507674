package dev.kernelfit;

import com.google.common.base.Splitter;
import dev.kernelfit.rules.ApplicationVerdict;
import java.nio.file.Path;
import java.util.List;

/** Asks Preflight and then the real loader, in a JVM of its own. Each argument is a step. */
final class LoadingJvm {
  private LoadingJvm() {}

  public static void main(String[] steps) {
    Preflight here = Preflight.here();
    for (String step : steps) {
      String what = step.substring(step.indexOf(' ') + 1);
      List<String> several = Splitter.on(' ').splitToList(what);
      System.out.println(
          switch (step.substring(0, step.indexOf(' '))) {
            case "check" -> brief(here.check(Path.of(what)));
            case "resource" -> brief(here.checkResource(what));
            case "best" ->
                here.best(several.stream().map(Path::of).toList())
                    .map(Path::toString)
                    .orElse("none");
            case "require" -> attempt(() -> here.require(Path.of(what)), true);
            default -> attempt(() -> System.load(Path.of(what).toAbsolutePath().toString()), false);
          });
    }
  }

  private static String brief(ApplicationVerdict verdict) {
    return verdict.outcome() + verdict.cause().map(it -> " " + it).orElse("");
  }

  private static String attempt(Runnable load, boolean withMessage) {
    try {
      load.run();
      return "loaded";
    } catch (UnsatisfiedLinkError e) {
      return withMessage ? String.valueOf(e.getMessage()) : "refused";
    }
  }
}
