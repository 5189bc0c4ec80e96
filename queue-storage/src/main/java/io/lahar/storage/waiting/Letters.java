package io.lahar.storage.waiting;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Streams;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Records;
import io.lahar.storage.catalog.Topics;
import io.lahar.storage.pack.EventId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.apache.hadoop.hbase.util.Bytes;

/** One group's dead letters, in the order of their events' ids. They outlast a rewind. */
public final class Letters {
  private static final int PAGE_ROWS = 500;
  private static final int PAGE_BYTES = 4 << 20;

  private final WaitingRoom room;
  private final byte[] prefix;

  public Letters(WaitingRoom room) {
    this.room = room;
    prefix = Bytes.add(room.group.rowPrefix(), new byte[] {'d'});
  }

  public Optional<Letter> find(EventId id) {
    return room.rows.get(rowOf(id)).map(Letter::decode);
  }

  /** Some of those after an id. There are none only if none is left. */
  public List<Letter> after(EventId id) {
    byte[] start = rowOf(new EventId(id.writer(), id.counter(), id.copy() + 1));
    return room.rows.page(start, Records.endOf(prefix), PAGE_ROWS, PAGE_BYTES).rows().stream()
        .map(row -> Letter.decode(row.value()))
        .toList();
  }

  /** Whether a replay would be discarded with its time bucket. */
  public boolean hasExpired(Letter letter) {
    return room.hasExpired(letter.event());
  }

  public long count() {
    LongAdder count = new LongAdder();
    room.rows.forEachKey(prefix, Records.endOf(prefix), row -> count.increment());
    return count.sum();
  }

  /** Removes letters, frees the keys that they hold, and if asked has them delivered again. */
  public void remove(QueueState queue, List<Letter> letters, boolean replay) {
    Group group = room.group;
    Catalog catalog = new Catalog(room.tx);
    ListMultimap<Integer, Letter> byPartition =
        Multimaps.index(
            letters, letter -> group.partitioning().partitionOf(room.pointOf(letter.event())));
    List<Integer> partitions = List.copyOf(byPartition.keySet());
    Streams.forEachPair(
        partitions.stream(),
        catalog.progress(group, partitions).stream(),
        (partition, progress) -> {
          PartitionTake take = new PartitionTake(room, partition, progress);
          take.release(byPartition.get(partition), replay);
          take.save();
          room.tx.announce(Topics.ofPartition(queue.layoutOf(group).id(), partition));
        });
    letters.forEach(letter -> room.rows.delete(rowOf(letter.id())));
    room.tx.announce(Topics.ofEvents(queue.id()));
  }

  void add(Letter letter) {
    room.rows.put(rowOf(letter.id()), letter.encode());
  }

  private byte[] rowOf(EventId id) {
    return Bytes.add(
        new byte[][] {
          prefix, Bytes.toBytes(id.writer()), Bytes.toBytes(id.counter()), Bytes.toBytes(id.copy())
        });
  }
}
