package io.lahar.tx.internal.host;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.IdSet;
import java.util.List;

/** Tephra's whole state, and the pins. Each open transaction is there as the edit that began it. */
record Checkpoint(
    long readPointer, long writePointer, IdSet invalid, List<Edit> open, IdSet pinned) {
  /** The state of a new log, in which every id up to the given one counts as committed. */
  static Checkpoint after(long lastUsedId) {
    return new Checkpoint(lastUsedId, lastUsedId, IdSet.EMPTY, List.of(), IdSet.EMPTY);
  }

  void writeTo(Encoder out) {
    invalid.writeTo(out.number(readPointer).number(writePointer));
    pinned.writeTo(out.list(open, Edit::writeTo));
  }

  static Checkpoint readFrom(Decoder in) {
    return new Checkpoint(
        in.number(), in.number(), IdSet.readFrom(in), in.list(Edit::readFrom), IdSet.readFrom(in));
  }
}
