package io.lahar.coprocessor;

import io.lahar.storage.catalog.Floors;
import io.lahar.storage.pack.BucketMark;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.storage.read.MarkQuery;
import io.lahar.storage.read.PackQuery;
import io.lahar.tx.internal.Guard;
import java.io.IOException;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.ScanType;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionRequest;

/** Filters consumers' scans of the events table, and evicts packs at flush and compaction. */
public final class EventsCoprocessor extends DataObserver {
  @Override
  public void postOpen(ObserverContext<RegionCoprocessorEnvironment> context) {
    super.postOpen(context);
    schedule(
        "reclaimer",
        Reclaimer.PAUSE,
        new Reclaimer(context.getEnvironment().getRegion(), () -> link().floors().refreshed()));
  }

  @Override
  void prepareScan(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan)
      throws IOException {
    byte[] query = scan.getAttribute(PackQuery.ATTRIBUTE);
    byte[] marks = scan.getAttribute(MarkQuery.ATTRIBUTE);
    if (query != null || marks != null) {
      rights().requireRead(context);
      Guard.remove(scan, descriptor(context));
      scan.setFilter(
          checked(() ->
              query != null
                  ? new PackFilter(PackQuery.decode(query))
                  : new MarkFilter(MarkQuery.decode(marks))));
    }
  }

  @Override
  public InternalScanner preFlush(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      InternalScanner scanner,
      FlushLifeCycleTracker tracker)
      throws IOException {
    return evicting(scanner);
  }

  @Override
  public InternalScanner preCompact(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      InternalScanner scanner,
      ScanType scanType,
      CompactionLifeCycleTracker tracker,
      CompactionRequest request)
      throws IOException {
    return evicting(scanner);
  }

  private InternalScanner evicting(InternalScanner scanner) throws IOException {
    if (isCopy()) {
      return scanner;
    }
    Floors floors = isOnline() ? link().floors().refreshed() : link().floors().latest();
    return new RewritingScanner(scanner, cell -> mayEvict(floors, cell) ? null : cell);
  }

  // A rollback's Delete stays, because the pack that it hides may be in another file.
  static boolean mayEvict(Floors floors, Cell cell) {
    if (cell.getType() != Cell.Type.Put
        || (cell.getRowLength() != StoredPartition.ROW_BYTES
            && cell.getRowLength() != BucketMark.ROW_BYTES)) {
      return false;
    }
    byte[] row = CellUtil.cloneRow(cell);
    return floors.mayEvict(StoredPartition.layoutIdOf(row), StoredPartition.writerOf(row));
  }
}
