package io.lahar.storage.simulation;

import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.Snapshot;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Issues ids and snapshots, and finds conflicts, as the transaction host does. */
final class ModelHost {
  // Ids are times too, and each transaction begins 20 ms after the last.
  private static final long IDS_PER_STEP = 20_000_000;

  private final Set<Long> open = new TreeSet<>();
  private final Set<Long> invalid = new TreeSet<>();
  private final Map<Object, Long> firstToSeeChange = new HashMap<>();
  private long lastId = 100;
  private long readPointer = 100;

  long begin() {
    lastId += IDS_PER_STEP;
    open.add(lastId);
    return lastId;
  }

  Snapshot snapshot() {
    return new Snapshot(readPointer, IdSet.of(open));
  }

  InvalidList invalid() {
    return new InvalidList(invalid.size(), IdSet.of(invalid));
  }

  boolean tryCommit(long id, Set<Object> changedRows) {
    if (changedRows.stream().anyMatch(row -> id < firstToSeeChange.getOrDefault(row, 0L))) {
      return false;
    }
    changedRows.forEach(row -> firstToSeeChange.put(row, lastId + 1));
    end(id);
    return true;
  }

  /** Ends a transaction so that its cells, if it left any, would be visible. */
  void end(long id) {
    open.remove(id);
    readPointer = Math.max(readPointer, id);
  }

  void invalidate(long id) {
    open.remove(id);
    invalid.add(id);
  }
}
