package io.lahar.storage.cursor;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;

/**
 * When a partition's traffic was last sampled, and how many events it has taken since.
 *
 * @param earlySamples how many of its first batches have been sampled
 */
public record Meter(long sampledAtMillis, long eventsSince, int earlySamples) {
  public static final Meter NEW = new Meter(0, 0, 0);

  void writeTo(Encoder out) {
    out.number(sampledAtMillis).number(eventsSince).number(earlySamples);
  }

  static Meter readFrom(Decoder in) {
    return new Meter(in.number(), in.number(), in.numberUpTo(Byte.MAX_VALUE));
  }
}
