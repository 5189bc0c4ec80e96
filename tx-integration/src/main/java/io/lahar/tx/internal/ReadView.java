package io.lahar.tx.internal;

import org.jspecify.annotations.Nullable;

/**
 * What a region needs to know to answer a read of one transaction. It travels as an attribute.
 *
 * @param invalid the invalid ids if they are few; else the region gets them from the host, once for
 *     each version, so that they do not weigh on every read
 */
public record ReadView(
    long transactionId, Snapshot snapshot, long invalidVersion, @Nullable IdSet invalid) {
  public static final String ATTRIBUTE = "lahar.view";

  private static final int VERSION = 1;
  public static final int MAX_INLINE_INVALID = 32;

  public static ReadView of(long transactionId, Snapshot snapshot, InvalidList invalid) {
    IdSet inline = invalid.ids().size() <= MAX_INLINE_INVALID ? invalid.ids() : null;
    return new ReadView(transactionId, snapshot, invalid.version(), inline);
  }

  public byte[] encode() {
    Encoder out = Encoder.ofVersion(VERSION).number(transactionId);
    snapshot.writeTo(out);
    return out.number(invalidVersion).optional(invalid, IdSet::writeTo).finish();
  }

  public static ReadView decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("read view", VERSION, bytes);
    return new ReadView(
        in.number(), Snapshot.readFrom(in), in.number(), in.optional(IdSet::readFrom));
  }
}
