package io.lahar.examples.replica;

import com.google.common.collect.Streams;
import io.lahar.client.Batch;
import io.lahar.client.Delivery;
import io.lahar.client.LaharAdmin;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.RowChange;
import io.lahar.client.Transaction;
import io.lahar.client.Trigger;
import io.lahar.client.Worker;
import io.lahar.tx.TransactionalTable;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Follows a table through its trigger. Start it while the table is empty.
 *
 * @param copy has the families of the source
 * @param counts has the family {@link #FAMILY}
 */
public record Replica(TableName source, TableName copy, TableName counts) {
  public static final byte[] FAMILY = Bytes.toBytes("d");

  private static final byte[] ROWS = Bytes.toBytes("rows");
  private static final QueueRef<RowChange> CHANGES = QueueRef.of("changes", RowChange.CODEC);
  private static final String GROUP = "replica";

  public void setUp(LaharAdmin admin) {
    List.of(source, copy, counts).forEach(admin::enableTable);
    admin.createQueue(CHANGES);
    admin.createGroup(CHANGES, GROUP, Routing.hash(Trigger.ROW_KEY));
    admin.createTrigger(Trigger.of(source, CHANGES));
  }

  public Worker start(LaharClient lahar) {
    return lahar.worker(CHANGES, GROUP).threads(2).start(this::apply);
  }

  /** The count and the copy commit together, so a transaction always finds them in agreement. */
  public long rowCount(Transaction tx) {
    return Streams.stream(tx.table(counts).scan(new Scan()))
        .mapToLong(row -> Bytes.toLong(row.value()))
        .sum();
  }

  private void apply(Transaction tx, Batch<RowChange> batch) {
    TransactionalTable rows = tx.table(copy);
    for (Delivery<RowChange> delivery : batch) {
      RowChange change = delivery.value();
      int before = countOf(rows, change.row());
      for (RowChange.Column column : change.columns()) {
        if (column.value() == null) {
          rows.delete(new Delete(change.row()).addColumns(column.family(), column.qualifier()));
        } else {
          rows.put(
              new Put(change.row()).addColumn(column.family(), column.qualifier(), column.value()));
        }
      }
      int after = change.operation() == RowChange.Operation.PUT ? 1 : countOf(rows, change.row());
      if (after != before) {
        // A count for each partition, so that threads never write the same row.
        tx.table(counts)
            .increment(Bytes.toBytes(delivery.partition()), FAMILY, ROWS, after - before);
      }
    }
  }

  private static int countOf(TransactionalTable table, byte[] row) {
    return table.get(new Get(row)).isEmpty() ? 0 : 1;
  }
}
