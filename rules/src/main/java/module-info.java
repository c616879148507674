/** Decides whether an application loads on a machine, and plans builds. Does no I/O. */
@SuppressWarnings("module") // the module named below is built after this one
module dev.kernelfit.rules {
  requires transitive dev.kernelfit.core;
  requires com.google.common;
  requires static org.jspecify;
  requires static org.immutables.value.annotations;

  exports dev.kernelfit.gate;
  exports dev.kernelfit.rules;
  exports dev.kernelfit.rules.fixes to
      dev.kernelfit.diagnosis;
  exports dev.kernelfit.rules.libraries to
      dev.kernelfit;
  exports dev.kernelfit.rules.wording to
      dev.kernelfit.reports;
}
