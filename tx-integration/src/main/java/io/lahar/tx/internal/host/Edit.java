package io.lahar.tx.internal.host;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;

/**
 * One change to the state of a transaction, as the journal keeps it.
 *
 * @param visibilityBound for a begin, the id up to which the new transaction saw all as ended
 * @param owner for a begin, the name of its {@link Caller}
 */
record Edit(Kind kind, long id, long visibilityBound, String owner) {
  Edit(Kind kind, long id) {
    this(kind, id, 0, "");
  }

  /** The order is part of the stored format. */
  enum Kind {
    BEGIN,
    COMMIT,
    ABORT,
    INVALIDATE,
    PIN,
    UNPIN;

    boolean ends() {
      return this == COMMIT || this == ABORT || this == INVALIDATE;
    }
  }

  @SuppressWarnings("EnumOrdinal")
  void writeTo(Encoder out) {
    out.number(kind.ordinal()).number(id).number(visibilityBound).text(owner);
  }

  static Edit readFrom(Decoder in) {
    return new Edit(in.oneOf(Kind.values()), in.number(), in.number(), in.text());
  }
}
