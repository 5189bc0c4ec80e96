package io.lahar.storage.cursor;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.nio.ByteBuffer;
import java.util.Comparator;

/**
 * Orders the timers of a shelf: by due time, and then as they were set.
 *
 * @param setter the transaction that set the timer
 */
public record TimerId(long dueMillis, long setter, int counter) implements Comparable<TimerId> {
  private static final int BYTES = 2 * Long.BYTES + Integer.BYTES;
  private static final Comparator<TimerId> ORDER =
      Comparator.comparingLong(TimerId::dueMillis)
          .thenComparingLong(TimerId::setter)
          .thenComparingInt(TimerId::counter);

  public TimerId successor() {
    return new TimerId(dueMillis, setter, counter + 1);
  }

  public byte[] toBytes() {
    return ByteBuffer.allocate(BYTES).putLong(dueMillis).putLong(setter).putInt(counter).array();
  }

  public static TimerId endingRow(byte[] row) {
    ByteBuffer in = ByteBuffer.wrap(row, row.length - BYTES, BYTES);
    return new TimerId(in.getLong(), in.getLong(), in.getInt());
  }

  @Override
  public int compareTo(TimerId other) {
    return ORDER.compare(this, other);
  }

  void writeTo(Encoder out) {
    out.number(dueMillis).number(setter).number(counter);
  }

  static TimerId readFrom(Decoder in) {
    return new TimerId(in.number(), in.number(), in.numberUpTo(Integer.MAX_VALUE));
  }
}
