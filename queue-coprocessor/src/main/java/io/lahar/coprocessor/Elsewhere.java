package io.lahar.coprocessor;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;
import java.io.IOException;
import java.util.Collection;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.InternalScan;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.StoreFile;

/**
 * What a store holds out of a flush's or a compaction's sight: in memory, and in other files.
 *
 * <p>A transaction that rolled back cleanly looks committed: only its Deletes hide its cells. If
 * such a Delete is elsewhere, the cell would pass for the newest committed version, and the real
 * one under it would be dropped.
 */
final class Elsewhere {
  private final LongSet deletesInMemory = new LongOpenHashSet();
  private final RangeSet<Long> inFiles = TreeRangeSet.create();
  private long oldest = Long.MAX_VALUE;

  private Elsewhere() {}

  static Elsewhere survey(Region region, Store store, Collection<? extends StoreFile> inputs)
      throws IOException {
    Elsewhere found = new Elsewhere();
    InternalScan scan = new InternalScan(new Scan().setRaw(true).readAllVersions());
    scan.addFamily(store.getColumnFamilyDescriptor().getName());
    scan.checkOnlyMemStore();
    Cells.forEach(region, scan, found::addCell);
    // Listed second, so that a cell which is flushed meanwhile is in one place or the other.
    store.getStorefiles().stream().filter(file -> !inputs.contains(file)).forEach(found::addFile);
    return found;
  }

  boolean mayUndo(long transactionId) {
    return deletesInMemory.contains(transactionId) || inFiles.contains(transactionId);
  }

  boolean isEmpty() {
    return oldest == Long.MAX_VALUE;
  }

  boolean hasCellOlderThan(long timestamp) {
    return oldest < timestamp;
  }

  private void addCell(Cell cell) {
    oldest = Math.min(oldest, cell.getTimestamp());
    if (cell.getType() == Cell.Type.Delete) {
      deletesInMemory.add(cell.getTimestamp());
    }
  }

  private void addFile(StoreFile file) {
    long first = file.getMinimumTimestamp().orElse(0);
    long last = file.getMaximumTimestamp().orElse(Long.MAX_VALUE);
    if (first <= last) {
      oldest = Math.min(oldest, first);
      inFiles.add(Range.closed(first, last));
    }
  }
}
