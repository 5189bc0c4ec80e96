package io.lahar.storage.pack;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Names an event, the same in every layout and group. Events are delivered in the order of ids.
 *
 * @param writer the id of the transaction that enqueued it
 * @param counter its place among that transaction's events, from 1
 * @param copy tells apart the deliveries of an event that has several points, from 0
 */
public record EventId(long writer, long counter, int copy) implements Comparable<EventId> {
  /** Comes before every event. */
  public static final EventId START = new EventId(0, 0);

  /** Comes after every event. */
  public static final EventId END = new EventId(Long.MAX_VALUE, 0);

  private static final Pattern TEXT = Pattern.compile("(\\d+)-(\\d+)(?:\\.(\\d+))?");

  public EventId(long writer, long counter) {
    this(writer, counter, 0);
  }

  @Override
  public int compareTo(EventId other) {
    if (writer != other.writer) {
      return Long.compare(writer, other.writer);
    }
    return counter == other.counter
        ? Integer.compare(copy, other.copy)
        : Long.compare(counter, other.counter);
  }

  /** Reads what {@link #toString} wrote. */
  public static Optional<EventId> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    try {
      return parts.matches()
          ? Optional.of(
              new EventId(
                  Long.parseLong(parts.group(1)),
                  Long.parseLong(parts.group(2)),
                  Integer.parseInt(Objects.requireNonNullElse(parts.group(3), "0"))))
          : Optional.empty();
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  /** The greatest id before this one, which need not be an event's. */
  public EventId predecessor() {
    return copy > 0
        ? new EventId(writer, counter, copy - 1)
        : new EventId(writer, counter - 1, Integer.MAX_VALUE);
  }

  public boolean isAfter(EventId other) {
    return compareTo(other) > 0;
  }

  @Override
  public String toString() {
    return writer + "-" + counter + (copy == 0 ? "" : "." + copy);
  }

  public void writeTo(Encoder out) {
    out.number(writer).number(counter).number(copy);
  }

  public static EventId readFrom(Decoder in) {
    return new EventId(in.number(), in.number(), in.numberUpTo(Integer.MAX_VALUE));
  }
}
