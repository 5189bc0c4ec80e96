package io.lahar.coprocessor;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.IOException;
import java.util.Collection;
import java.util.function.LongPredicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.InternalScan;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFile;

/**
 * Finds the versions that a rollback may have deleted out of a flush's or a compaction's sight.
 *
 * <p>A transaction that rolled back cleanly looks committed: only its Deletes hide its cells. If
 * such a Delete is in the memstore or in another file, the cell would pass for the newest committed
 * version, and the real one under it would be dropped.
 */
final class Rollbacks {
  private Rollbacks() {}

  static LongPredicate outside(Region region, Store store, Collection<? extends StoreFile> inputs)
      throws IOException {
    LongSet inMemory = new LongOpenHashSet();
    InternalScan scan = new InternalScan(new Scan().setRaw(true).readAllVersions());
    scan.addFamily(store.getColumnFamilyDescriptor().getName());
    scan.checkOnlyMemStore();
    Cells.forEach(
        region,
        scan,
        cell -> {
          if (cell.getType() == Cell.Type.Delete) {
            inMemory.add(cell.getTimestamp());
          }
        });

    // Listed second, so that a Delete which is flushed meanwhile is in one place or the other.
    RangeSet<Long> inFiles = TreeRangeSet.create();
    for (StoreFile file : store.getStorefiles()) {
      long first = file.getMinimumTimestamp().orElse(0);
      long last = file.getMaximumTimestamp().orElse(Long.MAX_VALUE);
      if (!inputs.contains(file) && first <= last) {
        inFiles.add(Range.closed(first, last));
      }
    }
    return id -> inMemory.contains(id) || inFiles.contains(id);
  }
}
