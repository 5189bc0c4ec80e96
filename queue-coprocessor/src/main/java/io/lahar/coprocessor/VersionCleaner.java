package io.lahar.coprocessor;

import io.lahar.tx.internal.Tombstone;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.jspecify.annotations.Nullable;

/**
 * Tells which cells a flush or a compaction may drop: those of invalid transactions, and those
 * under a committed version that every transaction, open or to come, can see.
 */
final class VersionCleaner implements Predicate<Cell> {
  private final ClusterLink.HostView view;
  private final LongPredicate mayBeUndone;
  private final Expiry expiry;
  private final boolean allFiles;

  // The last version that hides those under it.
  private @Nullable Cell settled;

  VersionCleaner(
      ClusterLink.HostView view, LongPredicate mayBeUndone, Expiry expiry, boolean allFiles) {
    this.view = view;
    this.mayBeUndone = mayBeUndone;
    this.expiry = expiry;
    this.allFiles = allFiles;
  }

  @Override
  public boolean test(Cell cell) {
    long id = cell.getTimestamp();
    if (cell.getType() != Cell.Type.Put) {
      return false;
    }
    if (view.invalid().contains(id)
        || (settled != null && CellUtil.matchingRowColumn(cell, settled))) {
      return true;
    }
    if (id > view.seenByAll() || mayBeUndone.test(id)) {
      return false;
    }
    settled = Cells.copyKey(cell);
    // Short of all files, an older version elsewhere would come back to life.
    return allFiles && (Tombstone.is(cell) || expiry.hasExpired(cell));
  }
}
