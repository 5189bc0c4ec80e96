package io.lahar.storage.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.pack.PackBuffer;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.tx.internal.Guard;
import io.lahar.tx.internal.client.Cluster;
import io.lahar.tx.internal.client.OpenTransaction;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AdvancedScanResultConsumer;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;

/** Runs queries for events as scans, which the coprocessor filters. */
public final class EventsTable implements PackScanner {
  // The query's quota bounds the answer, so HBase need not cut it into several calls.
  private static final long MAX_RESULT_BYTES = 96L << 20;

  private static final byte[] FAMILY = PackBuffer.FAMILY.getBytes(UTF_8);

  private final Cluster cluster;

  private final Occupancy occupancy = new Occupancy();

  public EventsTable(Cluster cluster) {
    this.cluster = cluster;
  }

  /** Reads the queue by the group's routing, with the transaction's invalid list. */
  public RangeReader reader(OpenTransaction tx, QueueState queue, Group group) {
    return new RangeReader(
        this,
        occupancy,
        queue.layouts(),
        queue.layoutOf(group),
        group,
        tx.beganMillis(),
        tx.invalid());
  }

  @Override
  public List<PackPart> scan(byte[] startRow, byte[] stopRow, PackQuery query) {
    List<PackPart> parts = new ArrayList<>();
    Scan scan =
        scanOf(startRow, stopRow)
            .setMaxResultSize(MAX_RESULT_BYTES)
            .setAttribute(PackQuery.ATTRIBUTE, query.encode());
    // A pack's timestamp is its writer, so this spares HBase a seek in each older store file.
    scan.setColumnFamilyTimeRange(FAMILY, StoredPartition.writerOf(startRow), Long.MAX_VALUE);
    // A scan that reopens, or goes on into the next region, would start with a fresh quota.
    run(
        scan,
        cell -> {
          PackPart part = PackPart.of(cell);
          parts.add(part);
          return part.withheld() == null;
        });
    return parts;
  }

  @Override
  public void scan(byte[] startRow, byte[] stopRow, MarkQuery query, LongConsumer writers) {
    // With a time range, HBase would step over the older marks before the filter could seek past
    // them.
    run(
        scanOf(startRow, stopRow).setAttribute(MarkQuery.ATTRIBUTE, query.encode()),
        cell -> {
          writers.accept(cell.getTimestamp());
          return true;
        });
  }

  private static Scan scanOf(byte[] startRow, byte[] stopRow) {
    return Guard.add(new Scan())
        .withStartRow(startRow)
        .withStopRow(stopRow)
        .setReadType(Scan.ReadType.PREAD)
        .setCacheBlocks(false);
  }

  private void run(Scan scan, Predicate<Cell> goesOnAfter) {
    TableName table = cluster.namespace().events();
    Collector collector = new Collector(goesOnAfter);
    cluster.reader(table).scan(scan, collector);
    // Each call of the scan has the timeout. The whole may take longer, if it passes over much.
    var unused = cluster.join(table, collector.ended, ChronoUnit.FOREVER.getDuration());
  }

  private static final class Collector implements AdvancedScanResultConsumer {
    final CompletableFuture<Boolean> ended = new CompletableFuture<>();
    private final Predicate<Cell> goesOnAfter;

    Collector(Predicate<Cell> goesOnAfter) {
      this.goesOnAfter = goesOnAfter;
    }

    @Override
    public void onNext(Result[] rows, ScanController controller) {
      for (Result row : rows) {
        if (!goesOnAfter.test(row.rawCells()[0])) {
          controller.terminate();
          onComplete();
          return;
        }
      }
    }

    @Override
    public void onError(Throwable error) {
      ended.completeExceptionally(error);
    }

    @Override
    public void onComplete() {
      ended.complete(true);
    }
  }
}
