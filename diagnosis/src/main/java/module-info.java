/** Turns the symptoms of a failure into findings. Not API. */
@SuppressWarnings("module") // the modules named below are built after this one
module dev.kernelfit.diagnosis {
  requires dev.kernelfit.core;
  requires dev.kernelfit.parsers.devices;
  requires dev.kernelfit.parsers.flags;
  requires dev.kernelfit.parsers.text;
  requires dev.kernelfit.rules;
  requires com.google.common;
  requires static org.jspecify;

  exports dev.kernelfit.diagnosis to
      dev.kernelfit;
  exports dev.kernelfit.parsers.errors to
      dev.kernelfit;
}
