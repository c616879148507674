/** Writes results as text, JSON, SARIF, JUnit XML, Markdown and HTML. */
module dev.kernelfit.reports {
  requires transitive dev.kernelfit.core;
  requires transitive dev.kernelfit.rules;
  requires dev.kernelfit.parsers.flags;
  requires com.google.common;
  requires com.google.gson;
  requires static org.jspecify;
  requires java.xml;

  exports dev.kernelfit.reports;
}
