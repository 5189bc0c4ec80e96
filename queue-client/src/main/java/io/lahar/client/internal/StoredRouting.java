package io.lahar.client.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.Comparators;
import io.lahar.client.BadKeyException;
import io.lahar.client.Event;
import io.lahar.client.MissingKeyException;
import io.lahar.client.Routing;
import io.lahar.client.TimeRange;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.keyspace.Atlas;
import io.lahar.storage.keyspace.EventTimes;
import io.lahar.storage.keyspace.GeoRule;
import io.lahar.storage.keyspace.GraphRule;
import io.lahar.storage.keyspace.HashRule;
import io.lahar.storage.keyspace.HilbertCurve;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.Misfit;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.RegionMap;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.keyspace.SpreadRule;
import io.lahar.storage.keyspace.TenantRule;
import io.lahar.storage.keyspace.TimeRule;
import io.lahar.storage.keyspace.ValueRule;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.Metadata;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.traffic.Leveller;
import io.lahar.storage.traffic.Load;
import io.lahar.tx.RefusedException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A routing as the catalog has it. Ranges of values that have no cuts yet are still to be sampled.
 */
public record StoredRouting(Partitioning partitioning) implements Routing {
  public static Routing of(RoutingRule rule) {
    return new StoredRouting(new Partitioning(rule, DEFAULT_PARTITIONS));
  }

  public static Partitioning partitioningOf(Routing routing) {
    checkArgument(
        routing instanceof StoredRouting, "A routing must come from the methods of Routing.");
    return ((StoredRouting) routing).partitioning;
  }

  public static Routing mapping(String key, Map<String, Integer> partitions) {
    NavigableMap<Integer, NavigableSet<String>> regions = new TreeMap<>();
    partitions.forEach((region, partition) ->
        regions
            .computeIfAbsent(partition, _ -> new TreeSet<>())
            .add(Checks.label("A region", region)));
    RegionMap map = RegionMap.inOrder(regions.values().stream().flatMap(Set::stream).toList());
    checkArgument(
        regions.firstKey() >= 0,
        "Partitions are counted from 0, so there is none numbered %s.",
        regions.firstKey());
    for (int partition = 0; partition < regions.size(); partition++) {
      checkArgument(
          regions.containsKey(partition),
          "The map leaves a gap: no region is in partition %s.",
          partition);
    }
    List<Point> bounds =
        regions.values().stream()
            .skip(1)
            .map(some -> map.pointOf(some.first()).orElseThrow())
            .toList();
    return new StoredRouting(Partitioning.at(new GeoRule(map, List.of(key), List.of()), bounds));
  }

  /** Whether it is by ranges whose bounds are still to be found. */
  public static boolean lacksBounds(Partitioning partitioning) {
    return partitioning.rule() instanceof ValueRule
        && partitioning.count() > 1
        && partitioning.cuts().isEmpty();
  }

  /** Throws unless the load has enough different keys for so many partitions. */
  public static Partitioning levelled(Partitioning current, int count, Load load) {
    Partitioning levelled = Leveller.level(current, count, load);
    if (levelled.count() != count) {
      throw new RefusedException(
          "There are too few different values of "
              + quoted(current.rule().keys())
              + " to cut "
              + count
              + " partitions: "
              + levelled.count()
              + " is the most."
              + (current.rule() instanceof ValueRule
                  ? " Give the bounds, or choose fewer partitions and resize later."
                  : ""));
    }
    return levelled;
  }

  /** The points of a time range, which is only for a group that is routed by time. */
  public static KeySet pointsOf(Group group, @Nullable TimeRange times) {
    if (times == null) {
      return KeySet.ALL;
    } else if (!(group.partitioning().rule() instanceof TimeRule)) {
      throw new RefusedException(
          "Group '"
              + group.name()
              + "' is not routed by time, so it cannot be read by a time range.");
    }
    return TimeRule.between(millisOf(times.from()), millisOf(times.to()));
  }

  public static long millisOf(Instant time) {
    return Comparators.min(Comparators.max(time, EventTimes.FIRST), EventTimes.END).toEpochMilli();
  }

  /** An ending follows the words that say what is wrong. */
  public static RefusedException refusalOf(Misfit misfit, String ifLacking, String ifBad) {
    return misfit.lacksKey()
        ? new MissingKeyException(misfit.getMessage() + ifLacking)
        : new BadKeyException(misfit.getMessage() + ifBad);
  }

  @Override
  public Routing partitions(int count) {
    if (count == partitions()) {
      return this;
    }
    checkArgument(
        partitioning.mayBeEven() || (rule() instanceof ValueRule && partitioning.cuts().isEmpty()),
        "The bounds or the map give %s partitions, not %s.",
        partitions(),
        count);
    return new StoredRouting(new Partitioning(rule(), count));
  }

  @Override
  public int partitions() {
    return partitioning.count();
  }

