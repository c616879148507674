/** The values that kernelfit reasons about, and the facts behind them. */
@SuppressWarnings("module") // the modules named below are built after this one
module dev.kernelfit.core {
  requires com.google.common;
  requires static org.jspecify;
  requires static org.immutables.value.annotations;

  exports dev.kernelfit.core;
  exports dev.kernelfit.core.facts to
      dev.kernelfit,
      dev.kernelfit.diagnosis,
      dev.kernelfit.reports,
      dev.kernelfit.rules,
      dev.kernelfit.parsers.binary,
      dev.kernelfit.parsers.devices,
      dev.kernelfit.parsers.flags,
      dev.kernelfit.parsers.scan,
      dev.kernelfit.parsers.text;
  exports dev.kernelfit.core.names to
      dev.kernelfit,
      dev.kernelfit.diagnosis,
      dev.kernelfit.reports,
      dev.kernelfit.rules,
      dev.kernelfit.parsers.devices,
      dev.kernelfit.parsers.text;
  exports dev.kernelfit.core.paths to
      dev.kernelfit,
      dev.kernelfit.rules,
      dev.kernelfit.parsers.scan;
  exports dev.kernelfit.core.tasks to
      dev.kernelfit,
      dev.kernelfit.diagnosis,
      dev.kernelfit.reports,
      dev.kernelfit.rules,
      dev.kernelfit.parsers.binary,
      dev.kernelfit.parsers.devices,
      dev.kernelfit.parsers.flags,
      dev.kernelfit.parsers.scan,
      dev.kernelfit.parsers.text;
  exports dev.kernelfit.core.wording to
      dev.kernelfit,
      dev.kernelfit.diagnosis,
      dev.kernelfit.reports,
      dev.kernelfit.rules,
      dev.kernelfit.parsers.binary,
      dev.kernelfit.parsers.devices,
      dev.kernelfit.parsers.flags,
      dev.kernelfit.parsers.scan,
      dev.kernelfit.parsers.text;
}
