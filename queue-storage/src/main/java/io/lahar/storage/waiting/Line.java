package io.lahar.storage.waiting;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.pack.EventId;
import io.lahar.tx.FormatException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * The events of one key that wait, in order. A line has one timer, unless it waits for a dead
 * letter.
 *
 * <p>Its newest events are in its own row, which is all that a short line has. The rest are in
 * chunks, so that no use of a line costs more the longer it is.
 */
final class Line {
  private static final int MOST_INLINE_BYTES = 8 << 10;
  private static final int MOST_BUFFERED_BYTES = 32 << 10;

  private final WaitingRoom room;
  private final Point key;
  private final boolean stored;
  // In the line's order: the front, the chunks, and the back.
  private final Deque<Pending> front = new ArrayDeque<>();
  private long firstChunk;
  private long nextChunk;
  private final Deque<Pending> back;
  private long appendedBytes;
  private @Nullable EventId blocker;
  private boolean hasTimer;
  private boolean parked;
  private long added;

  Line(WaitingRoom room, Point key, LineRecord record) {
    this.room = room;
    this.key = key;
    firstChunk = record.firstChunk();
    nextChunk = record.nextChunk();
    blocker = record.blocker();
    back = new ArrayDeque<>(record.events());
    stored = holdsItsKey();
    hasTimer = stored && blocker == null;
  }

  boolean wasStored() {
    return stored;
  }

  boolean holdsItsKey() {
    return blocker != null || !front.isEmpty() || firstChunk < nextChunk || !back.isEmpty();
  }

  /** How many more events it has than it had. */
  long added() {
    return added;
  }

  @Nullable EventId blocker() {
    return blocker;
  }

  void setBlocker(@Nullable EventId deadLetter) {
    blocker = deadLetter;
  }

  void onTimerCleared() {
    hasTimer = false;
  }

  /** Leaves it alone until a take wants other points. */
  void park() {
    parked = true;
  }

  /** Passes on all its events. Its timer must go too. */
  void drainTo(Consumer<Pending> heir) {
    for (Pending next = peek(); next != null; next = peek()) {
      remove();
      heir.accept(next);
    }
  }

  @Nullable Pending peek() {
    if (front.isEmpty() && firstChunk < nextChunk) {
      byte[] row = chunkRow(firstChunk++);
      front.addAll(LineRecord.decode(room.rows.get(row).orElseThrow(this::lostChunk)).events());
      room.rows.delete(row);
      room.useRow();
    }
    return front.isEmpty() ? back.peek() : front.peek();
  }

  /** Removes what {@link #peek} has just returned. */
  void remove() {
    (front.isEmpty() ? back : front).removeFirst();
    added--;
  }

  void putBack(List<Pending> events) {
    // The event that it was parked for is no longer the first.
    parked = false;
    Lists.reverse(events).forEach(front::addFirst);
    added += events.size();
  }

  void append(Pending pending) {
    back.add(pending);
    added++;
    appendedBytes += pending.sizeBytes();
    if (appendedBytes >= MOST_BUFFERED_BYTES) {
      sealBack();
    }
  }

  void save(Timers timers) {
    byte[] row = room.row(WaitingRoom.Section.LINES, key.toBytes());
    if (!holdsItsKey()) {
      if (stored) {
        room.rows.delete(row);
      }
      return;
    }
    if (!hasTimer && blocker == null) {
      if (parked) {
        timers.park(key);
      } else {
        timers.wake(key, Math.max(requireNonNull(peek()).dueMillis(), room.tx.beganMillis()));
      }
    }
    if (firstChunk == nextChunk) {
      front.descendingIterator().forEachRemaining(back::addFirst);
    } else {
      Lists.reverse(Pending.inRows(front)).forEach(events -> putChunk(--firstChunk, events));
    }
    if (back.stream().mapToLong(Pending::sizeBytes).sum() > MOST_INLINE_BYTES) {
      sealBack();
    }
    room.rows.put(row, new LineRecord(firstChunk, nextChunk, blocker, List.copyOf(back)).encode());
  }

  private void sealBack() {
    Pending.inRows(back).forEach(events -> putChunk(nextChunk++, events));
    back.clear();
    appendedBytes = 0;
  }

  private void putChunk(long number, List<Pending> events) {
    room.rows.put(chunkRow(number), new LineRecord(0, 0, null, events).encode());
    room.useRow();
  }

  private byte[] chunkRow(long number) {
    return room.row(WaitingRoom.Section.CHUNKS, Bytes.toBytes(number), key.toBytes());
  }

  private FormatException lostChunk() {
    room.tx.checkNotExpired();
    return new FormatException(
        "Some waiting events of group '" + room.group.name() + "' are missing.");
  }
}
