package io.lahar.storage.simulation;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Multimap;
import io.lahar.storage.keyspace.Atlas;
import io.lahar.storage.keyspace.GeoRule;
import io.lahar.storage.keyspace.GraphRule;
import io.lahar.storage.keyspace.HashRule;
import io.lahar.storage.keyspace.HilbertCurve;
import io.lahar.storage.keyspace.RegionMap;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.keyspace.SpreadRule;
import io.lahar.storage.keyspace.TenantRule;
import io.lahar.storage.keyspace.TimeRule;
import io.lahar.storage.keyspace.ValueRule;
import io.lahar.storage.pack.StoredEvent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/**
 * A routing, and what the judges expect of it. They go by an event's keys, and know nothing of
 * points.
 */
public enum Model {
  SPREAD(new SpreadRule()),
  USER(new HashRule("user"), "user"),
  PAGE(new HashRule("page"), "page"),
  USER_AND_PAGE(new HashRule(List.of("user", "page")), "user", "page"),
  RANGES(new ValueRule("user", false), "user"),
  TENANT(new TenantRule("user"), "user"),
  REGION(new GeoRule(new Atlas.HashedRegions(), List.of("region"), List.of("to"))),
  MAPPED_REGION(
      new GeoRule(RegionMap.inOrder(List.of("0", "1", "2")), List.of("region"), List.of("to"))),
  COORDINATES(
      new GeoRule(new HilbertCurve(), List.of("region", "page"), List.of()), "region", "page"),
  GRAPH(new GraphRule("user"), "user"),
  TIME(new TimeRule("time", 2 * Model.HOUR_MILLIS, null)),
  TIME_BY_USER(new TimeRule("time", 2 * Model.HOUR_MILLIS, "user"), "user");

  static final List<String> KEYS = List.of("user", "page", "region", "to", "time");
  static final int VALUES = 5;

  private static final long HOUR_MILLIS = 3_600_000;
  private static final long FIRST_MILLIS = 1_800_000_000_000L;

  @SuppressWarnings("ImmutableEnumChecker") // Rules are records of immutable values.
  final RoutingRule rule;

  private final ImmutableList<String> orderedBy;

  Model(RoutingRule rule, String... orderedBy) {
    this.rule = rule;
    this.orderedBy = ImmutableList.copyOf(orderedBy);
  }

  static long millisOf(int hour) {
    return FIRST_MILLIS + hour * HOUR_MILLIS;
  }

  static String anyValueOf(String key, Random random) {
    int value = random.nextInt(VALUES);
    return Long.toString(key.equals("time") ? millisOf(value) : value);
  }

  /** Names a delivery among those of its event. */
  static String recipientOf(StoredEvent copy) {
    return copy.subscriber().orElse(copy.id().copy() == 0 ? "" : "arrival");
  }

  boolean hasPlaces() {
    return this == REGION || this == MAPPED_REGION;
  }

  /** Whom an event is owed to. */
  List<String> recipientsOf(Judge.Sent event, Multimap<String, String> subscribers) {
    String to = event.keys.get("to");
    if (hasPlaces() && to != null && !to.equals(event.keys.get("region"))) {
      return List.of("", "arrival");
    }
    return this == GRAPH
        ? Stream.concat(Stream.of(""), subscribers.get(event.keys.get("user")).stream()).toList()
        : List.of("");
  }

  /** Deliveries for which this is equal are in order. */
  Optional<List<String>> streamOf(Judge.Copy copy, RoutingRule current) {
    Map<String, String> keys = copy.event().keys;
    if (hasPlaces()) {
      String place = keys.get(copy.recipient().isEmpty() ? "region" : "to");
      boolean mapped =
          current
              .regionMap()
              .map(RegionMap::sites)
              .map(sites ->
                  place != null
                      && sites.containsKey(place)
                      && sites.get(place).since() <= copy.event().writer)
              .orElse(place != null);
      return mapped ? Optional.of(List.of(place)) : Optional.empty();
    } else if (orderedBy.isEmpty() || !keys.keySet().containsAll(rule.keys())) {
      return Optional.empty();
    }
    boolean spread =
        current instanceof TenantRule tenants && tenants.secondKeys().containsKey(keys.get("user"));
    return Optional.of(
        Stream.concat(
                orderedBy.stream().map(keys::get),
                Stream.of(copy.recipient(), spread ? keys.getOrDefault("page", "") : ""))
            .toList());
  }
}
