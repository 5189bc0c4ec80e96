package io.lahar.storage.traffic;

import com.google.common.collect.Maps;
import com.google.common.primitives.Doubles;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.pack.StoredEvent;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** An estimate of how many events each key of a group has. */
public final class Load {
  private final NavigableMap<Point, Map<String, Double>> events = new TreeMap<>();

  /** The sample stands for so many events, which are no fewer. */
  public void add(RoutingRule rule, List<StoredEvent> sample, long total) {
    add(Sample.keysOf(rule, sample, total), 1);
  }

  public void add(Point point, String label, double count) {
    events.computeIfAbsent(point, unused -> new HashMap<>()).merge(label, count, Double::sum);
  }

  void add(Collection<Sample.Key> keys, double factor) {
    keys.forEach(key -> add(key.point(), key.label(), key.events() * factor));
  }

  public boolean isEmpty() {
    return events.isEmpty();
  }

  public double total() {
    return byPoint().values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** Each partition's share, from 0 to 1. */
  public List<Double> sharesOf(Partitioning partitioning) {
    double total = total();
    double[] shares = new double[partitioning.count()];
    byPoint().forEach((point, count) -> shares[partitioning.partitionOf(point)] += count / total);
    return List.copyOf(Doubles.asList(shares));
  }

  /** The labels with the most events in a range, the first with most. */
  public List<Map.Entry<String, Double>> hottestIn(KeyRange range, int most) {
    Map<String, Double> byLabel = new TreeMap<>();
    (range.end() == null
            ? events.tailMap(range.start())
            : events.subMap(range.start(), range.end()))
        .values()
        .forEach(
            labels -> labels.forEach((label, count) -> byLabel.merge(label, count, Double::sum)));
    return byLabel.entrySet().stream()
        .filter(entry -> !entry.getKey().isEmpty())
        .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
        .limit(most)
        .toList();
  }

  Map<Point, Double> byPoint() {
    return Maps.transformValues(
        events, labels -> labels.values().stream().mapToDouble(Double::doubleValue).sum());
  }
}
