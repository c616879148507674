package dev.kernelfit.parsers.inventory.saved;

import static dev.kernelfit.parsers.inventory.saved.Codec.BOOLEAN;
import static dev.kernelfit.parsers.inventory.saved.Codec.INT;
import static dev.kernelfit.parsers.inventory.saved.Codec.LONG;
import static dev.kernelfit.parsers.inventory.saved.Codec.TEXT;
import static dev.kernelfit.parsers.inventory.saved.Codec.oneOf;
import static dev.kernelfit.parsers.inventory.saved.Codec.spelled;

import com.google.common.base.Preconditions;
import com.google.gson.stream.JsonToken;
import dev.kernelfit.core.CommandStep;
import dev.kernelfit.core.Container;
import dev.kernelfit.core.ContainerImage;
import dev.kernelfit.core.DriverLibrary;
import dev.kernelfit.core.GpuBinary;
import dev.kernelfit.core.HostCpu;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Image;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.Linkage;
import dev.kernelfit.core.Location;
import dev.kernelfit.core.PtxVersion;
import dev.kernelfit.core.Region;
import dev.kernelfit.core.RunningProcess;
import dev.kernelfit.core.SoftwarePackage;
import dev.kernelfit.core.Target;
import dev.kernelfit.core.Toolkit;
import dev.kernelfit.core.Unread;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The JSON of a saved inventory. A new accessor of one of these values needs one more line here.
 * Saved files are kept for good, so no name may change or go.
 */
final class Schema {
  private static final Codec<HostOs> OS = oneOf(HostOs.values());
  private static final Codec<HostCpu> CPU = oneOf(HostCpu.values());
  private static final Codec<Toolkit> TOOLKIT = spelled(Toolkit::parse);
  static final Codec<Location> LOCATION =
      new Codec<>(
          (json, it) -> TEXT.inList().write(json, it.parts()),
          json ->
              json.peek() == JsonToken.STRING
                  ? ofFormat1(json.nextString())
                  : location(TEXT.inList().read(json)));

  private static final Pattern ESCAPED_SEPARATOR = Pattern.compile("!\\x00(\\x00*/)");
  private static final Target ANY_TARGET = Target.parse("sm_80");

  private static final Codec<Image> IMAGE =
      Fields.of(() -> Image.builder(ANY_TARGET), Image.Builder::build)
          .one("target", spelled(Target::parse), Image::target, Image.Builder::target)
          .optional("ptx", spelled(PtxVersion::parse), Image::ptxVersion, Image.Builder::ptxVersion)
          .optional("toolkit", TOOLKIT, Image::toolkit, Image.Builder::toolkit)
          .optional("codeObject", INT, Image::codeObjectVersion, Image.Builder::codeObjectVersion)
          .one(
              "compression",
              oneOf(Image.Compression.values()),
              Image::compression,
              Image.Builder::compression)
          .one("is32Bit", BOOLEAN, Image::is32Bit, Image.Builder::is32Bit)
          .one("bytes", LONG, Image::storedBytes, Image.Builder::storedBytes)
          .codec();

  private static final Codec<Container> CONTAINER =
      Fields.of(Container::builder, Container.Builder::build)
          .one(
              "contents",
              oneOf(Container.Contents.values()),
              Container::contents,
              Container.Builder::contents)
          .one("role", oneOf(Container.Role.values()), Container::role, Container.Builder::role)
          .one("location", TEXT, Container::location, Container.Builder::location)
          .one("offset", LONG, Container::offset, Container.Builder::offset)
          .list("images", IMAGE, Container::images, Container.Builder::images)
          .list("kernels", TEXT, Container::kernels, Container.Builder::kernels)
          .codec();

  private static final Codec<Linkage> LINKAGE =
      Fields.of(Linkage::builder, Linkage.Builder::build)
          .list("needed", TEXT, Linkage::needed, Linkage.Builder::needed)
          .list("delayed", TEXT, Linkage::delayed, Linkage.Builder::delayed)
          .list("rpath", TEXT, Linkage::rpath, Linkage.Builder::rpath)
          .list("runpath", TEXT, Linkage::runpath, Linkage.Builder::runpath)
          .map(
              "requiredVersions",
              TEXT.inList().byName(),
              Linkage::requiredVersions,
              Linkage.Builder::requiredVersions)
          .list("definedVersions", TEXT, Linkage::definedVersions, Linkage.Builder::definedVersions)
          .optional("interpreter", TEXT, Linkage::interpreter, Linkage.Builder::interpreter)
          .map("imports", TEXT.inList().byName(), Linkage::imports, Linkage.Builder::imports)
          .list("exports", TEXT, it -> List.copyOf(it.exports()), Linkage.Builder::exports)
          .one("isLazy", BOOLEAN, Linkage::isLazy, Linkage.Builder::isLazy)
          .codec();

