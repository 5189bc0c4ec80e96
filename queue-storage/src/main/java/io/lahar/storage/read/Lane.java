package io.lahar.storage.read;

import static java.util.Objects.requireNonNull;

import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.Pack;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.tx.internal.IdSet;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** One stored partition within a merged read, and what has been fetched of it. */
final class Lane {
  private final StoredPartition partition;
  private final long lastWriter;
  private final @Nullable KeyFilter keys;
  private final LongFunction<Shortlist> shortlistFrom;
  private final Deque<StoredEvent> fetched = new ArrayDeque<>();

  // No event that is yet to be fetched comes before this. Null once there is none.
  private @Nullable EventId unfetched;
  private boolean started;

  Lane(
      StoredPartition partition,
      long lastWriter,
      @Nullable KeyFilter keys,
      LongFunction<Shortlist> shortlistFrom) {
    this.partition = partition;
    this.lastWriter = lastWriter;
    this.keys = keys;
    this.shortlistFrom = shortlistFrom;
    unfetched = new EventId(partition.layoutId(), 0);
  }

  boolean hasMore() {
    return !fetched.isEmpty() || unfetched != null;
  }

  /** No event of this lane comes before this id. */
  EventId head() {
    return fetched.isEmpty() ? requireNonNull(unfetched) : fetched.getFirst().id();
  }

  /** Whether {@link #head} is the id of an event, and not just a bound. */
  boolean isStarted() {
    return started;
  }

  /** Whether its layout existed when the writer began. */
  boolean mayHold(long writer) {
    return partition.layoutId() <= writer;
  }

  @Nullable StoredEvent poll() {
    return fetched.poll();
  }

  /** Fetches from after the cursor's position, and returns whether any event came. */
  boolean fetch(
      PackScanner scanner,
      Cursor cursor,
      EventId until,
      IdSet invalid,
      Quota quota,
      Detail detail) {
    started = true;
    unfetched = null;
    long last = Math.min(lastWriter, until.writer());
    Shortlist shortlist =
        cursor.firstWriter() > last ? Shortlist.OPEN : shortlistFrom.apply(cursor.firstWriter());
    long first = shortlist.next(cursor.firstWriter());
    if (first > last) {
      return false;
    }
    // The event at the position may have more copies.
    int passed = keys != null && keys.rule().makesCopies() ? 0 : 1;
    long counter = first == cursor.position().writer() ? cursor.position().counter() + passed : 0;
    byte[] startRow = partition.rowOf(new EventId(first, counter));
    byte[] stopRow = partition.rowOf(new EventId(last + 1, 0));
    PackQuery query = new PackQuery(cursor, until, invalid, shortlist, keys, quota, detail);
    for (PackPart part : scanner.scan(startRow, stopRow, query)) {
      fetched.addAll(new Pack(part.writer(), part.pack()).events());
      unfetched = part.withheld();
    }
    return !fetched.isEmpty();
  }
}
