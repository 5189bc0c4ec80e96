package io.lahar.storage.catalog;

import io.lahar.storage.keyspace.Misfit;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.StableHash;
import io.lahar.storage.keyspace.TimeRule;
import io.lahar.storage.pack.Placement;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One way in which a queue's events are stored. A transaction writes each event to every layout
 * that is active in its snapshot.
 *
 * <p>A transaction cannot know who will begin before it commits. So when a layout starts or stops
 * being active, a later transaction stamps it with its own id: all that begin after that one see
 * the change. Until then the bound is {@link #UNBOUNDED}, and readers just look in more places.
 *
 * @param id the id of the transaction that made it, so it is never reused and no writer is older
 * @param completeAfter while it is active, every transaction with a greater id writes to it
 * @param ruleCompleteAfter while it is active, every transaction with a greater id writes to it or
 *     to another layout whose routing rule its own refines
 * @param lastWriter no transaction with a greater id writes to it
 */
public record Layout(
    long id,
    Partitioning partitioning,
    boolean active,
    long completeAfter,
    long ruleCompleteAfter,
    long lastWriter) {
  public static final long UNBOUNDED = Long.MAX_VALUE;

  /** Makes a layout to follow those that are active until now. */
  static Layout create(long id, Partitioning partitioning, List<Layout> activeBefore) {
    long ruleCompleteAfter =
        activeBefore.stream()
            .filter(layout -> partitioning.rule().refines(layout.partitioning.rule()))
            .mapToLong(Layout::ruleCompleteAfter)
            .reduce(UNBOUNDED, Math::min);
    return new Layout(id, partitioning, true, UNBOUNDED, ruleCompleteAfter, UNBOUNDED);
  }

  /** Where an event is written: once to each partition of each layout that has a copy of it. */
  public static List<Placement> place(StoredEvent event, List<Layout> layouts) throws Misfit {
    List<Placement> placements = new ArrayList<>(layouts.size());
    for (Layout layout : layouts) {
      int first = placements.size();
      for (StoredEvent copy : layout.partitioning.rule().copiesOf(event)) {
        Placement placement = layout.placeCopy(copy);
        if (placements.lastIndexOf(placement) < first) {
          placements.add(placement);
        }
      }
    }
    return placements;
  }

  public Stream<StoredPartition> stripesOf(int partition) {
    return IntStream.range(0, partitioning.stripesOf(partition))
        .mapToObj(stripe -> stripeOf(partition, stripe));
  }

  private Placement placeCopy(StoredEvent copy) throws Misfit {
    Point point = partitioning.rule().place(copy);
    int partition = partitioning.partitionOf(point);
    int stripes = partitioning.stripesOf(partition);
    int stripe = stripes == 1 ? 0 : Math.floorMod(StableHash.of(copy.id().writer()), stripes);
    return new Placement(
        stripeOf(partition, stripe),
        partitioning.rule() instanceof TimeRule time
            ? OptionalLong.of(time.bucketOf(TimeRule.millisOf(point)))
            : OptionalLong.empty());
  }

  private StoredPartition stripeOf(int partition, int stripe) {
    return new StoredPartition(
        id, partition, partition * partitioning.stripesOf(partition) + stripe);
  }

  Layout deactivated() {
    return new Layout(id, partitioning, false, completeAfter, ruleCompleteAfter, lastWriter);
  }

  Layout stamped(long witness) {
    return active
        ? new Layout(
            id,
            partitioning,
            true,
            Math.min(completeAfter, witness),
            Math.min(ruleCompleteAfter, witness),
            lastWriter)
        : new Layout(
            id,
            partitioning,
            false,
            completeAfter,
            ruleCompleteAfter,
            Math.min(lastWriter, witness));
  }

  boolean isWhollyBelow(Snapshot floor) {
    return lastWriter <= floor.endedThrough();
  }

  void writeTo(Encoder out) {
    partitioning.writeTo(out.number(id));
    out.flag(active).number(completeAfter).number(ruleCompleteAfter).number(lastWriter);
  }

  static Layout readFrom(Decoder in) {
    return new Layout(
        in.number(), Partitioning.readFrom(in), in.flag(), in.number(), in.number(), in.number());
  }
}
