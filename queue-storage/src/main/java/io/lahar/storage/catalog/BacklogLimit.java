package io.lahar.storage.catalog;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;

/**
 * How many events a queue's slowest group may have left.
 *
 * @param events zero for no limit
 * @param reached whether the backlog was at the limit when it was last counted
 */
public record BacklogLimit(long events, boolean reached) {
  public static final BacklogLimit NONE = new BacklogLimit(0, false);

  public boolean isSet() {
    return events > 0;
  }

  void writeTo(Encoder out) {
    out.number(events).flag(reached);
  }

  static BacklogLimit readFrom(Decoder in) {
    return new BacklogLimit(in.number(), in.flag());
  }
}
