package io.lahar.storage.waiting;

import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.pack.EventId;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;

/**
 * A dead letter.
 *
 * @param buriedBy the transaction that made it one
 */
public record Letter(Pending event, int partition, long buriedBy) {
  private static final int VERSION = 1;

  public EventId id() {
    return event.event().id();
  }

  public byte[] encode() {
    Encoder out = Encoder.ofVersion(VERSION);
    event.writeTo(out);
    return out.number(partition).number(buriedBy).finish();
  }

  public static Letter decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("dead letter", VERSION, bytes);
    return new Letter(Pending.readFrom(in), in.numberUpTo(Partitioning.MAX_COUNT), in.number());
  }
}
