/** Lists the binaries of folders, archives, packages and container images. Not API. */
@SuppressWarnings("module") // the modules named below are built after this one
module dev.kernelfit.parsers.scan {
  requires dev.kernelfit.core;
  requires dev.kernelfit.parsers.binary;
  requires dev.kernelfit.parsers.flags;
  requires aircompressor;
  requires jdk.unsupported; // for aircompressor, which cannot say so itself
  requires com.google.common;
  requires com.google.gson;
  requires de.siegmar.fastcsv;
  requires java.xml;
  requires org.apache.commons.compress;
  requires org.tukaani.xz;
  requires static com.github.luben.zstd_jni;
  requires static org.jspecify;

  exports dev.kernelfit.parsers.files to
      dev.kernelfit;
  exports dev.kernelfit.parsers.inventory to
      dev.kernelfit;
  exports dev.kernelfit.parsers.inventory.saved to
      dev.kernelfit;
}
