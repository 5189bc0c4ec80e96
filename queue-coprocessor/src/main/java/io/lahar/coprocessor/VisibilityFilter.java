package io.lahar.coprocessor;

import java.util.function.LongPredicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.filter.FilterBase;
import org.jspecify.annotations.Nullable;

/** Passes on the newest visible versions of each column, back to a deletion or an expiry. */
final class VisibilityFilter extends FilterBase {
  private final LongPredicate visible;
  private final Retention retention;
  private final int askedVersions;
  private final boolean besideUsersFilter;
  private @Nullable Cell column;
  private int versionsLeft;

  VisibilityFilter(
      LongPredicate visible, Retention retention, int askedVersions, boolean besideUsersFilter) {
    this.besideUsersFilter = besideUsersFilter;
    this.visible = visible;
    this.retention = retention;
    this.askedVersions = askedVersions;
  }

  @Override
  public ReturnCode filterCell(Cell cell) {
    if (!visible.test(cell.getTimestamp())) {
      return ReturnCode.SKIP;
    }
    if (!Cells.isInColumnOf(column, cell)) {
      versionsLeft = askedVersions == 1 ? 1 : Math.min(askedVersions, retention.versionsOf(cell));
      // Told to leave a column whose qualifier is empty, HBase only moves on to its next version.
      // A user's filter can seek to an older version too.
      boolean mayMeetAgain =
          versionsLeft > 1 || cell.getQualifierLength() == 0 || besideUsersFilter;
      column = mayMeetAgain ? Cells.copyKey(cell) : null;
    }
    if (versionsLeft == 0 || retention.isGone(cell)) {
      versionsLeft = 0;
      return ReturnCode.NEXT_COL;
    }
    return --versionsLeft == 0 ? ReturnCode.INCLUDE_AND_NEXT_COL : ReturnCode.INCLUDE;
  }
}
