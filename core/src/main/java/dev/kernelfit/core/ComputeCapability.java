package dev.kernelfit.core;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Sets;
import dev.kernelfit.core.facts.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The architecture of an NVIDIA GPU, such as 8.6. Ordered by major, then minor: 8.9 &lt; 9.0 &lt;
 * 10.0.
 *
 * <p>A capability newer than kernelfit's tables is a valid value. {@link #isKnown} is false for it,
 * its facts are empty, and it is taken to have the features of the nearest one below.
 */
public final class ComputeCapability implements Architecture, Comparable<ComputeCapability> {
  /** Something that code can use only on some GPUs. */
  public enum Feature {
    /** Double-precision arithmetic. */
    FP64,
    /** Half-precision arithmetic. */
    FP16,
    /** The bfloat16 type. */
    BF16,
    /** 8-bit floating-point types. */
    FP8,
    /** Matrix instructions. The GTX 16 series accepts them, without the hardware's speed. */
    TENSOR_CORES,
    /** Launching kernels from kernels. */
    DYNAMIC_PARALLELISM,
    /** Thread block clusters. */
    CLUSTERS
  }

  /** A hardware limit on a launch. */
  public enum Limit {
    /** Threads in a block. */
    MAX_THREADS_PER_BLOCK,
    /** Threads resident on a multiprocessor. */
    MAX_THREADS_PER_SM,
    /** Blocks resident on a multiprocessor. */
    MAX_BLOCKS_PER_SM,
    /** 32-bit registers of a multiprocessor. */
    REGISTERS_PER_SM,
    /** 32-bit registers of a thread. */
    MAX_REGISTERS_PER_THREAD,
    /** Bytes of shared memory of a multiprocessor. */
    SHARED_BYTES_PER_SM,
    /** Bytes of shared memory of a block that opts in to the most. */
    SHARED_BYTES_PER_BLOCK_OPTIN,
    /** Blocks along a grid's x axis. */
    MAX_GRID_X
  }

  private static final Pattern SPELLING =
      Pattern.compile("(\\d{1,2})\\.(\\d)|(?:sm_?|compute_|cc)(\\d{1,2})(\\d)[af]?");

  // NVIDIA still fills gaps from Ampere on (8.8 came in 2025). Below, a gap is a typing error.
  private static final int FIRST_OPEN_MAJOR = 8;

  private static final ImmutableSortedMap<ComputeCapability, Table.Row> FACTS = loadFacts();

  // Asked for each image and each GPU.
  private static final Map<ComputeCapability, ComputeCapability> RENAMED = new HashMap<>();

  static {
    FACTS.forEach((it, row) -> row.find("renamed_to").ifPresent(to -> RENAMED.put(it, parse(to))));
  }

  private final int major;
  private final int minor;

  private ComputeCapability(int major, int minor) {
    this.major = major;
    this.minor = minor;
  }

  private static ImmutableSortedMap<ComputeCapability, Table.Row> loadFacts() {
    ImmutableSortedMap.Builder<ComputeCapability, Table.Row> facts =
        ImmutableSortedMap.naturalOrder();
    for (Table.Row row : Table.load("architectures.tsv")) {
      int number = Integer.parseInt(row.get("compute_capability").replace(".", ""));
      facts.put(new ComputeCapability(number / 10, number % 10), row);
    }
    return facts.buildOrThrow();
  }

  /**
   * Returns the capability {@code major.minor}.
   *
   * @throws InvalidInputException if no GPU has it or can have it, such as 4.0
   */
  public static ComputeCapability of(int major, int minor) {
    ComputeCapability capability = new ComputeCapability(major, minor);
    boolean possible = major >= FIRST_OPEN_MAJOR && major < 100 && minor >= 0 && minor < 10;
    if (!possible && !capability.isKnown()) {
      throw new InvalidInputException("no NVIDIA GPU has compute capability " + capability);
    }
    return capability;
  }

