package io.lahar.coprocessor;

import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.Tombstone;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/**
 * Tells which cells a flush or a compaction may drop: those of invalid transactions, and those
 * under a committed version that every reader, open or to come, can see.
 */
final class VersionCleaner implements Predicate<Cell> {
  private final long seenByAll;
  private final InvalidList invalid;
  private final Elsewhere elsewhere;
  private final Expiry expiry;
  private final boolean allFiles;

  // The last version that hides those under it.
  private @Nullable Cell settled;

  // While an older scanner is open, HBase passes on both a Delete and the cell that it deletes.
  private @Nullable Cell lastDelete;

  VersionCleaner(
      long seenByAll, InvalidList invalid, Elsewhere elsewhere, Expiry expiry, boolean allFiles) {
    this.seenByAll = seenByAll;
    this.invalid = invalid;
    this.elsewhere = elsewhere;
    this.expiry = expiry;
    this.allFiles = allFiles;
  }

  @Override
  public boolean test(Cell cell) {
    long id = cell.getTimestamp();
    if (cell.getType() != Cell.Type.Put) {
      lastDelete = Cells.copyKey(cell);
      return false;
    }
    if (invalid.contains(id) || Cells.isInColumnOf(settled, cell)) {
      return true;
    }
    boolean deleted =
        lastDelete != null
            && lastDelete.getTimestamp() == id
            && Cells.isInColumnOf(lastDelete, cell);
    if (id > seenByAll || deleted || elsewhere.mayUndo(id)) {
      return false;
    }
    settled = Cells.copyKey(cell);
    // An older version in another place would come back to life.
    return allFiles
        && !elsewhere.hasCellOlderThan(id)
        && (Tombstone.is(cell) || expiry.hasExpired(cell));
  }
}
