package io.lahar.coprocessor;

import io.lahar.tx.internal.Tombstone;
import java.util.function.LongPredicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.filter.FilterBase;
import org.jspecify.annotations.Nullable;

/** Passes on the newest visible version of each column, unless it is deleted or expired. */
final class VisibilityFilter extends FilterBase {
  private final LongPredicate visible;
  private final Expiry expiry;

  // Told to leave a column whose qualifier is empty, HBase only moves on to its next version.
  private @Nullable Cell newestUnqualified;

  VisibilityFilter(LongPredicate visible, Expiry expiry) {
    this.visible = visible;
    this.expiry = expiry;
  }

  @Override
  public ReturnCode filterCell(Cell cell) {
    if (!visible.test(cell.getTimestamp())) {
      return ReturnCode.SKIP;
    }
    if (cell.getQualifierLength() == 0) {
      if (Cells.isInColumnOf(newestUnqualified, cell)) {
        return ReturnCode.NEXT_COL;
      }
      newestUnqualified = Cells.copyKey(cell);
    }
    return Tombstone.is(cell) || expiry.hasExpired(cell)
        ? ReturnCode.NEXT_COL
        : ReturnCode.INCLUDE_AND_NEXT_COL;
  }
}
