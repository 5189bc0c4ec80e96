package io.lahar.client.internal;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.Lists;
import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.read.EventsTable;
import io.lahar.storage.read.Intake;
import io.lahar.storage.read.RangeReader;
import io.lahar.storage.waiting.PartitionTake;
import io.lahar.storage.waiting.Pending;
import io.lahar.storage.waiting.WaitingRoom;
import io.lahar.tx.ConflictException;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Takes a group's events in one transaction, and records what became of them at its commit. */
public final class GroupReader {
  private static final int CURSORS_PER_CALL = 64;

  /** The result of a take. It is {@code full} if it stopped short of what there is. */
  public record Taken<T>(TakenBatch<T> batch, boolean full) {}

  private final OpenTransaction tx;
  private final QueueState queue;
  private final Group group;
  private final WaitingRoom room;
  private final RangeReader stream;
  private final Consumer<List<StoredEvent>> onRelays;
  private final Map<Integer, PartitionTake> takes = new LinkedHashMap<>();
  private final List<TakenBatch<?>> batches = new ArrayList<>();

  /** {@code onRelays} writes the copies for subscribers at the commit, if there are any. */
  public GroupReader(
      EventsTable events,
      OpenTransaction tx,
      QueueState queue,
      Group group,
      Consumer<List<StoredEvent>> onRelays) {
    this.onRelays = onRelays;
    this.tx = tx;
    this.queue = queue;
    this.group = group;
    room = new WaitingRoom(tx, queue.id(), group);
    stream = events.reader(tx, queue, group);
    tx.beforeCommit(this::save);
  }

  public Group group() {
    return group;
  }

  /** A reader whose transaction must not commit. */
  public static GroupReader toPeek(
      EventsTable events, OpenTransaction tx, QueueState queue, Group group) {
    GroupReader reader = new GroupReader(events, tx, queue, group, _ -> {});
    reader.room.skipFanOuts();
    return reader;
  }

  /** The partitions that it has looked at. */
  public Collection<PartitionTake> takes() {
    return Collections.unmodifiableCollection(takes.values());
  }

  /**
   * Fills a batch from the partitions in turn, at the given points. Waiting events come if they are
   * due by the given time.
   */
  public <T> Taken<T> take(
      List<Integer> partitions,
      KeySet points,
      BatchLimits limits,
      long dueByMillis,
      Codec<? extends T> codec) {
    Intake intake = Intake.of(limits.maxEvents(), limits.maxBytes());
    List<TakenEvent<T>> events = new ArrayList<>();
    // A caller that outlives a failed take must not commit cursors for events that it never saw.
    tx.failOnError(() -> {
      Iterator<Progress> cursors = cursorsOf(partitions);
      for (int i = 0; i < partitions.size() && !intake.isFull() && !room.isWornOut(); i++) {
        Progress progress = cursors.next();
        PartitionTake take =
            takes.computeIfAbsent(
                partitions.get(i), partition -> new PartitionTake(room, partition, progress));
        List<Pending> taken = take.taken();
        int first = taken.size();
        take.fill(stream, points, intake, Math.min(dueByMillis, tx.beganMillis()));
        for (int place = first; place < taken.size(); place++) {
          events.add(new TakenEvent<>(tx, take, place, taken.get(place), codec));
        }
      }
    });
    TakenBatch<T> batch = new TakenBatch<>(events);
    batches.add(batch);
    return new Taken<>(batch, intake.isFull() || room.isWornOut());
  }

  /** Throws if another transaction has moved any of these partitions since this one began. */
  public void checkUnrivalled(TransactionClient transactions) {
    try (OpenTransaction later = transactions.begin()) {
      Catalog catalog = new Catalog(later);
      boolean sameShape =
          catalog
              .findQueue(queue.name())
              .flatMap(now -> now.findGroup(group.name()))
              .filter(now -> now.generation() == group.generation())
              .isPresent();
      if (!sameShape
          || !catalog
              .progress(group, List.copyOf(takes.keySet()))
              .equals(takes.values().stream().map(PartitionTake::before).toList())) {
        throw new ConflictException(
            "Another consumer of group '" + group.name() + "' has taken this batch.");
      }
    }
  }

  private void save() {
    if (takes.values().stream().anyMatch(take -> !take.fates().isEmpty())) {
      batches.forEach(TakenBatch::checkOrder);
    }
    takes.values().forEach(PartitionTake::save);
    if (!room.relays().isEmpty()) {
      onRelays.accept(room.relays());
    }
    tx.announce(Topics.ofCursors(queue.id()));
  }

  // Lazily, because the batch may be full long before the last partition.
  private Iterator<Progress> cursorsOf(List<Integer> partitions) {
    return FluentIterable.from(Lists.partition(partitions, CURSORS_PER_CALL))
        .transformAndConcat(some -> new Catalog(tx).progress(group, some))
        .iterator();
  }
}
