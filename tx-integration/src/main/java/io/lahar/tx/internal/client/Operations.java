package io.lahar.tx.internal.client;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.lahar.tx.internal.Guard;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.Consistency;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Query;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.io.TimeRange;

/** Checks a user's HBase operations, and makes the copies of them that a transaction sends. */
final class Operations {
  private Operations() {}

  static Get prepare(Get get, OpenTransaction tx) {
    checkReadsLatest(get, get.getTimeRange(), get.getMaxVersions());
    // The proof that the coprocessor ran is a cell, so the region must send cells.
    Get copy = new Get(get).setCheckExistenceOnly(false);
    tx.attachReadView(copy);
    return copy;
  }

  static Scan prepare(Scan scan, OpenTransaction tx) {
    checkReadsLatest(scan, scan.getTimeRange(), scan.getMaxVersions());
    checkArgument(!scan.isRaw(), "A transaction cannot run a raw scan.");
    try {
      Scan copy = Guard.add(new Scan(scan));
      tx.attachReadView(copy);
      return copy;
    } catch (IOException e) {
      throw new IllegalArgumentException("The scan cannot be copied.", e);
    }
  }

  static List<Cell> cellsOf(Mutation write) {
    checkArgument(
        write.getAttributesMap().isEmpty(),
        "A transactional write cannot carry attributes, but this one has %s.",
        write.getAttributesMap().keySet());
    List<Cell> cells = ImmutableList.copyOf(Iterables.concat(write.getFamilyCellMap().values()));
    checkArgument(
        write.getTimestamp() == HConstants.LATEST_TIMESTAMP
            && cells.stream().allMatch(cell -> cell.getTimestamp() == HConstants.LATEST_TIMESTAMP),
        "A transactional write cannot set a timestamp: timestamps hold transaction ids.");
    return cells;
  }

  private static void checkReadsLatest(Query read, TimeRange range, int versions) {
    checkArgument(
        range.isAllTime() && read.getColumnFamilyTimeRange().isEmpty() && versions == 1,
        "A transactional read cannot ask for a time range or for several versions.");
    checkArgument(
        read.getConsistency() == Consistency.STRONG,
        "A transactional read cannot go to a replica, which may be behind.");
  }
}
