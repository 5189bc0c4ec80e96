package io.lahar.client;

import com.google.common.collect.Lists;
import io.lahar.client.internal.Checks;
import io.lahar.client.internal.StoredRouting;
import io.lahar.storage.keyspace.Atlas;
import io.lahar.storage.keyspace.EventTimes;
import io.lahar.storage.keyspace.GeoRule;
import io.lahar.storage.keyspace.GraphRule;
import io.lahar.storage.keyspace.HashRule;
import io.lahar.storage.keyspace.HilbertCurve;
import io.lahar.storage.keyspace.Keys;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.SpreadRule;
import io.lahar.storage.keyspace.TenantRule;
import io.lahar.storage.keyspace.TimeRule;
import io.lahar.storage.keyspace.ValueRule;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How a group spreads events over its partitions. Each partition has one consumer at a time.
 *
 * <p>From a group's creation on, producers must give every event what its routing reads. Older
 * events that do not fit go to partition 0. A routing is immutable, and only the methods here make
 * one.
 */
public interface Routing {
  int DEFAULT_PARTITIONS = 16;

  /** Routing by time allows 256. */
  int MAX_PARTITIONS = Partitioning.MAX_COUNT;

  /** The most bytes of a tenant, an object, a subscriber, or a value that is routed by range. */
  int MAX_NAME_BYTES = Keys.MAX_NAME_BYTES;

  /** The kinds of routing. */
  enum Model {
    SPREAD,
    ENTITY,
    TENANT,
    GEO,
    GRAPH,
    TIME
  }

  /** Spreads events evenly, in no order. */
  static Routing spread() {
    return StoredRouting.of(new SpreadRule());
  }

  /** Routes by the hash of some keys, so events on which they are all equal arrive in order. */
  static Routing hash(String key, String... moreKeys) {
    return StoredRouting.of(new HashRule(Checks.keyNames(Lists.asList(key, moreKeys))));
  }

  /**
   * Routes by ranges of a key's bytes. Without {@linkplain #bounds bounds}, the group takes them
   * from the events that its queue keeps.
   */
  static Routing textRanges(String key) {
    return StoredRouting.of(new ValueRule(Checks.keyName(key), false));
  }

  /** As {@link #textRanges}, for whole numbers. */
  static Routing numberRanges(String key) {
    return StoredRouting.of(new ValueRule(Checks.keyName(key), true));
  }

  /**
   * Keeps each tenant's events together and in order, and has the tenants of a partition take
   * turns. {@link RoutingAdmin} isolates, pauses and purges one.
   */
  static Routing tenant(String key) {
    return StoredRouting.of(new TenantRule(Checks.keyName(key)));
  }

  /** Routes by the hash of a region code. */
  static Routing region(String key) {
    return StoredRouting.of(
        new GeoRule(new Atlas.HashedRegions(), List.of(Checks.keyName(key)), List.of()));
  }

  /**
   * Routes by a map of region codes, and refuses any other.
   *
   * @param partitions each region's, counted from zero with none left out
   */
  static Routing region(String key, Map<String, Integer> partitions) {
    return StoredRouting.mapping(Checks.keyName(key), partitions);
  }

  /** Routes by two keys in decimal degrees, so that neighbours mostly share a partition. */
  static Routing coordinates(String latitudeKey, String longitudeKey) {
    return StoredRouting.of(
        new GeoRule(
            new HilbertCurve(), Checks.keyNames(List.of(latitudeKey, longitudeKey)), List.of()));
  }

  /**
   * Delivers each event once for the object that its key names, and once for each of that object's
   * {@linkplain Transaction#subscribe subscribers}.
   */
  static Routing graph(String objectKey) {
    return StoredRouting.of(new GraphRule(Checks.keyName(objectKey)));
  }

  /**
   * Puts events in buckets by their {@linkplain Event#eventTime event time}, and spreads each
   * bucket over all partitions. Buckets are counted from 1970 in UTC.
   */
  static Routing time(Duration bucket) {
    return StoredRouting.of(new TimeRule(null, Checks.bucket(bucket).toMillis(), null));
  }

  /**
   * As {@link #time(Duration)}, with the time in a key: ISO 8601 with an offset, or seconds or
   * milliseconds since 1970.
   */
  static Routing time(String key, Duration bucket) {
    return StoredRouting.of(
        new TimeRule(Checks.keyName(key), Checks.bucket(bucket).toMillis(), null));
  }

  /** Reads a time as {@link #time(String, Duration)} reads its key. */
  static Optional<Instant> readTime(String text) {
    return EventTimes.parse(text);
  }

  /**
   * The same routing over so many equal partitions.
   *
   * @throws IllegalArgumentException if it has bounds or a map, which set another number
   */
  Routing partitions(int count);

  int partitions();

  /** For ranges: the values at which the second and later partitions start, in rising order. */
  Routing bounds(List<String> starts);

  /** For ranges: the bounds that share out a sample of values most evenly. */
  Routing boundsFrom(Collection<String> sample);

  /**
   * For places: the keys with which an event may name a second one. It is then delivered once for
   * each {@linkplain ReceivedEvent#place place}.
   */
  Routing crossingTo(String... keys);

  /** For time: keeps events with equal values of a key in one partition and in order. */
  Routing orderedBy(String key);

  Model model();

  /** The keys that every event must have. */
  List<String> keys();

  /**
   * Where an event goes. For one that is spread by its id, that is any partition.
   *
   * @throws MissingKeyException if it lacks a key
   * @throws BadKeyException if a key's value does not fit
   */
  int partitionOf(Event<?> event);
}
