package io.lahar.storage.read;

import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.tx.internal.client.OpenTransaction;
import java.util.List;
import java.util.LongSummaryStatistics;

/** Counts a queue's unfinished events as one transaction sees them, without their payloads. */
public final class Backlog {
  private static final int IDS_PER_READ = 100_000;

  private final EventsTable events;
  private final OpenTransaction tx;
  private final QueueState queue;

  public Backlog(EventsTable events, OpenTransaction tx, QueueState queue) {
    this.events = events;
    this.tx = tx;
    this.queue = queue;
  }

  /** Sums up the writer of each unfinished event of a partition, until it has seen so many. */
  public LongSummaryStatistics writers(Group group, Progress from, long most) {
    return writers(group, from, most, Long.MAX_VALUE);
  }

  /** How many events in the stream a group would skip, if it went on from the given writer. */
  public long before(Group group, long firstWriter) {
    return new Catalog(tx)
        .progress(group).stream()
            .mapToLong(progress -> writers(group, progress, Long.MAX_VALUE, firstWriter).getCount())
            .sum();
  }

  private LongSummaryStatistics writers(Group group, Progress from, long most, long below) {
    RangeReader reader = events.reader(tx, queue, group);
    LongSummaryStatistics writers = new LongSummaryStatistics();
    Progress progress = from;
    while (!progress.hasReached(tx.snapshot()) && writers.getCount() < most) {
      Intake intake = Intake.ofIds((int) Math.min(IDS_PER_READ, most - writers.getCount()));
      progress = reader.take(progress, tx.snapshot(), intake);
      intake.events().stream()
          .mapToLong(event -> event.id().writer())
          .filter(writer -> writer < below)
          .forEach(writers);
    }
    return writers;
  }

  /** How many events a queue with no group keeps for its first, up to a most. */
  public long keptForFirstGroup(long most) {
    Progress floor = Progress.at(KeyRange.ALL, queue.floor());
    return count(
        Group.imagined(Partitioning.DEFAULT),
        Progress.recut(List.of(floor), Partitioning.DEFAULT),
        most);
  }

  /** Whether any group has so many events left. */
  public boolean reaches(long limit) {
    return queue.groups().isEmpty()
        ? keptForFirstGroup(limit) == limit
        : queue.groups().stream()
            .anyMatch(group -> count(group, new Catalog(tx).progress(group), limit) == limit);
  }

  private long count(Group group, List<Progress> partitions, long most) {
    long count =
        Math.min(
            most,
            partitions.stream()
                .map(Progress::aside)
                .mapToLong(aside -> aside.retrying() + aside.delayed())
                .sum());
    for (Progress progress : partitions) {
      count += writers(group, progress, most - count).getCount();
    }
    return count;
  }
}
