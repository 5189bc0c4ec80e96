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
import org.jspecify.annotations.Nullable;

/** One stored partition within a merged read, and what has been fetched of it. */
final class Lane {
  private final StoredPartition partition;
  private final long lastWriter;
  private final @Nullable KeyFilter keys;
  private final Deque<StoredEvent> fetched = new ArrayDeque<>();

  // No event that is yet to be fetched comes before this. Null once there is none.
  private @Nullable EventId unfetched;
  private boolean started;

  Lane(StoredPartition partition, long lastWriter, @Nullable KeyFilter keys) {
    this.partition = partition;
    this.lastWriter = lastWriter;
    this.keys = keys;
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
  boolean fetch(PackScanner scanner, Cursor cursor, IdSet invalid, Quota quota, boolean idsOnly) {
    started = true;
    unfetched = null;
    long first = cursor.firstWriter();
    if (first > lastWriter) {
      return false;
    }
    long counter = first == cursor.position().writer() ? cursor.position().counter() + 1 : 0;
    byte[] startRow = partition.rowOf(new EventId(first, counter));
    byte[] stopRow = partition.rowOf(new EventId(lastWriter + 1, 0));
    PackQuery query = new PackQuery(cursor, invalid, keys, quota, idsOnly);
    for (PackPart part : scanner.scan(startRow, stopRow, query)) {
      fetched.addAll(new Pack(part.writer(), part.pack()).events());
      unfetched = part.withheld();
    }
    return !fetched.isEmpty();
  }
}
