package io.lahar.tx.internal.host;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;

/**
 * What the host must remember beside Tephra's state.
 *
 * @param lastRowChange transactions from this id on see every commit that changed a row
 */
record Marks(long catalogVersion, long invalidVersion, long lastRowChange) {
  static final Marks NONE = new Marks(0, 0, 0);

  void writeTo(Encoder out) {
    out.number(catalogVersion).number(invalidVersion).number(lastRowChange);
  }

  static Marks readFrom(Decoder in) {
    return new Marks(in.number(), in.number(), in.number());
  }
}
