/** A condition and an assertion for JUnit 5 and later. */
module dev.kernelfit.junit {
  requires dev.kernelfit;
  requires transitive org.junit.jupiter.api;
  requires static org.jspecify;

  exports dev.kernelfit.junit;

  opens dev.kernelfit.junit to
      org.junit.platform.commons;
}
