package io.lahar.tx.internal.host;

import io.lahar.tx.internal.IdSet;
import it.unimi.dsi.fastutil.longs.Long2LongLinkedOpenHashMap;

/**
 * When each row was last changed, for as long as an open transaction could conflict with it.
 *
 * <p>A check costs one look-up for each row, however many commits came since. A change is stamped
 * with the first transaction id that sees it. Where changes are forgotten early, because the index
 * is full or the host has moved, older transactions that change any row are taken to conflict.
 */
final class ConflictIndex {
  static final int MAX_ROWS = 1_000_000;

  private final Long2LongLinkedOpenHashMap stampsOldestFirst = new Long2LongLinkedOpenHashMap();
  private final int maxRows;
  private long completeFrom;
  private long lastChange;

  ConflictIndex(long lastChange, int maxRows) {
    this.lastChange = lastChange;
    this.completeFrom = lastChange;
    this.maxRows = maxRows;
  }

  /** Whether any of the rows may have been changed since the transaction began. */
  boolean changedSince(long id, IdSet rows) {
    for (int i = 0; i < rows.size(); i++) {
      if (id < completeFrom || id < stampsOldestFirst.get(rows.get(i))) {
        return true;
      }
    }
    return false;
  }

  void record(IdSet rows, long stamp) {
    for (int i = 0; i < rows.size(); i++) {
      stampsOldestFirst.putAndMoveToLast(rows.get(i), stamp);
      lastChange = stamp;
      if (stampsOldestFirst.size() > maxRows) {
        completeFrom = stampsOldestFirst.removeFirstLong();
      }
    }
  }

  /** Drops the changes that every open transaction already sees. */
  void forgetUpTo(long oldestOpenId) {
    while (!stampsOldestFirst.isEmpty()
        && stampsOldestFirst.get(stampsOldestFirst.firstLongKey()) <= oldestOpenId) {
      stampsOldestFirst.removeFirstLong();
    }
  }

  long lastChange() {
    return lastChange;
  }

  int size() {
    return stampsOldestFirst.size();
  }
}
