package dev.kernelfit.core.names;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.ComputeCapability;
import dev.kernelfit.core.GfxArchitecture;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.FamiliarGpus;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * From a GPU's name, as a tool prints it or a person types it, to what it may be. A name matches
 * only products of the same model: nothing is matched for being similar.
 */
public final class GpuCatalog {
  private static final int MAX_NAME_LENGTH = 200;
  private static final int SUGGESTIONS = 3;
  private static final int MOST_TYPOS = 3;

  private static final Set<String> INTERCHANGED_BRANDS = Set.of("tesla", "quadro", "grid");
  private static final Map<Vendor, Set<String>> VENDOR_WORDS =
      Map.of(
          Vendor.NVIDIA,
          Set.of("nvidia", "geforce", "quadro", "tesla", "jetson", "tegra", "rtx", "gtx", "titan"),
          Vendor.AMD,
          Set.of("amd", "ati", "radeon", "instinct", "firepro", "gfx"),
          Vendor.INTEL,
          Set.of("intel", "arc", "iris", "uhd"),
          Vendor.APPLE,
          Set.of("apple"),
          Vendor.OTHER,
          Set.of("mali", "adreno", "powervr", "videocore"));

  private GpuCatalog() {}

  /** Looks up a product, a chip, or a name that ends in "..." because a table cut it short. */
  public static Optional<GpuIdentity> find(String text) {
    String name = text.strip().replace("\u2026", "...");
    if (name.length() > MAX_NAME_LENGTH) {
      return Optional.empty();
    }
    Optional<Vendor> vendor = vendorOf(name);
    if (vendor.isPresent() && vendor.get() != Vendor.NVIDIA && vendor.get() != Vendor.AMD) {
      return Optional.of(new GpuIdentity(vendor.get(), List.of(), false));
    }
    List<GpuProduct> products = name.endsWith("...") ? completions(name) : products(name);
    if (vendor.isPresent()) {
      products.removeIf(product -> product.vendor() != vendor.get());
    } else if (name.equalsIgnoreCase("M4") || (name.length() < 4 && Ints.tryParse(name) != null)) {
      return Optional.empty(); // M4 is Apple's too, and 120 more likely sm_120 than a GT 120
    }
    return products.isEmpty() ? spelledTarget(name) : identity(products);
  }

  /** Looks up the device half of a PCI id, given as four hexadecimal digits. */
  public static Optional<GpuIdentity> findPciId(Vendor vendor, String deviceId) {
    return identity(withPciId(vendor, deviceId));
  }

  /** Returns the name of the product with this PCI id. */
  public static Optional<String> nameOfPciId(Vendor vendor, String deviceId) {
    return withPciId(vendor, deviceId).stream()
        .map(GpuProduct::name)
        .filter(name -> !name.isEmpty())
        .findFirst();
  }

  /** Returns the maker that the words of a name give away, known product or not. */
  public static Optional<Vendor> vendorOf(String name) {
    String lowerCase = Ascii.toLowerCase(name);
    List<String> tokens = GpuName.tokens(lowerCase);
    for (Vendor vendor : Vendor.values()) {
      if (!Collections.disjoint(VENDOR_WORDS.getOrDefault(vendor, Set.of()), tokens)) {
        return Optional.of(vendor);
      }
    }
    boolean appleChip =
        lowerCase.startsWith("m") && lowerCase.matches("m[1235]|m[1-5] ?(pro|max|ultra)");
    return appleChip ? Optional.of(Vendor.APPLE) : Optional.empty();
  }

