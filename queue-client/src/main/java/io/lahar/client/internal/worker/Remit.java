package io.lahar.client.internal.worker;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Joiner;
import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Streams;
import io.lahar.client.internal.CatalogCache;
import io.lahar.client.internal.StoredRouting;
import io.lahar.coordinator.Shape;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.tx.RefusedException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What a worker serves.
 *
 * @param subscriptions one group, or two that are co-located. Workers share out the first one's
 *     partitions.
 * @param regions the only ones that it serves; none for all
 * @param points the only ones that it takes
 */
record Remit(List<Subscription> subscriptions, Set<String> regions, KeySet points) {
  static Remit of(
      CatalogCache catalog, List<? extends Source<?>> sources, WorkerSettings settings) {
    List<QueueState> queues =
        sources.stream().map(source -> catalog.current(source.queue().name())).toList();
    List<Subscription> subscriptions =
        Streams.zip(queues.stream(), sources.stream().map(Source::group), Subscription::of)
            .toList();
    checkArgument(
        Set.copyOf(subscriptions).size() == subscriptions.size(),
        "A worker cannot take from one group twice.");
    Remit remit =
        new Remit(
            subscriptions,
            settings.regions(),
            StoredRouting.pointsOf(
                subscriptions.getFirst().groupIn(queues.getFirst()), settings.times()));
    var _ = remit.checkedGroupsIn(queues);
    return remit;
  }

  /** Throws if the worker cannot serve them. */
  List<Group> checkedGroupsIn(List<QueueState> queues) {
    List<Group> groups =
        Streams.zip(subscriptions.stream(), queues.stream(), Subscription::groupIn).toList();
    faultOf(groups)
        .ifPresent(fault -> {
          throw fault;
        });
    return groups;
  }

  Subscription first() {
    return subscriptions.getFirst();
  }

  /** Equal for workers that can stand in for each other on a partition. */
  long duty() {
    return points.fingerprint() ^ subscriptions.getLast().groupId();
  }

  Shape shapeOf(Group group) {
    Partitioning partitioning = group.partitioning();
    return new Shape(
        group.generation(),
        partitioning.count(),
        regions.isEmpty()
            ? null
            : ImmutableSortedSet.copyOf(
                Collections2.filter(
                    partitioning.all(),
                    partition -> regions.containsAll(regionsOf(partitioning, partition)))));
  }

  KeySet pointsIn(Group group) {
    Set<Integer> only = shapeOf(group).only();
    return only == null
        ? points
        : KeySet.of(only.stream().map(group.partitioning()::rangeOf).toList());
  }

  static boolean mayTakeFrom(List<Group> groups) {
    return groups.stream().noneMatch(Group::paused) && areAlike(groups);
  }

  /** Whether the same keys are in the same partitions of all. */
  private static boolean areAlike(List<Group> groups) {
    return groups.stream()
        .skip(1)
        .allMatch(group -> group.partitioning().isAlike(groups.getFirst().partitioning()));
  }

  /** Why the worker cannot serve all that it was asked to, with the groups as they are. */
  Optional<RefusedException> faultOf(List<Group> groups) {
    Partitioning partitioning = groups.getFirst().partitioning();
    if (!areAlike(groups)) {
      return refusal(
          "The "
              + first()
              + " and the "
              + subscriptions.getLast()
              + " are not routed alike, so one worker cannot take from both. One has "
              + new StoredRouting(partitioning)
              + " and the other "
              + new StoredRouting(groups.getLast().partitioning())
              + ", and their bounds must be the same too.");
    }
    for (String region : regions) {
      Optional<Point> point = partitioning.rule().regionMap().flatMap(map -> map.pointOf(region));
      if (point.isEmpty()) {
        return refusal(
            "The "
                + first()
                + " has no map with a region '"
                + region
                + "', so a worker cannot serve that alone.");
      }
      List<String> together = regionsOf(partitioning, partitioning.partitionOf(point.get()));
      if (!regions.containsAll(together)) {
        return refusal(
            "The regions "
                + String.join(", ", together)
                + " share a partition of the "
                + first()
                + ", so a worker must serve all of them or none.");
      }
    }
    return Optional.empty();
  }

  @Override
  public String toString() {
    return Joiner.on(" and ").join(subscriptions);
  }

  private static List<String> regionsOf(Partitioning partitioning, int partition) {
    return partitioning.rule().regionMap().orElseThrow().regionsIn(partitioning.rangeOf(partition));
  }

  private static Optional<RefusedException> refusal(String message) {
    return Optional.of(new RefusedException(message));
  }
}