  private static final Codec<DriverLibrary> DRIVER_LIBRARY =
      Fields.of(DriverLibrary::builder, DriverLibrary.Builder::build)
          .one("isStub", BOOLEAN, DriverLibrary::isStub, DriverLibrary.Builder::isStub)
          .optional("cuda", TOOLKIT, DriverLibrary::cuda, DriverLibrary.Builder::cuda)
          .list(
              "hostBranches", INT, DriverLibrary::hostBranches, DriverLibrary.Builder::hostBranches)
          .list("brands", INT, DriverLibrary::brands, DriverLibrary.Builder::brands)
          .codec();

  private static final Codec<GpuBinary> BINARY =
      Fields.of(() -> GpuBinary.builder(""), GpuBinary.Builder::build)
          .one("name", LOCATION, GpuBinary::location, GpuBinary.Builder::location)
          .optional("os", OS, GpuBinary::os, GpuBinary.Builder::os)
          .optional("cpu", CPU, GpuBinary::cpu, GpuBinary.Builder::cpu)
          .optional("runtime", TOOLKIT, GpuBinary::runtime, GpuBinary.Builder::runtime)
          .optional("libraryName", TEXT, GpuBinary::libraryName, GpuBinary.Builder::libraryName)
          .optional("linkage", LINKAGE, GpuBinary::linkage, GpuBinary.Builder::linkage)
          .optional(
              "driverLibrary",
              DRIVER_LIBRARY,
              GpuBinary::driverLibrary,
              GpuBinary.Builder::driverLibrary)
          .optional(
              "compilerRelease",
              TOOLKIT,
              GpuBinary::compilerRelease,
              GpuBinary.Builder::compilerRelease)
          .list("tensorRt", INT, GpuBinary::tensorRt, GpuBinary.Builder::tensorRt)
          .map(
              "codeArchives",
              TEXT.byName(),
              GpuBinary::codeArchives,
              GpuBinary.Builder::codeArchives)
          .list("containers", CONTAINER, GpuBinary::containers, GpuBinary.Builder::containers)
          .list(
              "possibilities",
              Codec.later(Schema::binary),
              GpuBinary::possibilities,
              GpuBinary.Builder::possibilities)
          .list("assumptions", TEXT, GpuBinary::assumptions, GpuBinary.Builder::assumptions)
          .optional("doubt", TEXT, GpuBinary::doubt, GpuBinary.Builder::doubt)
          .optional("buildTool", TEXT, GpuBinary::buildTool, GpuBinary.Builder::buildTool)
          .codec();

  private static final Codec<Unread> UNREAD =
      Fields.<Unread, Unread>of(() -> Unread.of("", Unread.Kind.BAD_INPUT, ""), it -> it)
          .one(
              "name",
              LOCATION,
              Unread::location,
              (it, name) -> changed(it, name, it.kind(), it.reason()))
          .one(
              "kind",
              oneOf(Unread.Kind.values()),
              Unread::kind,
              (it, kind) -> changed(it, it.location(), kind, it.reason()))
          .one(
              "reason",
              TEXT,
              Unread::reason,
              (it, why) -> changed(it, it.location(), it.kind(), why))
          .optional("line", INT, Unread::line, Unread::atLine)
          .codec();

  private static final Codec<CommandStep> STEP =
      Fields.of(() -> CommandStep.builder(CommandStep.Kind.RUNS, ""), CommandStep.Builder::build)
          .one(
              "kind",
              oneOf(CommandStep.Kind.values()),
              CommandStep::kind,
              CommandStep.Builder::kind)
          .one("subject", TEXT, CommandStep::subject, CommandStep.Builder::subject)
          .map(
              "environment",
              TEXT.byName(),
              CommandStep::environment,
              CommandStep.Builder::environment)
          .one(
              "workingFolder", TEXT, CommandStep::workingFolder, CommandStep.Builder::workingFolder)
          .codec();

  private static final Codec<ContainerImage> CONTAINER_IMAGE =
      Fields.of(() -> ContainerImage.builder(Location.of("")), ContainerImage.Builder::build)
          .one("root", LOCATION, ContainerImage::root, ContainerImage.Builder::root)
          .one("index", TEXT, ContainerImage::index, ContainerImage.Builder::index)
          .optional("os", OS, ContainerImage::os, ContainerImage.Builder::os)
          .optional("cpu", CPU, ContainerImage::cpu, ContainerImage.Builder::cpu)
          .map(
              "environment",
              TEXT.byName(),
              ContainerImage::environment,
              ContainerImage.Builder::environment)
          .list("command", TEXT, ContainerImage::command, ContainerImage.Builder::command)
          .optional(
              "workingFolder",
              TEXT,
              ContainerImage::workingFolder,
              ContainerImage.Builder::workingFolder)
          .list(
              "loaderFolders",
              TEXT,
              ContainerImage::loaderFolders,
              ContainerImage.Builder::loaderFolders)
          .list(
              "loaderCache", TEXT, ContainerImage::loaderCache, ContainerImage.Builder::loaderCache)
          .list(
              "muslFolders", TEXT, ContainerImage::muslFolders, ContainerImage.Builder::muslFolders)
          .list("steps", STEP, ContainerImage::steps, ContainerImage.Builder::steps)
          .map(
              "wrappers", STEP.byName(), ContainerImage::wrappers, ContainerImage.Builder::wrappers)
          .codec();

