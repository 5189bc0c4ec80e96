package io.lahar.examples.analytics;

import io.lahar.client.Batch;
import io.lahar.client.Delivery;
import io.lahar.client.LaharAdmin;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.Transaction;
import io.lahar.client.Worker;
import io.lahar.tx.RowScanner;
import io.lahar.tx.TransactionalTable;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Keeps one row of sketches for each partition, and merges the rows for a report.
 *
 * <p>A row changes in its batch's transaction, and nothing is kept in memory between batches. So
 * each view is in exactly one row, whatever rolls back. Which row does not matter to the merge, so
 * the group needs no key and can be resized at any time.
 *
 * @param table has the family {@link #FAMILY}
 */
public record WebAnalytics(QueueRef<PageView> views, TableName table) {
  public static final byte[] FAMILY = Bytes.toBytes("d");
  public static final String GROUP = "analytics";

  public void setUp(LaharAdmin admin) {
    admin.enableTable(table);
    admin.createQueue(views);
    admin.createGroup(views, GROUP, Routing.spread().partitions(4));
  }

  public Worker start(LaharClient lahar) {
    return lahar.worker(views, GROUP).threads(2).start(this::count);
  }

  /** The worker's handler. One thread holds a partition, so threads do not contend for a row. */
  public void count(Transaction tx, Batch<PageView> batch) {
    TransactionalTable rows = tx.table(table);
    Map<Integer, List<Delivery<PageView>>> byPartition =
        batch.deliveries().stream().collect(Collectors.groupingBy(Delivery::partition));
    byPartition.forEach((partition, deliveries) -> {
      byte[] row = Bytes.toBytes(partition);
      Sketches sketches = new Sketches();
      sketches.merge(rows.get(new Get(row)));
      deliveries.forEach(delivery -> sketches.add(delivery.value()));
      rows.put(sketches.toPut(row));
    });
  }

  /** Reads every row: those of partitions that a resize has removed still hold their views. */
  public Summary report(Transaction tx, int topPages) {
    Sketches all = new Sketches();
    try (RowScanner rows = tx.table(table).scan(new Scan())) {
      rows.forEach(all::merge);
    }
    return all.summary(topPages);
  }
}
