package io.lahar.storage.cursor;

import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.nio.ByteBuffer;

/**
 * Where some of a partition's timers lie. A resize moves none of them: each new partition takes its
 * own from the old shelves.
 *
 * @param range the points whose timers are this partition's
 * @param first none of those comes before this
 */
public record Shelf(Name name, KeyRange range, TimerId first) {
  /** What a shelf's timers are for. The order is part of the stored format. */
  public enum Kind {
    RETRIES,
    DELAYS,

    /**
     * What was due, but paused or outside the times that a take asked for. It is due for any take
     * that wants other points.
     */
    PARKED
  }

  /**
   * A shelf is filled by one partition of one generation of its group.
   *
   * @param parkedBy for parked timers, the fingerprint of the points that were wanted; else zero
   */
  public record Name(Kind kind, long generation, int partition, long parkedBy) {
    @SuppressWarnings("EnumOrdinal")
    public byte[] toBytes() {
      return ByteBuffer.allocate(1 + 2 * Long.BYTES + Short.BYTES)
          .put((byte) kind.ordinal())
          .putLong(generation)
          .putShort((short) partition)
          .putLong(parkedBy)
          .array();
    }

    public static Kind kindAt(byte[] row, int offset) {
      return new Decoder("row of a timer", ByteBuffer.wrap(row, offset, 1)).oneOf(Kind.values());
    }
  }

  public Shelf from(TimerId id) {
    return new Shelf(name, range, id);
  }

  @SuppressWarnings("EnumOrdinal")
  void writeTo(Encoder out) {
    range.writeTo(
        out.number(name.kind().ordinal())
            .number(name.generation())
            .number(name.partition())
            .number(name.parkedBy()));
    first.writeTo(out);
  }

  static Shelf readFrom(Decoder in) {
    return new Shelf(
        new Name(
            in.oneOf(Kind.values()),
            in.number(),
            in.numberUpTo(Partitioning.MAX_COUNT),
            in.number()),
        KeyRange.readFrom(in),
        TimerId.readFrom(in));
  }
}
