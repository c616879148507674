/** What the text parsers share. Not API. */
@SuppressWarnings("module") // the modules named below are built after this one
module dev.kernelfit.parsers.text {
  requires dev.kernelfit.core;
  requires com.google.common;
  requires de.siegmar.fastcsv;
  requires static org.jspecify;

  exports dev.kernelfit.parsers.text to
      dev.kernelfit,
      dev.kernelfit.diagnosis,
      dev.kernelfit.parsers.devices,
      dev.kernelfit.parsers.flags;
}