  private static final Codec<RunningProcess> PROCESS =
      Fields.of(() -> RunningProcess.builder(Location.of("")), RunningProcess.Builder::build)
          .one("root", LOCATION, RunningProcess::root, RunningProcess.Builder::root)
          .map(
              "environment",
              TEXT.byName(),
              RunningProcess::environment,
              RunningProcess.Builder::environment)
          .codec();

  private static final Codec<Region> REGION =
      Fields.of(() -> Region.builder(""), Region.Builder::build)
          .one("name", LOCATION, Region::location, Region.Builder::location)
          .one("startLine", INT, Region::startLine, Region.Builder::startLine)
          .one("startColumn", INT, Region::startColumn, Region.Builder::startColumn)
          .one("endLine", INT, Region::endLine, Region.Builder::endLine)
          .one("endColumn", INT, Region::endColumn, Region.Builder::endColumn)
          .list("targets", spelled(Target::parse), Region::targets, Region.Builder::targets)
          .codec();

  private static final Codec<SoftwarePackage> PACKAGE =
      Fields.of(
              () -> SoftwarePackage.builder(SoftwarePackage.Kind.PIP, "", "", Location.of("")),
              SoftwarePackage.Builder::build)
          .one(
              "kind",
              oneOf(SoftwarePackage.Kind.values()),
              SoftwarePackage::kind,
              SoftwarePackage.Builder::kind)
          .one("name", TEXT, SoftwarePackage::name, SoftwarePackage.Builder::name)
          .one("version", TEXT, SoftwarePackage::version, SoftwarePackage.Builder::version)
          .optional("variant", TEXT, SoftwarePackage::variant, SoftwarePackage.Builder::variant)
          .one("metadata", LOCATION, SoftwarePackage::metadata, SoftwarePackage.Builder::metadata)
          .list(
              "dependencies",
              TEXT,
              SoftwarePackage::dependencies,
              SoftwarePackage.Builder::dependencies)
          .list(
              "optionalDependencies",
              TEXT,
              SoftwarePackage::optionalDependencies,
              SoftwarePackage.Builder::optionalDependencies)
          .one(
              "isOnlyDependency",
              BOOLEAN,
              SoftwarePackage::isOnlyDependency,
              SoftwarePackage.Builder::isOnlyDependency)
          .optional("os", OS, SoftwarePackage::os, SoftwarePackage.Builder::os)
          .optional("cpu", CPU, SoftwarePackage::cpu, SoftwarePackage.Builder::cpu)
          .codec();

  private static final Codec<Map<Location, String>> LINKS =
      new Codec<>(
          TEXT.sharedBy(LOCATION)::write,
          json ->
              (json.peek() == JsonToken.BEGIN_OBJECT
                      ? TEXT.inMap(Schema::ofFormat1, Location::toString)
                      : TEXT.sharedBy(LOCATION))
                  .read(json));

  static final Codec<Inventory> INVENTORY =
      Fields.of(() -> Inventory.builder("").knowsPackages(false), Inventory.Builder::build)
          .one("name", TEXT, Inventory::name, Inventory.Builder::name)
          .list("binaries", BINARY, Inventory::binaries, Inventory.Builder::binaries)
          .list("unread", UNREAD, Inventory::unread, Inventory.Builder::unread)
          .map("links", LINKS, Inventory::linkTargets, Inventory.Builder::linkTargets)
          .list("dataFiles", LOCATION, Inventory::dataFiles, Inventory.Builder::dataFiles)
          .list("scripts", LOCATION, Inventory::scripts, Inventory.Builder::scripts)
          .list(
              "containerImages",
              CONTAINER_IMAGE,
              Inventory::containerImages,
              Inventory.Builder::containerImages)
          .list("regions", REGION, Inventory::regions, Inventory.Builder::regions)
          .list("processes", PROCESS, Inventory::processes, Inventory.Builder::processes)
          .one("knowsPackages", BOOLEAN, Inventory::knowsPackages, Inventory.Builder::knowsPackages)
          .list("packages", PACKAGE, Inventory::packages, Inventory.Builder::packages)
          .map("owners", PACKAGE.sharedBy(LOCATION), Inventory::owners, Inventory.Builder::owners)
          .codec();

  private Schema() {}

  /** Format 1 joins the parts by "!/". Where a part itself has that, a NUL is before the slash. */
  private static Location ofFormat1(String text) {
    return location(
        Location.parse(text).parts().stream()
            .map(it -> ESCAPED_SEPARATOR.matcher(it).replaceAll("!$1"))
            .toList());
  }

  private static Location location(List<String> parts) {
    Preconditions.checkArgument(!parts.isEmpty());
    Location location = Location.of(parts.get(0));
    for (String member : parts.subList(1, parts.size())) {
      location = location.member(member);
    }
    return location;
  }

  /** An {@link Unread} has no builder. */
  private static Unread changed(Unread old, Location name, Unread.Kind kind, String reason) {
    Unread changed = Unread.of(name, kind, reason);
    return old.line().map(changed::atLine).orElse(changed);
  }

  private static Codec<GpuBinary> binary() {
    return BINARY;
  }
}
