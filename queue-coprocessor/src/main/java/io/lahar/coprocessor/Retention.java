package io.lahar.coprocessor;

import io.lahar.tx.internal.Families;
import io.lahar.tx.internal.Tombstone;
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
 * How long, and how many versions, a table's families want kept. HBase cannot see to either: it
 * takes a transaction id for a time far ahead, and must not count versions that may never commit.
 */
final class Retention {
  private final Map<byte[], Long> oldestMillis = new TreeMap<>(Bytes.BYTES_COMPARATOR);
  private final Map<byte[], Integer> versions = new TreeMap<>(Bytes.BYTES_COMPARATOR);

  Retention(TableDescriptor table, Instant now) {
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      if (family.getTimeToLive() != HConstants.FOREVER) {
        oldestMillis.put(family.getName(), now.minusSeconds(family.getTimeToLive()).toEpochMilli());
      }
      if (Families.committedVersions(family) > 1) {
        versions.put(family.getName(), Families.committedVersions(family));
      }
    }
  }

  /** Whether the cell ends its column's history, being a deletion or too old. */
  boolean isGone(Cell cell) {
    return Tombstone.is(cell)
        || (!oldestMillis.isEmpty()
            && TransactionIds.millisOfCell(cell.getTimestamp())
                < oldestMillis.getOrDefault(CellUtil.cloneFamily(cell), Long.MIN_VALUE));
  }

  int versionsOf(Cell cell) {
    return versions.isEmpty() ? 1 : versions.getOrDefault(CellUtil.cloneFamily(cell), 1);
  }
}
