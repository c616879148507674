/** Decides whether an application loads on a machine, and plans builds. Does no I/O. */
module dev.kernelfit.rules {
  requires transitive dev.kernelfit.core;
  requires com.google.common;
  requires static org.jspecify;

  exports dev.kernelfit.gate;
  exports dev.kernelfit.rules;
}
