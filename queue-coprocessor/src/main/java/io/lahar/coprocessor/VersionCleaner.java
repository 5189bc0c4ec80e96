package io.lahar.coprocessor;

import io.lahar.tx.internal.InvalidList;
import org.apache.hadoop.hbase.Cell;
import org.jspecify.annotations.Nullable;

/**
 * Drops the cells of invalid transactions, and those under as many committed versions as their
 * family keeps, counting only versions that every reader, open or to come, can see.
 */
final class VersionCleaner implements RewritingScanner.Rule {
  private final long seenByAll;
  private final InvalidList invalid;
  private final Elsewhere elsewhere;
  private final Retention retention;
  private final boolean allFiles;
  private @Nullable Cell column;
  private int versionsLeft;

  // While an older scanner is open, HBase passes on deleted cells, and each copy of a rewritten
  // one.
  private long lastDeleted;
  private long lastCounted;

  VersionCleaner(
      long seenByAll,
      InvalidList invalid,
      Elsewhere elsewhere,
      Retention retention,
      boolean allFiles) {
    this.seenByAll = seenByAll;
    this.invalid = invalid;
    this.elsewhere = elsewhere;
    this.retention = retention;
    this.allFiles = allFiles;
  }

  @Override
  public @Nullable Cell apply(Cell cell) {
    if (!Cells.isInColumnOf(column, cell)) {
      column = Cells.copyKey(cell);
      versionsLeft = retention.versionsOf(cell);
      lastDeleted = -1;
      lastCounted = -1;
    }
    long id = cell.getTimestamp();
    if (cell.getType() != Cell.Type.Put) {
      lastDeleted = id;
      return cell;
    }
    if (versionsLeft == 0 || id == lastDeleted || invalid.contains(id)) {
      return null;
    }
    if (id == lastCounted || id > seenByAll || elsewhere.mayUndo(id)) {
      return cell;
    }
    if (retention.isGone(cell)) {
      versionsLeft = 0;
      // An older version in another place would come back to life.
      return allFiles && !elsewhere.hasCellOlderThan(id) ? null : cell;
    }
    lastCounted = id;
    versionsLeft--;
    return cell;
  }
}
