package io.lahar.storage.waiting;

import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.Leftovers;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.GraphRule;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.pack.Relay;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.client.TransactionScope;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.util.Bytes;

/** Puts groups at another place in their queue, within a transaction. */
public final class Rewinder {
  private final TransactionScope tx;
  private final Catalog catalog;
  private final QueueState queue;

  /** The queue must be as the transaction sees it. */
  public Rewinder(TransactionScope tx, QueueState queue) {
    this.tx = tx;
    catalog = new Catalog(tx);
    // With the floor raised, what can be replayed does not depend on when housekeeping last ran.
    this.queue = catalog.tidy(queue);
  }

  /** The transactions whose events can no longer be replayed. */
  public Snapshot floor() {
    return queue.floor();
  }

  /**
   * Has the events of transactions from an id on delivered again, and skips the earlier ones unless
   * they already wait.
   */
  public void rewind(String name, long firstWriter) {
    Snapshot place = floor().union(tx.snapshot().intersect(Snapshot.upTo(firstWriter - 1)));
    Group before = queue.group(name);
    Group after =
        before.rewound(
            tx.id(),
            before.partitioning().rule() instanceof GraphRule
                ? before.readership().after(tx.id(), firstWriter, floor())
                : List.of());
    WaitingRoom old = new WaitingRoom(tx, queue.id(), before);
    WaitingRoom room = new WaitingRoom(tx, queue.id(), after);
    List<Progress> start = progressAt(place, after);
    List<PartitionTake> partitions =
        after.partitioning().all().stream()
            .map(p -> new PartitionTake(room, p, start.get(p)))
            .toList();
    Predicate<Pending> kept = pending -> !comesAgain(pending.event(), place, after);
    Function<Point, PartitionTake> home =
        point -> partitions.get(after.partitioning().partitionOf(point));
    copyTimers(old, kept, home);
    copyLines(old, kept, home);
    partitions.forEach(PartitionTake::save);
    new Leftovers(tx, Leftovers.Place.WAITING).add(old.prefix());
    save(queue.withGroup(tx.id(), after));
  }

  /** Skips every event that a group has not finished, and those that wait too. */
  public void skipAll(String name) {
    save(queue.withGroup(tx.id(), atEnd(queue.group(name))));
  }

  /** Has every group skip all, and gives up what was kept for a replay or a first group. */
  public void purge() {
    QueueState purged = queue.withFloor(tx.snapshot());
    for (Group group : queue.groups()) {
      purged = purged.withGroup(tx.id(), atEnd(group));
    }
    save(purged);
  }

  private static boolean comesAgain(StoredEvent event, Snapshot place, Group after) {
    Relay relay = event.relay();
    return !place.hasEnded(event.origin().writer())
        || (relay != null
            && !place.hasEnded(event.id().writer())
            && after.readership().includes(relay));
  }

  private Group atEnd(Group group) {
    catalog.saveProgress(group, progressAt(tx.snapshot(), group));
    new Leftovers(tx, Leftovers.Place.WAITING).add(new WaitingRoom(tx, queue.id(), group).prefix());
    return group.rewound(tx.id(), List.of());
  }

  // Writing the queue's record makes this conflict with a rise of the floor.
  private void save(QueueState changed) {
    catalog.save(changed);
    tx.announce(Topics.ofCursors(queue.id()));
  }

  private static List<Progress> progressAt(Snapshot place, Group group) {
    return Progress.recut(List.of(Progress.at(KeyRange.ALL, place)), group.partitioning());
  }

  // Older shelves come first, so events that are due together keep their order.
  private static void copyTimers(
      WaitingRoom old, Predicate<Pending> kept, Function<Point, PartitionTake> home) {
    Timers.forEachOf(
        old,
        (kind, row) -> {
          List<Pending> events =
              TimerRecord.decode(row.value()).events().stream().filter(kept).toList();
          if (!events.isEmpty()) {
            events.forEach(pending -> home.apply(old.pointOf(pending)).timers().add(kind, pending));
            events.stream()
                .map(old::pointOf)
                .map(home)
                .distinct()
                .forEach(take -> take.timers().flush());
          }
        });
  }

  private static void copyLines(
      WaitingRoom old, Predicate<Pending> kept, Function<Point, PartitionTake> home) {
    byte[] prefix = old.row(WaitingRoom.Section.LINES);
    old.rows.forEachUnder(
        prefix,
        row -> {
          Point key = Point.of(Bytes.tail(row.getRow(), row.getRow().length - prefix.length));
          Line from = new Line(old, key, LineRecord.decode(row.value()));
          Lines lines = home.apply(key).lines();
          if (from.blocker() != null) {
            lines.open(key).setBlocker(from.blocker());
          }
          from.drainTo(next -> {
            if (kept.test(next)) {
              lines.open(key).append(next);
            }
          });
        });
  }
}
