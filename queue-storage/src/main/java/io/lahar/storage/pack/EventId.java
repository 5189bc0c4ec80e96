package io.lahar.storage.pack;

import com.google.common.primitives.Longs;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.Optional;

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

  /** Reads what {@link #toString} wrote. */
  public static Optional<EventId> parse(String text) {
    int dash = text.indexOf('-');
    Long writer = Longs.tryParse(text.substring(0, Math.max(0, dash)));
    Long counter = Longs.tryParse(text.substring(dash + 1));
    return writer == null || counter == null
        ? Optional.empty()
        : Optional.of(new EventId(writer, counter));
  }

  public boolean isAfter(EventId other) {
    return compareTo(other) > 0;
  }

  @Override
  public String toString() {
    return writer + "-" + counter;
  }

  public void writeTo(Encoder out) {
    out.number(writer).number(counter);
  }

  public static EventId readFrom(Decoder in) {
    return new EventId(in.number(), in.number());
  }
}
