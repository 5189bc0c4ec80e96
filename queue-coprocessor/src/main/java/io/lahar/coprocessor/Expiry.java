package io.lahar.coprocessor;

import io.lahar.tx.internal.TransactionIds;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * A table's times to live. HBase takes a transaction id for a time far ahead, and expires nothing.
 */
final class Expiry {
  private final Map<byte[], Long> oldestMillisByFamily = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  Expiry(TableDescriptor table, Instant now) {
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      if (family.getTimeToLive() != HConstants.FOREVER) {
        oldestMillisByFamily.put(
            family.getName(), now.minusSeconds(family.getTimeToLive()).toEpochMilli());
      }
    }
  }

  boolean hasExpired(Cell cell) {
    return !oldestMillisByFamily.isEmpty()
        && TransactionIds.millisOfCell(cell.getTimestamp())
            < oldestMillisByFamily.getOrDefault(CellUtil.cloneFamily(cell), Long.MIN_VALUE);
  }
}
