package io.lahar.storage.simulation;

/** A broken promise. */
final class Violation extends RuntimeException {
  enum Kind {
    DOUBLE,
    LOSS,
    UNCOMMITTED,
    DISORDER,
    EARLY,
    UNWANTED,
    STALL,
    OVERSIZE
  }

  final Kind kind;

  Violation(Kind kind, String detail) {
    super(kind + ": " + detail);
    this.kind = kind;
  }
}
