package io.lahar.storage.read;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.traffic.Load;
import io.lahar.tx.internal.client.OpenTransaction;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;

/** Counts a queue's unfinished events as one transaction sees them, without their payloads. */
public final class Backlog {
  private static final int IDS_PER_READ = 100_000;
  private static final int KEYS_PER_GROUP = 32_768;
  private static final int LEAST_KEYS_PER_READ = 16;
  private static final int KEY_BYTES_PER_READ = 1 << 20;
  private static final int READS_PER_SAMPLE = 4;

  private final EventsTable events;
  private final OpenTransaction tx;
  private final QueueState queue;

  public Backlog(EventsTable events, OpenTransaction tx, QueueState queue) {
    this.events = events;
    this.tx = tx;
    this.queue = queue;
  }

  /**
   * Sums up the writer of each unfinished event of a partition, and adds a sample of their keys to
   * a load.
   *
   * <p>It reads keys at the front and then at ever wider gaps, so the sample stays small.
   */
  public LongSummaryStatistics survey(Group group, Progress from, Load load) {
    RangeReader reader = events.reader(tx, queue, group);
    int keysPerRead =
        Math.max(
            LEAST_KEYS_PER_READ, KEYS_PER_GROUP / READS_PER_SAMPLE / group.partitioning().count());
    LongSummaryStatistics writers = new LongSummaryStatistics();
    Progress progress = from;
    while (!progress.hasReached(tx.snapshot())) {
      long before = writers.getCount();
      Intake sample = Intake.ofMetadata(keysPerRead, KEY_BYTES_PER_READ);
      progress = reader.take(progress, tx.snapshot(), sample);
      sample.events().forEach(event -> writers.accept(event.origin().writer()));
      progress = walk(reader, progress, KeySet.ALL, before / READS_PER_SAMPLE, writers);
      load.add(group.partitioning().rule(), sample.events(), writers.getCount() - before);
    }
    return writers;
  }

  /** How many events in the stream a group would skip, if it went on from the given writer. */
  public long before(Group group, long firstWriter) {
    LongAdder skipped = new LongAdder();
    for (Progress progress : new Catalog(tx).progress(group)) {
      walk(
          events.reader(tx, queue, group),
          progress,
          KeySet.ALL,
          Long.MAX_VALUE,
          writer -> skipped.add(writer < firstWriter ? 1 : 0));
    }
    return skipped.sum();
  }

  /** How many events in the stream the group has yet to reach at some points. */
  public long within(Group group, KeySet points) {
    LongAdder count = new LongAdder();
    RangeReader reader = events.reader(tx, queue, group);
    new Catalog(tx)
        .progress(group)
        .forEach(progress ->
            walk(reader, progress, points, Long.MAX_VALUE, writer -> count.increment()));
    return count.sum();
  }

  /** Passes on the writers of up to so many events, and returns the progress after those. */
  @CanIgnoreReturnValue
  private Progress walk(
      RangeReader reader, Progress from, KeySet points, long most, LongConsumer writers) {
    Progress progress = from;
    long left = most;
    while (left > 0 && !progress.hasReached(tx.snapshot(), points)) {
      Intake intake = Intake.ofIds((int) Math.min(IDS_PER_READ, left));
      progress = reader.take(progress, points, tx.snapshot(), intake);
      intake.events().forEach(event -> writers.accept(event.origin().writer()));
      left -= intake.events().size();
    }
    return progress;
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
    LongAdder count = new LongAdder();
    count.add(
        Math.min(
            most,
            partitions.stream()
                .map(Progress::aside)
                .mapToLong(aside -> aside.retrying() + aside.delayed())
                .sum()));
    RangeReader reader = events.reader(tx, queue, group);
    partitions.forEach(progress ->
        walk(reader, progress, KeySet.ALL, most - count.sum(), writer -> count.increment()));
    return count.sum();
  }
}
