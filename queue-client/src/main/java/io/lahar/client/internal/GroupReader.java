package io.lahar.client.internal;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.lahar.client.Batch;
import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.Delivery;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.read.EventsTable;
import io.lahar.storage.read.Intake;
import io.lahar.storage.read.RangeReader;
import io.lahar.tx.ConflictException;
import io.lahar.tx.internal.client.OpenTransaction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a group's events in one transaction. */
public final class GroupReader {
  private static final int CURSORS_PER_CALL = 64;

  /**
   * The result of a take.
   *
   * @param caughtUp the partitions with nothing left that the transaction can see
   */
  public record Taken<T>(Batch<T> batch, boolean full, Set<Integer> caughtUp) {}

  private final OpenTransaction tx;
  private final QueueState queue;
  private final Group group;
  private final Catalog catalog;
  private final RangeReader ranges;

  public GroupReader(EventsTable events, OpenTransaction tx, QueueState queue, Group group) {
    this.tx = tx;
    this.queue = queue;
    this.group = group;
    catalog = new Catalog(tx);
    ranges = events.reader(tx, queue, group);
  }

  /** Fills a batch from the partitions in turn, and moves their cursors past it. */
  public <T> Taken<T> take(List<Integer> partitions, BatchLimits limits, Codec<T> codec) {
    if (tx.id() < group.heldUntil()) {
      throw new ConflictException("Group '" + group.name() + "' is being changed.");
    }
    Intake intake = Intake.of(limits.maxEvents(), limits.maxBytes());
    List<Delivery<T>> deliveries = new ArrayList<>();
    Map<Integer, Progress> moved = new HashMap<>();
    Iterator<Progress> cursors = cursorsOf(partitions);
    for (int i = 0; i < partitions.size() && !intake.isFull(); i++) {
      int partition = partitions.get(i);
      moved.put(partition, ranges.take(cursors.next(), tx.snapshot(), intake));
      for (StoredEvent event : Iterables.skip(intake.events(), deliveries.size())) {
        deliveries.add(new StoredDelivery<>(event, partition, codec));
      }
    }
    // All or nothing: a caller that outlives a failed take must not commit cursors for unseen
    // events.
    tx.failOnError(() ->
        moved.forEach((partition, progress) -> catalog.saveProgress(group, partition, progress)));
    tx.announce(Topics.ofCursors(queue.id()));
    Set<Integer> caughtUp =
        Maps.filterValues(moved, progress -> progress.hasReached(tx.snapshot())).keySet();
    return new Taken<>(new Batch<>(deliveries), intake.isFull(), Set.copyOf(caughtUp));
  }

  // Lazily, because the batch may be full long before the last partition.
  private Iterator<Progress> cursorsOf(List<Integer> partitions) {
    return FluentIterable.from(Lists.partition(partitions, CURSORS_PER_CALL))
        .transformAndConcat(some -> catalog.progress(group, some))
        .iterator();
  }
}
