package io.lahar.storage.cursor;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;

/** When a partition's traffic was last sampled, and how many events it has taken since. */
public record Meter(long sampledAtMillis, long eventsSince) {
  public static final Meter NEW = new Meter(0, 0);

  void writeTo(Encoder out) {
    out.number(sampledAtMillis).number(eventsSince);
  }

  static Meter readFrom(Decoder in) {
    return new Meter(in.number(), in.number());
  }
}
