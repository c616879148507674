package dev.kernelfit.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test, or a class of tests, only if these native libraries are known to load in this JVM.
 * Otherwise it is skipped, with the verdict as its reason. A name that is neither a file nor a
 * resource fails the test, so that a misspelling does not skip it for ever.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(LoadsCondition.class)
public @interface EnabledIfLoads {
  /** Returns the libraries, each as a file's path or else as the name of a class-path resource. */
  String[] value();
}
