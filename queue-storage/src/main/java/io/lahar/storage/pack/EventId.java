package io.lahar.storage.pack;

/**
 * Names an event, the same in every layout and group. Events are delivered in the order of ids.
 *
 * @param writer the id of the transaction that enqueued it
 * @param counter its place among that transaction's events, from 1
 */
public record EventId(long writer, long counter) implements Comparable<EventId> {
  /** Comes before every event. */
  public static final EventId START = new EventId(0, 0);

  @Override
  public int compareTo(EventId other) {
    return writer == other.writer
        ? Long.compare(counter, other.counter)
        : Long.compare(writer, other.writer);
  }

  public boolean isAfter(EventId other) {
    return compareTo(other) > 0;
  }

  @Override
  public String toString() {
    return writer + "-" + counter;
  }
}
