package dev.kernelfit.parsers.flags.buildsystems.cmake.language;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimap;
import dev.kernelfit.core.tasks.Cancellation;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Which targets link to which, and so get their interfaces' options and sources. */
final class Links {
  static final String PROPERTY = "LINK_LIBRARIES";
  static final String INTERFACE = "INTERFACE_";

  private static final Pattern NOT_FOLLOWED =
      Pattern.compile("\\$<.*|debug|optimized|LINK_(PRIVATE|INTERFACE_LIBRARIES)");

  /** {@code guard} is the unknown condition on which it depends. */
  private record Link(Store.Owner user, boolean isHandedOn, OptionalInt guard) {}

  private final Store store;
  private final Store.Owner everyone;
  private final Multimap<String, Targets.Entry> targets;

  // By the library's name. Kept outside the store, where a gap would hide which library is meant.
  private final ListMultimap<String, Link> byLibrary = ArrayListMultimap.create();
  private final Map<String, ListMultimap<Store.Owner, Value>> received = new HashMap<>();
  private final Set<List<Object>> withLinks = new HashSet<>();
  private OptionalInt unfollowed = OptionalInt.empty();

  Links(Store store, Multimap<String, Targets.Entry> targets) {
    this.store = store;
    this.targets = targets;
    this.everyone = store.create(null);
  }

  /** Follows a change to one of a target's lists of libraries. */
  void add(
      Store.Owner user,
      String property,
      List<Value> libraries,
      boolean appends,
      OptionalInt guard,
      int call) {
    boolean replaces = !withLinks.add(List.of(user, property)) && !appends;
    if (replaces || !property.endsWith(PROPERTY)) {
      giveUp(call);
    }
    for (Value library : Value.join(libraries, ";").pieces(";")) {
      if (!library.isKnown() || NOT_FOLLOWED.matcher(library.text()).matches()) {
        giveUp(call);
      }
      byLibrary.put(library.text(), new Link(user, property.startsWith(INTERFACE), guard));
    }
  }

  /** Says that this call may link any target to any other. */
  void giveUp(int call) {
    unfollowed = OptionalInt.of(unfollowed.orElse(call));
  }

  boolean linksTo(Targets.Entry target, String library) {
    return byLibrary.get(library).stream()
        .anyMatch(link -> link.user().equals(target.properties()));
  }

  /** Returns what a target's libraries hand on to it, once the project has been read. */
  List<Value> handedTo(Targets.Entry target, String property) {
    ListMultimap<Store.Owner, Value> values = received.computeIfAbsent(property, this::spread);
    return Stream.concat(values.get(target.properties()).stream(), values.get(everyone).stream())
        .toList();
  }

  // Each distinct value goes once from its libraries to all their users, so a chain is linear.
  private ListMultimap<Store.Owner, Value> spread(String property) {
    ListMultimap<Store.Owner, Link> users = ArrayListMultimap.create();
    targets.forEach((name, library) -> users.putAll(library.properties(), byLibrary.get(name)));
    Map<String, Value> values = new LinkedHashMap<>();
    ListMultimap<String, Link> first = ArrayListMultimap.create();
    for (Targets.Entry library : targets.values()) {
      store
          .get(library.properties(), INTERFACE + property)
          .ifPresent(
              value -> {
                values.putIfAbsent(value.text(), value);
                first.put(value.text(), new Link(library.properties(), true, OptionalInt.empty()));
              });
    }
    ListMultimap<Store.Owner, Value> result = ArrayListMultimap.create();
    values.forEach(
        (text, value) -> {
          Cancellation.stopIfInterrupted();
          unfollowed.ifPresent(call -> result.put(everyone, Value.gapFrom(List.of(value), call)));
          Set<List<Object>> seen = new HashSet<>();
          for (Deque<Link> pending = new ArrayDeque<>(first.get(text)); !pending.isEmpty(); ) {
            Link link = pending.pop();
            if (!seen.add(List.of(link.user(), link.isHandedOn()))) {
              continue;
            } else if (!link.isHandedOn()) {
              result.put(
                  link.user(),
                  link.guard().isEmpty()
                      ? value
                      : Value.gapFrom(List.of(value), link.guard().getAsInt()));
              continue;
            }
            // The ways that are certain go first.
            for (Link next : users.get(link.user())) {
              if (link.guard().isPresent()) {
                pending.addLast(new Link(next.user(), next.isHandedOn(), link.guard()));
              } else if (next.guard().isPresent()) {
                pending.addLast(next);
              } else {
                pending.addFirst(next);
              }
            }
          }
        });
    return result;
  }
}
