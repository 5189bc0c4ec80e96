package io.lahar.storage.traffic;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.RegionMap;
import io.lahar.storage.keyspace.RoutingRule;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the bounds that leave the busiest partition as little load as ranges allow. */
public final class Leveller {
  private static final int BISECTIONS = 50;

  /** The places from one up to but not including another. */
  private record Run(int from, int to) {}

  // Each place at which a partition could start, and the load of all before it.
  private final List<Point> places;
  private final double[] loadBefore;
  private final Set<Point> fixed;

  private Leveller(NavigableMap<Point, Double> loads, Set<Point> fixed) {
    this.fixed = fixed;
    places = List.copyOf(loads.keySet());
    loadBefore = new double[places.size() + 1];
    int place = 0;
    for (double load : loads.values()) {
      loadBefore[place + 1] = loadBefore[place] + load;
      place++;
    }
  }

  /**
   * The result has fewer partitions if there are too few places to cut at, and more if the fixed
   * bounds need them.
   */
  public static Partitioning level(Partitioning current, int count, Load load) {
    RoutingRule rule = current.rule();
    NavigableSet<Point> fixed = new TreeSet<>(current.fixedBounds());
    fixed.add(Point.FIRST);
    NavigableMap<Point, Double> loads = new TreeMap<>();
    Stream.concat(fixed.stream(), spareBounds(current, count))
        .forEach(place -> loads.put(place, 0.0));
    load.byPoint()
        .forEach((point, events) ->
            loads.merge(
                Comparators.max(rule.cutAt(point), requireNonNull(fixed.floor(point))),
                events,
                Double::sum));
    // A first partition that ended at the first region would have none.
    rule.regionMap()
        .ifPresent(map ->
            loads.merge(
                Point.FIRST,
                requireNonNull(loads.remove(Collections.min(map.points()))),
                Double::sum));
    return Partitioning.at(rule, new Leveller(loads, fixed).bounds(count));
  }

  /** Places to cut at where the sample has too few. */
  private static Stream<Point> spareBounds(Partitioning current, int count) {
    return current
        .rule()
        .regionMap()
        .map(RegionMap::points)
        .orElseGet(() ->
            current.mayBeEven() ? new Partitioning(current.rule(), count).bounds() : current.cuts())
        .stream();
  }

  private List<Point> bounds(int count) {
    double tooLittle = 0;
    double enough = loadBefore[places.size()];
    for (int i = 0; i < BISECTIONS; i++) {
      double most = (tooLittle + enough) / 2;
      if (fill(most).size() <= count) {
        enough = most;
      } else {
        tooLittle = most;
      }
    }
    PriorityQueue<Run> runs =
        new PriorityQueue<>(
            Comparator.comparing((Run run) -> run.to() - run.from() > 1)
                .thenComparingDouble(this::loadOf)
                .thenComparingInt(run -> run.to() - run.from())
                .reversed());
    runs.addAll(fill(enough));
    while (runs.size() < Math.min(count, places.size())) {
      Run run = runs.remove();
      int middle =
          IntStream.range(run.from() + 1, run.to())
              .boxed()
              .min(
                  Comparator.comparingDouble((Integer cut) ->
                          Math.abs(
                              loadOf(new Run(run.from(), cut)) - loadOf(new Run(cut, run.to()))))
                      .thenComparingInt(cut -> Math.abs(2 * cut - run.from() - run.to())))
              .orElseThrow();
      runs.addAll(List.of(new Run(run.from(), middle), new Run(middle, run.to())));
    }
    return runs.stream().map(run -> places.get(run.from())).toList();
  }

  /** The fewest runs of which none has more than the load, unless one key alone has. */
  private List<Run> fill(double most) {
    List<Run> runs = new ArrayList<>();
    int from = 0;
    for (int place = 1; place < places.size(); place++) {
      boolean overflows =
          loadOf(new Run(from, place + 1)) > most
              && loadOf(new Run(from, place)) > 0
              && loadOf(new Run(place, place + 1)) > 0;
      if (overflows || fixed.contains(places.get(place))) {
        runs.add(new Run(from, place));
        from = place;
      }
    }
    runs.add(new Run(from, places.size()));
    return runs;
  }

  private double loadOf(Run run) {
    return loadBefore[run.to()] - loadBefore[run.from()];
  }
}
