package dev.kernelfit.reports.selectors;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableRangeSet;
import dev.kernelfit.core.HostOs;
import dev.kernelfit.core.Inventory;
import dev.kernelfit.core.facts.CudaRelease;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The NVIDIA drivers on which an input loads. A driver is a number: 575.51.03 is 575,051,003.
 *
 * @param always those that do
 * @param previews those that do if the machine also states their CUDA version
 */
record Drivers(ImmutableRangeSet<Long> always, ImmutableRangeSet<Long> previews) {
  static final long PART = 1000;
  static final long MAJOR = PART * PART;
  static final long END = 10_000 * MAJOR;

  // NVIDIA's device plugin needs this branch.
  private static final long OLDEST = 384 * MAJOR;
  private static final Pattern NAMED =
      Pattern.compile("driver[<>=!]{1,2}([1-9]\\d{2,3}(?:\\.\\d{1,3}){0,2})");

  boolean isEmpty() {
    return always.isEmpty() && previews.isEmpty();
  }

  /**
   * Returns each driver from which on an answer may change: those of the tables, and those that an
   * image requires.
   */
  static NavigableSet<Long> thresholds(List<Inventory> inputs) {
    NavigableSet<Long> all = new TreeSet<>();
    for (CudaRelease release : CudaRelease.all()) {
      all.add(release.branch() * MAJOR);
      all.add(number(release.firstDriver(HostOs.LINUX).toString()));
      release
          .minorCompatibilityFloor(HostOs.LINUX)
          .ifPresent(floor -> all.add(number(floor.toString())));
    }
    all.add((CudaRelease.newest().lastDriverNumber() + 1) * MAJOR);
    inputs.stream()
        .flatMap(input -> input.containerImages().stream())
        .flatMap(image -> image.environment().values().stream())
        .flatMap(value -> NAMED.matcher(value).results().map(it -> it.group(1)))
        .forEach(version -> Collections.addAll(all, number(version), number(version) + 1));
    all.headSet(OLDEST).clear();
    return all;
  }

  private static long number(String version) {
    return Splitter.on('.')
        .splitToStream(version + ".0.0")
        .limit(3)
        .mapToLong(Long::parseLong)
        .reduce(0, (high, low) -> high * PART + low);
  }

  static String spell(long number) {
    return number / MAJOR + "." + number / PART % PART + "." + number % PART;
  }
}