  /** Reads {@code 8.6}, {@code sm_86}, {@code compute_86} or {@code cc86}, in any letter case. */
  public static ComputeCapability parse(String text) {
    Matcher match = SPELLING.matcher(text.strip().toLowerCase(Locale.ROOT));
    if (!match.matches()) {
      throw new InvalidInputException(
          "'" + text + "' is not a compute capability; write it like 8.6 or sm_86");
    }
    int first = match.group(1) != null ? 1 : 3;
    return of(Integer.parseInt(match.group(first)), Integer.parseInt(match.group(first + 1)));
  }

  /** Returns the capabilities in kernelfit's tables, lowest first. */
  public static List<ComputeCapability> known() {
    return FACTS.keySet().asList();
  }

  /** Returns 8 for 8.6. */
  public int major() {
    return major;
  }

  /** Returns 6 for 8.6. */
  public int minor() {
    return minor;
  }

  @Override
  public Vendor vendor() {
    return Vendor.NVIDIA;
  }

  @Override
  public boolean isKnown() {
    return FACTS.containsKey(this);
  }

  /** Returns the generation's name, such as Ampere. */
  public Optional<String> generation() {
    return fact("generation");
  }

  /** Returns true for the GPUs of Jetson and DRIVE systems, which share no machine code. */
  public boolean isTegra() {
    return fact("tegra").equals(Optional.of("yes"));
  }

  /**
   * Returns the known capabilities that run this one's family-specific ({@code f}) code, lowest
   * first. Empty if it has no such target.
   */
  public List<ComputeCapability> family() {
    Table.Row row = FACTS.get(this);
    return row == null
        ? List.of()
        : row.list("f_runs_on").stream().map(ComputeCapability::parse).toList();
  }

  /** Returns the number that later toolkits give the same GPU: 11.0 for 10.1. */
  public Optional<ComputeCapability> renamedTo() {
    return Optional.ofNullable(RENAMED.get(this));
  }

  /** Returns what code for this capability can use. */
  public Set<Feature> features() {
    Map.Entry<ComputeCapability, Table.Row> nearest = FACTS.floorEntry(this);
    return Sets.immutableEnumSet(
        Objects.requireNonNull(nearest).getValue().list("features").stream()
            .map(name -> Feature.valueOf(name.toUpperCase(Locale.ROOT)))
            .toList());
  }

  /** Returns a limit of this capability. */
  public Optional<Integer> limit(Limit limit) {
    return fact(limit.name().toLowerCase(Locale.ROOT)).map(Integer::valueOf);
  }

  /** Returns the first toolkit that compiles for it, whose driver is the first to support it. */
  public Optional<Toolkit> firstToolkit() {
    return toolkitFact("first_toolkit");
  }

  /** Returns the last toolkit that compiles for it, or empty if none has dropped it. */
  public Optional<Toolkit> lastToolkit() {
    return toolkitFact("last_toolkit");
  }

  /** Returns the first PTX ISA that can name it. */
  public Optional<PtxVersion> firstPtxVersion() {
    return fact("first_ptx_isa").map(PtxVersion::parse);
  }

  /** Returns the last driver branch that supports it, or empty if none is known to drop it. */
  public Optional<DriverVersion> lastDriver() {
    return fact("last_driver_branch").map(DriverVersion::parse);
  }

  Optional<Toolkit> toolkitFact(String column) {
    return fact(column).map(Toolkit::parse);
  }

  private Optional<String> fact(String column) {
    Table.Row row = FACTS.get(this);
    return row == null ? Optional.empty() : row.find(column);
  }

  @Override
  public int compareTo(ComputeCapability other) {
    return major != other.major
        ? Integer.compare(major, other.major)
        : Integer.compare(minor, other.minor);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ComputeCapability that && compareTo(that) == 0;
  }

  @Override
  public int hashCode() {
    return major * 10 + minor;
  }

  /** Returns {@code 8.6}. */
  @Override
  public String toString() {
    return major + "." + minor;
  }
}
