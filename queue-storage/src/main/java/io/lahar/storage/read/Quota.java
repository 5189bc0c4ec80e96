package io.lahar.storage.read;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;

/**
 * How much one scan may return.
 *
 * @param firstEventBytes how large the first event may be, even if that is over {@code bytes}
 */
public record Quota(int events, int bytes, int firstEventBytes) {
  void writeTo(Encoder out) {
    out.number(events).number(bytes).number(firstEventBytes);
  }

  static Quota readFrom(Decoder in) {
    return new Quota(
        in.numberUpTo(Integer.MAX_VALUE),
        in.numberUpTo(Integer.MAX_VALUE),
        in.numberUpTo(Integer.MAX_VALUE));
  }
}
