/** Finds GPU code in one program, library or GPU module. Not API. */
@SuppressWarnings("module") // the module named below is built after this module
module dev.kernelfit.parsers.binary {
  requires dev.kernelfit.core;
  requires aircompressor;
  requires jdk.unsupported; // for aircompressor, which cannot say so itself
  requires com.google.common;
  requires com.google.gson;
  requires static org.jspecify;

  exports dev.kernelfit.parsers.binary to
      dev.kernelfit.parsers.scan;
  exports dev.kernelfit.parsers.binary.host to
      dev.kernelfit;
  exports dev.kernelfit.parsers.binary.io to
      dev.kernelfit,
      dev.kernelfit.parsers.scan;
}
