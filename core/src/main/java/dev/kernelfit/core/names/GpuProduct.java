package dev.kernelfit.core.names;

import dev.kernelfit.core.Architecture;
import dev.kernelfit.core.Vendor;
import dev.kernelfit.core.facts.Table;
import java.util.ArrayList;
import java.util.List;

/** One row of the tables of GPU names. Cells are parsed on use, to keep start-up short. */
final class GpuProduct {
  static final List<GpuProduct> ALL = load();

  private final Table.Row row;
  private final Vendor vendor;
  private final String name;

  private GpuProduct(Table.Row row, Vendor vendor) {
    this.row = row;
    this.vendor = vendor;
    this.name = row.find("name").orElse("");
  }

  private static List<GpuProduct> load() {
    List<GpuProduct> products = new ArrayList<>();
    for (Table.Row row : Table.load("nvidia-gpus.tsv")) {
      products.add(new GpuProduct(row, Vendor.NVIDIA));
    }
    for (Table.Row row : Table.load("amd-gpus.tsv")) {
      products.add(new GpuProduct(row, Vendor.AMD));
    }
    return List.copyOf(products);
  }

  /** Returns "" for a row that only holds a chip and its ids. */
  String name() {
    return name;
  }

  Vendor vendor() {
    return vendor;
  }

  Architecture architecture() {
    return Architecture.parse(row.get("architecture"));
  }

  String chip() {
    return row.find("chip").orElse("");
  }

  boolean hasPciId(String fourHexDigits) {
    return row.get("pci_ids").contains(fourHexDigits);
  }

  List<String> pciIds() {
    return row.list("pci_ids");
  }

  boolean isArmOnly() {
    return row.isYes("arm_only");
  }

  /** Returns whether these digits are a whole number in its name: a cheap first filter. */
  boolean mentionsNumber(String digits) {
    for (int at = name.indexOf(digits); at >= 0; at = name.indexOf(digits, at + 1)) {
      if (!isDigitAt(at - 1) && !isDigitAt(at + digits.length())) {
        return true;
      }
    }
    return false;
  }

  private boolean isDigitAt(int index) {
    return index >= 0 && index < name.length() && Character.isDigit(name.charAt(index));
  }
}