  @Override
  public Routing bounds(List<String> starts) {
    List<Point> cuts = starts.stream().map(this::pointOf).toList();
    for (int i = 1; i < cuts.size(); i++) {
      checkArgument(
          cuts.get(i - 1).compareTo(cuts.get(i)) < 0,
          "The ranges overlap: the bound '%s' does not come after '%s'.",
          starts.get(i),
          starts.get(i - 1));
    }
    return new StoredRouting(Partitioning.at(valueRule(), cuts));
  }

  @Override
  public Routing boundsFrom(Collection<String> sample) {
    Load load = new Load();
    sample.forEach(value -> load.add(pointOf(value), "", 1));
    return new StoredRouting(levelled(new Partitioning(valueRule(), 1), partitions(), load));
  }

  @Override
  public Routing crossingTo(String... keys) {
    GeoRule geo = ruleAs(GeoRule.class, "Only a routing by place can have a second place.");
    checkArgument(
        keys.length == geo.keys().size(),
        "The second place takes as many keys as the first: %s, not %s.",
        geo.keys().size(),
        keys.length);
    Checks.keyNames(Stream.concat(geo.keys().stream(), Stream.of(keys)).toList());
    return with(new GeoRule(geo.atlas(), geo.keys(), List.of(keys)));
  }

  @Override
  public Routing orderedBy(String key) {
    TimeRule time = ruleAs(TimeRule.class, "Only a routing by time takes a key to order by.");
    return with(new TimeRule(time.timeKey(), time.bucketMillis(), Checks.keyName(key)));
  }

  @Override
  public Model model() {
    return switch (rule()) {
      case SpreadRule _ -> Model.SPREAD;
      case HashRule _, ValueRule _ -> Model.ENTITY;
      case TenantRule _ -> Model.TENANT;
      case GeoRule _ -> Model.GEO;
      case GraphRule _ -> Model.GRAPH;
      case TimeRule _ -> Model.TIME;
    };
  }

  @Override
  public List<String> keys() {
    return rule().keys();
  }

  @Override
  public int partitionOf(Event<?> event) {
    checkState(!lacksBounds(partitioning), "The ranges have no bounds yet.");
    byte[] metadata =
        new Metadata(0, event.keys(), Map.of(), null, event.eventTime().orElse(null)).encode();
    try {
      return partitioning.partitionOf(
          rule()
              .place(
                  new StoredEvent(EventId.END, ByteBuffer.wrap(metadata), ByteBuffer.allocate(0))));
    } catch (Misfit e) {
      throw refusalOf(e, ".", ".");
    }
  }

  @Override
  public String toString() {
    String keys = quoted(keys());
    String rule =
        switch (rule()) {
          case SpreadRule _ -> "no key";
          case HashRule _ -> (keys().size() == 1 ? "key " : "keys ") + keys;
          case ValueRule value -> (value.numeric() ? "number" : "text") + " ranges of " + keys;
          case TenantRule _ -> "tenant " + keys;
          case GeoRule geo ->
              switch (geo.atlas()) {
                    case Atlas.HashedRegions _ -> "region ";
                    case RegionMap _ -> "mapped region ";
                    case HilbertCurve _ -> "coordinates ";
                  }
                  + keys
                  + (geo.makesCopies() ? " crossing to " + quoted(geo.crossingKeys()) : "");
          case GraphRule _ -> "object " + keys + " and its subscribers";
          case TimeRule time ->
              (time.timeKey() == null ? "event time" : "time '" + time.timeKey() + "'")
                  + " in buckets of "
                  + Ascii.toLowerCase(
                      Duration.ofMillis(time.bucketMillis()).toString().substring("PT".length()))
                  + (time.orderKey() == null ? "" : " ordered by '" + time.orderKey() + "'");
        };
    return rule + ", " + partitions() + (partitions() == 1 ? " partition" : " partitions");
  }

  private RoutingRule rule() {
    return partitioning.rule();
  }

  private Routing with(RoutingRule changed) {
    return new StoredRouting(new Partitioning(changed, partitioning.count(), partitioning.cuts()));
  }

  private Point pointOf(String value) {
    try {
      return valueRule().pointOf(value.getBytes(UTF_8));
    } catch (Misfit e) {
      throw new IllegalArgumentException("Not a bound. " + e.getMessage() + ".", e);
    }
  }

  private ValueRule valueRule() {
    return ruleAs(ValueRule.class, "Only a routing by ranges of values takes bounds.");
  }

  private <R extends RoutingRule> R ruleAs(Class<R> kind, String otherwise) {
    checkArgument(kind.isInstance(rule()), "%s This one has %s.", otherwise, this);
    return kind.cast(rule());
  }

  private static String quoted(List<String> keys) {
    return keys.stream().map(key -> "'" + key + "'").collect(Collectors.joining(" and "));
  }
}
