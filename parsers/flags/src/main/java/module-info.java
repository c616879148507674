/** Reads and spells compiler flags and build settings. Not API. */
@SuppressWarnings("module") // the SDK is built after this module
module dev.kernelfit.parsers.flags {
  requires dev.kernelfit.core;
  requires dev.kernelfit.parsers.text;
  requires com.google.common;
  requires com.google.gson;
  requires java.xml;
  requires static org.jspecify;

  exports dev.kernelfit.parsers.flags to
      dev.kernelfit.diagnosis,
      dev.kernelfit.reports,
      dev.kernelfit;
  exports dev.kernelfit.parsers.flags.spelling to
      dev.kernelfit,
      dev.kernelfit.diagnosis,
      dev.kernelfit.reports;
  exports dev.kernelfit.parsers.flags.buildsystems.cmake.configured to
      dev.kernelfit;
  exports dev.kernelfit.parsers.flags.command to
      dev.kernelfit;
  exports dev.kernelfit.parsers.flags.engine to
      dev.kernelfit.diagnosis,
      dev.kernelfit;
  exports dev.kernelfit.parsers.flags.script to
      dev.kernelfit.parsers.scan;
  exports dev.kernelfit.parsers.flags.source to
      dev.kernelfit.parsers.scan,
      dev.kernelfit;
}
