package io.lahar.storage.read;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Exclusions;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.tx.internal.client.OpenTransaction;
import java.util.List;

/**
 * Moves a group's cursors past its expired events, so that the floor can pass them while no worker
 * runs.
 */
public final class Expiry {
  private final EventsTable events;
  private final OpenTransaction tx;
  private final QueueState queue;
  private final Group group;
  private final RangeReader unexpired;

  public Expiry(EventsTable events, OpenTransaction tx, QueueState queue, Group group) {
    this.events = events;
    this.tx = tx;
    this.queue = queue;
    this.group = group;
    unexpired = events.reader(tx, queue, group);
  }

  /** Whether any cursor has expired events ahead of it. */
  public boolean isOwed(List<Progress> partitions) {
    RangeReader everything = events.reader(tx, queue, group.withExclusions(Exclusions.NONE));
    KeySet expired = group.expiredAt(tx.beganMillis());
    return partitions.stream()
        .anyMatch(progress ->
            !everything.next(progress, expired, tx.snapshot(), Intake.ofIds(1)).isEmpty());
  }

  /** Saves and returns the partition's new progress. That conflicts with a batch in flight. */
  @CanIgnoreReturnValue
  public Progress skip(int partition, Progress from) {
    Progress progress = unexpired.skip(from, KeySet.ALL, tx.snapshot());
    new Catalog(tx).saveProgress(group, partition, progress);
    tx.announce(Topics.ofCursors(queue.id()));
    return progress;
  }
}
