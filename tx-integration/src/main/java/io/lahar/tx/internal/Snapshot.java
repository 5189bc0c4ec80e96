package io.lahar.tx.internal;

import java.util.stream.LongStream;

/**
 * A set of transactions that have ended: all up to the read pointer, but for those in progress.
 *
 * <p>It does not say which of them committed. That takes the current {@link InvalidList}.
 */
public record Snapshot(long readPointer, IdSet inProgress) {
  /** The snapshot in which nothing has ended. */
  public static final Snapshot NOTHING = upTo(0);

  public Snapshot {
    inProgress = inProgress.upTo(readPointer);
  }

  public static Snapshot upTo(long readPointer) {
    return new Snapshot(readPointer, IdSet.EMPTY);
  }

  public boolean hasEnded(long id) {
    return id <= readPointer && !inProgress.contains(id);
  }

  /** The greatest id up to which every transaction has ended. */
  public long endedThrough() {
    return inProgress.size() == 0 ? readPointer : inProgress.get(0) - 1;
  }

  /** The transactions that have ended in both snapshots. */
  public Snapshot intersect(Snapshot other) {
    return new Snapshot(
        Math.min(readPointer, other.readPointer), IdSet.of(inProgressInEither(other)));
  }

  /** The transactions that have ended in either snapshot. */
  public Snapshot union(Snapshot other) {
    return new Snapshot(
        Math.max(readPointer, other.readPointer),
        IdSet.of(inProgressInEither(other).filter(id -> !hasEnded(id) && !other.hasEnded(id))));
  }

  private LongStream inProgressInEither(Snapshot other) {
    return LongStream.concat(inProgress.stream(), other.inProgress.stream());
  }

  public void writeTo(Encoder out) {
    inProgress.writeTo(out.number(readPointer));
  }

  public static Snapshot readFrom(Decoder in) {
    return new Snapshot(in.number(), IdSet.readFrom(in));
  }
}
