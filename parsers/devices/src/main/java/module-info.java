/** Turns device reports, names and fleet files into machines. Not API. */
@SuppressWarnings("module") // the modules named below are built after this one
module dev.kernelfit.parsers.devices {
  requires dev.kernelfit.core;
  requires dev.kernelfit.parsers.text;
  requires com.google.common;
  requires com.google.gson;
  requires java.xml;
  requires org.snakeyaml.engine;
  requires static org.jspecify;

  exports dev.kernelfit.parsers.devices.fleet to
      dev.kernelfit,
      dev.kernelfit.diagnosis;
  exports dev.kernelfit.parsers.devices.host to
      dev.kernelfit.diagnosis,
      dev.kernelfit;
  exports dev.kernelfit.parsers.devices.names to
      dev.kernelfit.diagnosis,
      dev.kernelfit;
  exports dev.kernelfit.parsers.devices.reports to
      dev.kernelfit.diagnosis,
      dev.kernelfit;
}
