package io.lahar.storage.waiting;

import io.lahar.storage.keyspace.Point;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An event that one group has yet to finish.
 *
 * @param epoch the group's when the event left the stream, or the transaction that replayed it
 * @param dueMillis it is not delivered before this time
 * @param fanOutFrom where the walk over its object's subscribers goes on, unless that is over
 */
public record Pending(
    StoredEvent event, long epoch, long dueMillis, Attempts attempts, @Nullable Point fanOutFrom) {
  private static final int MOST_ROW_BYTES = 32 << 10;
  private static final int FRAMING_BYTES = 48;

  /** The same in each retry, and new after a replay or a rewind. */
  public String deliveryId() {
    return event.id() + "-" + epoch;
  }

  public Pending with(long newDueMillis, Attempts newAttempts) {
    return new Pending(event, epoch, newDueMillis, newAttempts, fanOutFrom);
  }

  Pending withFanOutFrom(@Nullable Point next) {
    return new Pending(event, epoch, dueMillis, attempts, next);
  }

  int sizeBytes() {
    return FRAMING_BYTES + event.encodedBytes() + attempts.error().length();
  }

  /** Cuts events into lists that each suit one row. */
  static List<List<Pending>> inRows(Collection<Pending> events) {
    List<List<Pending>> rows = new ArrayList<>();
    int bytes = 0;
    for (Pending next : events) {
      if (rows.isEmpty() || bytes + next.sizeBytes() > MOST_ROW_BYTES) {
        rows.add(new ArrayList<>());
        bytes = 0;
      }
      rows.get(rows.size() - 1).add(next);
      bytes += next.sizeBytes();
    }
    return rows;
  }

  void writeTo(Encoder out) {
    event.writeTo(out.number(event.id().writer()));
    attempts.writeTo(out.number(epoch).number(dueMillis));
    out.optional(fanOutFrom, Point::writeTo);
  }

  static Pending readFrom(Decoder in) {
    return new Pending(
        StoredEvent.readFrom(in.number(), in),
        in.number(),
        in.number(),
        Attempts.readFrom(in),
        in.optional(Point::readFrom));
  }
}
