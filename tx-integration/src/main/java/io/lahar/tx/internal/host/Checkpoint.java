package io.lahar.tx.internal.host;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.IdSet;
import java.util.List;

/** Tephra's whole state. Each open transaction is there as the edit that began it. */
record Checkpoint(long readPointer, long writePointer, IdSet invalid, List<Edit> open) {
  static final Checkpoint EMPTY = new Checkpoint(0, 0, IdSet.EMPTY, List.of());

  void writeTo(Encoder out) {
    invalid.writeTo(out.number(readPointer).number(writePointer));
    out.list(open, Edit::writeTo);
  }

  static Checkpoint readFrom(Decoder in) {
    return new Checkpoint(in.number(), in.number(), IdSet.readFrom(in), in.list(Edit::readFrom));
  }
}
