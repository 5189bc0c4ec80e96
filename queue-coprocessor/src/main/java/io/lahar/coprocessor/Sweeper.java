package io.lahar.coprocessor;

import io.lahar.tx.internal.Guard;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.ReadView;
import io.lahar.tx.internal.TransactionIds;
import io.lahar.tx.internal.client.Cluster;
import io.lahar.tx.internal.client.Eraser;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import io.lahar.tx.internal.protocol.Reply;
import io.lahar.tx.internal.protocol.Request;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.FilterList;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.filter.TimestampsFilter;

/**
 * Shrinks the invalid list: it deletes those transactions' cells from every table, and prunes them.
 */
final class Sweeper implements Chore.Round {
  static final Duration PAUSE = Duration.ofSeconds(5);

  /** Marks a scan that looks for invalid cells. A region first shuts out their late writes. */
  static final String ATTRIBUTE = "lahar.sweep";

  // A sweep reads all that was written since its oldest id, and a few ids cost next to nothing.
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

  private final LaharObserver.Hook<TransactionClient> link;

  Sweeper(LaharObserver.Hook<TransactionClient> link) {
    this.link = link;
  }

  @Override
  public Duration run() throws IOException {
    TransactionClient client = link.run();
    IdSet ids = client.host().send(new Request.GetPrunable(), Reply.Ids.class).ids();
    if (ids.size() == 0
        || (ids.size() <= ReadView.MAX_INLINE_INVALID
            && TransactionIds.timeOf(ids.get(0)).plus(LONGEST_WAIT).isAfter(Instant.now()))) {
      return PAUSE;
    }
    // Snapshots count an invalid id as ended only when a later transaction has committed.
    client.run(OpenTransaction::id);
    // Listed after the ids, so that a table which is enabled meanwhile refuses their writes anyway.
    for (TableDescriptor table : client.cluster().tables()) {
      if (!table.getTableName().equals(client.cluster().namespace().transactions())) {
        sweep(client.cluster(), table.getTableName(), ids);
      }
    }
    var unused = client.host().send(new Request.Prune(ids), Reply.Ids.class);
    return PAUSE;
  }

  private static void sweep(Cluster cluster, TableName table, IdSet ids) throws IOException {
    Scan scan =
        Guard.add(new Scan())
            .setTimeRange(ids.get(0), ids.get(ids.size() - 1) + 1)
            .setFilter(
                new FilterList(
                    new TimestampsFilter(ids.stream().boxed().toList()), new KeyOnlyFilter()))
            .setAttribute(ATTRIBUTE, HConstants.EMPTY_BYTE_ARRAY);
    Eraser.erase(cluster, table, scan, cell -> true);
  }
}
