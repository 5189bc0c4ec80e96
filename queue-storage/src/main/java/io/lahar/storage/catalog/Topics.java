package io.lahar.storage.catalog;

import io.lahar.storage.keyspace.StableHash;

/** The topics on which commits are announced. They are hints: unrelated ones may be equal. */
public final class Topics {
  private static final int MASK = 0xFFFF;

  private Topics() {}

  /** Events were added to this partition. */
  public static long ofPartition(long layoutId, int partition) {
    return (StableHash.of(layoutId) + partition) & MASK;
  }

  /** Events were added to the queue. */
  public static long ofEvents(long queueId) {
    return (StableHash.of(queueId) - 1) & MASK;
  }

  /** A cursor of the queue moved. */
  public static long ofCursors(long queueId) {
    return (StableHash.of(queueId) - 2) & MASK;
  }
}
