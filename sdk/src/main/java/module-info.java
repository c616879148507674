/** kernelfit's entry points. Requiring this module is all that a program needs. */
module dev.kernelfit {
  requires transitive dev.kernelfit.core;
  requires transitive dev.kernelfit.rules;
  requires dev.kernelfit.parsers.binary;
  requires dev.kernelfit.parsers.flags;
  requires dev.kernelfit.parsers.text;
  requires dev.kernelfit.parsers.scan;
  requires dev.kernelfit.parsers.devices;
  requires dev.kernelfit.diagnosis;
  requires transitive dev.kernelfit.reports;
  requires com.google.common;
  requires com.google.gson;
  requires static org.jspecify;

  exports dev.kernelfit;
}
