package io.lahar.coprocessor;

import com.google.common.base.Stopwatch;
import io.lahar.storage.catalog.Floors;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.FlushLifeCycleTracker;
import org.apache.hadoop.hbase.regionserver.InternalScan;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.Store;
import org.apache.hadoop.hbase.regionserver.compactions.CompactionLifeCycleTracker;

/**
 * Asks for a flush or a compaction of a region of events when most of what it stores is finished.
 * HBase by itself would leave a drained backlog on disk for days.
 */
final class Reclaimer implements Chore.Round {
  static final Duration PAUSE = Duration.ofSeconds(10);
  private static final long LEAST_BYTES_WORTH_IT = 1 << 20;

  private final Region region;
  private final LaharObserver.Hook<Floors> floors;
  private long writesSeen;

  Reclaimer(Region region, LaharObserver.Hook<Floors> floors) {
    this.region = region;
    this.floors = floors;
  }

  @Override
  public Duration run() throws IOException {
    Stopwatch work = Stopwatch.createStarted();
    long writes = region.getWriteRequestsCount();
    boolean quiet = writes == writesSeen;
    writesSeen = writes;
    long inFiles = region.getStores().stream().mapToLong(Store::getStorefilesSize).sum();
    // A busy region flushes by itself, and a later flush evicts more.
    long inMemory = quiet ? region.getMemStoreDataSize() : 0;
    if (inFiles + inMemory >= LEAST_BYTES_WORTH_IT) {
      Floors known = floors.run();
      if (inMemory >= LEAST_BYTES_WORTH_IT
          && isMostlyFinished(known, InternalScan::checkOnlyMemStore)) {
        region.requestFlush(FlushLifeCycleTracker.DUMMY);
      }
      if (inFiles >= LEAST_BYTES_WORTH_IT
          && isMostlyFinished(known, InternalScan::checkOnlyStoreFiles)) {
        region.requestCompaction(
            "Lahar has events to evict",
            Store.PRIORITY_USER,
            true,
            CompactionLifeCycleTracker.DUMMY);
      }
    }
    return Chore.restAfter(work, PAUSE);
  }

  /** Two thirds, so that a backlog that drains is rewritten half a time at most. */
  private boolean isMostlyFinished(Floors known, Consumer<InternalScan> where) throws IOException {
    InternalScan scan = new InternalScan(new Scan().setRaw(true).setCacheBlocks(false));
    where.accept(scan);
    LongAdder finished = new LongAdder();
    LongAdder kept = new LongAdder();
    Cells.forEach(
        region,
        scan,
        cell ->
            (EventsCoprocessor.mayEvict(known, cell) ? finished : kept).add(cell.getValueLength()));
    return finished.sum() > 2 * kept.sum();
  }
}
