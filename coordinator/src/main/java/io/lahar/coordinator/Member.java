package io.lahar.coordinator;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;

/**
 * A worker in a group.
 *
 * @param name what operators are shown
 * @param capacity how many batches it can work on at once, which sets its share
 */
record Member(String id, String name, int capacity) {
  void writeTo(Encoder out) {
    out.text(id).text(name).number(capacity);
  }

  static Member readFrom(Decoder in) {
    return new Member(in.text(), in.text(), in.numberUpTo(Integer.MAX_VALUE));
  }
}