  /** Returns the few product names that are spelled nearly like this one, nearest first. */
  public static List<String> nearest(String name) {
    String typed = GpuName.squash(Ascii.truncate(name, MAX_NAME_LENGTH, ""));
    Optional<Vendor> vendor = vendorOf(name);
    String number = GpuName.parse(Ascii.truncate(name, MAX_NAME_LENGTH, "")).number();
    Map<String, Integer> distances = new HashMap<>();
    for (GpuProduct product : GpuProduct.ALL) {
      if (!product.name().isEmpty() && vendor.orElse(product.vendor()) == product.vendor()) {
        String full = GpuName.squash(product.name());
        String brand = GpuName.tokens(Ascii.toLowerCase(product.name())).get(0);
        String bare = GpuName.BRANDS.contains(brand) ? full.substring(brand.length()) : full;
        // People mistake the series more often than the number.
        int penalty = !number.isEmpty() && product.mentionsNumber(number) ? 0 : 2;
        int distance = Math.min(distance(typed, full), distance(typed, bare));
        if (distance <= Math.min((typed.length() + 1) / 4, MOST_TYPOS)) {
          distances.put(product.name(), penalty + distance);
        }
      }
    }
    return distances.entrySet().stream()
        .sorted(
            Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
        .limit(SUGGESTIONS)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Returns the device halves of all the vendor's known PCI ids, in order. */
  public static List<String> pciIds(Vendor vendor) {
    return GpuProduct.ALL.stream()
        .filter(product -> product.vendor() == vendor)
        .flatMap(product -> product.pciIds().stream())
        .distinct()
        .sorted()
        .toList();
  }

  private static List<GpuProduct> withPciId(Vendor vendor, String deviceId) {
    String id = Ascii.toLowerCase(deviceId);
    return GpuProduct.ALL.stream()
        .filter(product -> product.vendor() == vendor && id.length() == 4 && product.hasPciId(id))
        .toList();
  }

  private static List<GpuProduct> products(String name) {
    int bracket = name.indexOf('[');
    if (bracket > 0) {
      // The PCI database writes "chip [products]".
      List<GpuProduct> byChip = withChip(name.substring(0, bracket), true);
      return byChip.isEmpty() ? withModel(GpuName.parse(name.substring(0, bracket))) : byChip;
    }
    List<GpuProduct> products = withModel(GpuName.parse(name));
    // "Vega 20" is a chip, and also a product on another chip.
    products.addAll(withChip(name, false));
    if (!products.isEmpty()) {
      return products;
    }
    // A remark in parentheses is left out. Words after it still count, or a sentence would match.
    return name.indexOf('(') >= 0
        ? products(name.replaceAll("\\((?:[^()]|\\([^()]*\\))*\\)?", " ").strip())
        : withEitherModel(name);
  }

  /** Reads "MI250X/MI250", as a driver names products that it cannot tell apart. */
  private static List<GpuProduct> withEitherModel(String names) {
    List<GpuProduct> products = new ArrayList<>();
    for (String name :
        names.contains("/") ? Splitter.on('/').splitToList(names) : List.<String>of()) {
      List<GpuProduct> found = withModel(GpuName.parse(name));
      if (found.isEmpty()) {
        return found;
      }
      products.addAll(found);
    }
    return products;
  }

  private static List<GpuProduct> withChip(String text, boolean fromPciDatabase) {
    String chip = text.strip();
    if (fromPciDatabase) {
      // Its suffixes mark the market or the bin: GK104GLM, Navi 21 GL-XL, Aldebaran/MI200.
      chip = chip.replaceFirst(" / .*", "");
      chip = chip.replaceFirst("(?<=\\d|\\d[BC])(GLM|GL|M)$| (GL|X|WKS|Pro|PRO)\\S*$|/MI\\d+$", "");
    }
    String spaced = chip.replaceFirst("(?i)^(navi|vega|polaris|phoenix)(?=\\d)", "$1 ");
    List<GpuProduct> products = new ArrayList<>();
    for (GpuProduct product : GpuProduct.ALL) {
      if (!spaced.isEmpty() && product.chip().equalsIgnoreCase(spaced)) {
        products.add(product);
      }
    }
    return products;
  }

  private static List<GpuProduct> withModel(GpuName name) {
    if (name.model().isEmpty()) {
      return new ArrayList<>();
    }
    Map<GpuProduct, GpuName> candidates = new LinkedHashMap<>();
    String number = name.number();
    for (GpuProduct product : GpuProduct.ALL) {
      if (number.isEmpty()
          ? Ascii.toLowerCase(product.name()).contains(name.model().get(0))
          : product.mentionsNumber(number)) {
        candidates.put(product, GpuName.parse(product.name()));
      }
    }
    for (GpuName reading : readings(name)) {
      List<GpuProduct> products = matches(reading, candidates, false);
      if (!products.isEmpty()) {
        return products;
      }
    }
    // "K40" and "RX 7900" were sold only with a suffix.
    return number.isEmpty() || (name.isOfGeForceSeries() && name.model().size() == 1)
        ? new ArrayList<>()
        : matches(name, candidates, true);
  }

  /** Returns what a person may mean by a name, the most literal first. */
  private static List<GpuName> readings(GpuName name) {
    List<GpuName> readings = new ArrayList<>(List.of(name));
    GpuName plain = name.without(Set.of(GpuName.LAPTOP, "oem"));
    if (name.labels().contains(GpuName.LAPTOP)) {
      readings.add(plain.withSuffix("m")); // a laptop's GTX 960 is the 960M, on another chip
    }
    readings.add(plain);
    String suffix = name.model().get(name.model().size() - 1);
    if (suffix.equals("s") && name.model().size() > 1) {
      readings.add(plain.withoutSuffix().withSuffix("super"));
    } else if (suffix.equals("m") && name.model().size() > 1 && name.labels().contains("rtx")) {
      readings.add(plain.withoutSuffix().withLabel(GpuName.LAPTOP));
    }
    if (!name.number().equals(name.model().get(0))) {
      readings.add(plain.without(INTERCHANGED_BRANDS)); // "Tesla A100", "GRID T4", "Quadro T400"
    }
    return readings;
  }

  private static List<GpuProduct> matches(
      GpuName name, Map<GpuProduct, GpuName> candidates, boolean anySuffix) {
    List<GpuProduct> all = new ArrayList<>();
    List<GpuProduct> sameSeries = new ArrayList<>();
    for (Map.Entry<GpuProduct, GpuName> candidate : candidates.entrySet()) {
      GpuName other = candidate.getValue();
      boolean sameModel =
          anySuffix
              ? Collections.indexOfSubList(other.model(), name.model()) == 0
              : other.model().equals(name.model());
      if (sameModel
          && other.labels().containsAll(name.labels())
          && isOfGeneration(candidate.getKey(), name.generation())) {
        all.add(candidate.getKey());
        if (name.hasSeriesOf(other)) {
          sameSeries.add(candidate.getKey());
        }
      }
    }
    // "Quadro 4000" is a whole name, and not short for "Quadro RTX 4000".
    return name.hasBrand() && !sameSeries.isEmpty() ? sameSeries : all;
  }

  private static boolean isOfGeneration(GpuProduct product, String generation) {
    return generation.isEmpty()
        || (product.architecture() instanceof ComputeCapability capability
            && capability.generation().orElse("").equalsIgnoreCase(generation));
  }

  /** Returns every product whose name may have been cut to this. */
  private static List<GpuProduct> completions(String cutName) {
    String start = CharMatcher.is('.').trimTrailingFrom(cutName);
    String prefix = GpuName.squash(start);
    List<GpuProduct> products = new ArrayList<>();
    for (GpuProduct product : GpuProduct.ALL) {
      if (!prefix.isEmpty() && GpuName.squash(product.name()).startsWith(prefix)) {
        products.add(product);
      }
    }
    // The cut may also have fallen in words that the tables leave out, such as "with Max-Q".
    int lastWord = Math.max(start.lastIndexOf(' '), start.lastIndexOf('-'));
    if (start.endsWith(" ") || (products.isEmpty() && lastWord > 0)) {
      products.addAll(withModel(GpuName.parse(start.substring(0, lastWord))));
    }
    return products;
  }

  /** Reads names such as "AMD gfx90c APU". */
  private static Optional<GpuIdentity> spelledTarget(String name) {
    Matcher target =
        Pattern.compile(
                "(?i)\\bgfx[1-9]\\d{1,2}[0-9a-f](?::sramecc[+-])?(?::xnack[+-])?(?![\\w:-])")
            .matcher(name);
    return target.find()
        ? Optional.of(
            new GpuIdentity(Vendor.AMD, List.of(GfxArchitecture.parse(target.group())), false))
        : Optional.empty();
  }

  /** Returns nothing for no products, and for a bare model that both makers have used. */
  private static Optional<GpuIdentity> identity(List<GpuProduct> products) {
    if (products.isEmpty()) {
      return Optional.empty();
    }
    Vendor vendor = products.get(0).vendor();
    Set<Architecture> architectures = new LinkedHashSet<>();
    boolean armOnly = true;
    // The tables are sorted by architecture.
    Set<GpuProduct> wanted = new HashSet<>(products);
    for (GpuProduct product : GpuProduct.ALL) {
      if (wanted.contains(product)) {
        if (product.vendor() != vendor) {
          return Optional.empty();
        }
        architectures.add(product.architecture());
        armOnly &= product.isArmOnly();
      }
    }
    return Optional.of(new GpuIdentity(vendor, List.copyOf(architectures), armOnly));
  }

  /** Returns the Levenshtein distance. */
  private static int distance(String a, String b) {
    int[] row = IntStream.rangeClosed(0, b.length()).toArray();
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0];
      row[0] = i;
      for (int j = 1; j <= b.length(); j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }

  /**
   * Returns the capabilities of the cards of a generation such as "ampere". "Tesla" is also a
   * brand, and gives none.
   */
  public static List<Architecture> ofGeneration(String name) {
    return ComputeCapability.known().stream()
        .filter(it -> it.major() > 1 && !it.isTegra() && !FamiliarGpus.of(it).isEmpty())
        .filter(it -> it.generation().filter(name::equalsIgnoreCase).isPresent())
        .map(Architecture.class::cast)
        .toList();
  }
}
