package io.lahar.coprocessor;

import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Floors;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.storage.read.PackQuery;
import io.lahar.tx.internal.Guard;
import io.lahar.tx.internal.client.OpenTransaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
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
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Filters consumers' scans of the events table, and evicts packs at flush and compaction. */
public final class EventsCoprocessor extends LaharObserver {
  private static final Logger LOG = LoggerFactory.getLogger(EventsCoprocessor.class);

  private volatile Floors floors = Floors.UNKNOWN;

  @Override
  public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan)
      throws IOException {
    byte[] query = scan.getAttribute(PackQuery.ATTRIBUTE);
    if (query != null) {
      Guard.remove(scan, context.getEnvironment().getRegion().getTableDescriptor());
      scan.setFilter(checked(() -> new PackFilter(PackQuery.decode(query))));
    }
  }

  @Override
  public InternalScanner preFlush(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      InternalScanner scanner,
      FlushLifeCycleTracker tracker) {
    return evicting(scanner);
  }

  @Override
  public InternalScanner preCompact(
      ObserverContext<RegionCoprocessorEnvironment> context,
      Store store,
      InternalScanner scanner,
      ScanType scanType,
      CompactionLifeCycleTracker tracker,
      CompactionRequest request) {
    return evicting(scanner);
  }

  private InternalScanner evicting(InternalScanner scanner) {
    if (isOnline()) {
      try {
        floors = link().client().run(EventsCoprocessor::readFloors);
      } catch (IOException | RuntimeException e) {
        LOG.warn("Cannot read the queues' floors, so some finished events are kept for now", e);
      }
    }
    Floors known = floors;
    return new DroppingScanner(scanner, cell -> mayEvict(known, cell));
  }

  // The commit that follows shows that the transaction was live, and so saw every queue.
  private static Floors readFloors(OpenTransaction tx) {
    List<QueueState> queues = new ArrayList<>();
    new Catalog(tx).forEachQueue(queues::add);
    return new Floors(tx.snapshot(), tx.invalid(), queues);
  }

  // A rollback's Delete stays, because the pack that it hides may be in another file.
  private static boolean mayEvict(Floors floors, Cell cell) {
    if (cell.getType() != Cell.Type.Put || cell.getRowLength() != StoredPartition.ROW_BYTES) {
      return false;
    }
    byte[] row = CellUtil.cloneRow(cell);
    return floors.mayEvict(StoredPartition.layoutIdOf(row), StoredPartition.writerOf(row));
  }
}
