package io.lahar.coprocessor;

import io.lahar.tx.internal.TransactionIds;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.jspecify.annotations.Nullable;

/**
 * Gives committed cells the time of their transaction in place of its id, which would hide every
 * later plain write. It follows a {@link VersionCleaner} that sees the whole store.
 */
final class PlainTimestamps implements RewritingScanner.Rule {
  private final RewritingScanner.Rule cleaner;
  private final long seenByAll;
  private @Nullable Cell previous;

  PlainTimestamps(RewritingScanner.Rule cleaner, long seenByAll) {
    this.cleaner = cleaner;
    this.seenByAll = seenByAll;
  }

  @Override
  public @Nullable Cell apply(Cell stored) {
    Cell cell = cleaner.apply(stored);
    if (cell == null || cell.getTimestamp() > seenByAll) {
      return cell;
    }
    long millis = TransactionIds.millisOfCell(cell.getTimestamp());
    // A rollback's Delete has done its job, and of two versions in one millisecond the newer stays.
    boolean spent = cell.getType() != Cell.Type.Put && millis != cell.getTimestamp();
    if (spent
        || (previous != null
            && Cells.isInColumnOf(previous, cell)
            && millis >= previous.getTimestamp())) {
      return null;
    }
    Cell plain =
        millis == cell.getTimestamp()
            ? cell
            : new KeyValue(
                CellUtil.cloneRow(cell),
                CellUtil.cloneFamily(cell),
                CellUtil.cloneQualifier(cell),
                millis,
                CellUtil.cloneValue(cell));
    if (plain.getType() == Cell.Type.Put) {
      previous = Cells.copyKey(plain);
    }
    return plain;
  }
}
