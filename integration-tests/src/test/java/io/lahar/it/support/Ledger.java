package io.lahar.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multiset;
import io.lahar.client.Batch;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.client.Transaction;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * Numbered events for a number of accounts, and a table that records each one's effect.
 *
 * <p>Every effect has a row of its own. So a double shows as one, where a shared row would hide it
 * behind a conflict.
 */
public final class Ledger {
  public static final String KEY = "account";
  private static final byte[] COLUMN = {'n'};

  private final QueueRef<String> queue;
  private final TableName table;
  private final Multiset<String> sent = ConcurrentHashMultiset.create();

  public Ledger(QueueRef<String> queue, TableName table) {
    this.queue = queue;
    this.table = table;
  }

  public QueueRef<String> queue() {
    return queue;
  }

  public TableName table() {
    return table;
  }

  /** Enqueues the next event of each of some numbered accounts. The transaction must commit. */
  public void enqueue(Transaction tx, String prefix, int accounts) {
    for (int i = 0; i < accounts; i++) {
      String account = prefix + i;
      tx.enqueue(queue, Event.of(Integer.toString(sent.add(account, 1))).key(KEY, account));
    }
  }

  /** Commits so many transactions, each with one event for every account. */
  public void send(LaharClient lahar, int transactions, int accounts) {
    for (int i = 0; i < transactions; i++) {
      lahar.inTransaction(tx -> enqueue(tx, "a", accounts));
    }
  }

  /** A handler. */
  public void record(Transaction tx, Batch<String> batch) {
    int index = 0;
    for (Delivery<String> delivery : batch) {
      String row = delivery.key(KEY).orElseThrow() + " " + tx.id() + " " + (1_000_000 + index++);
      tx.table(table)
          .put(
              new Put(Bytes.toBytes(row))
                  .addColumn(ClusterTest.FAMILY, COLUMN, Bytes.toBytes(delivery.value())));
    }
  }

  /** Every event has had its effect once, and each account's in order. */
  public void assertExact(LaharClient lahar) {
    ListMultimap<String, String> effects = ArrayListMultimap.create();
    lahar.inTransaction(tx -> {
      for (Result row : tx.table(table).scan(new Scan())) {
        effects.put(
            Splitter.on(' ').splitToList(Bytes.toString(row.getRow())).get(0),
            Bytes.toString(row.value()));
      }
    });
    assertThat(effects.keySet()).isNotEmpty().isEqualTo(sent.elementSet());
    for (String account : sent.elementSet()) {
      assertThat(effects.get(account))
          .as("account %s", account)
          .isEqualTo(ClusterTest.numbers(0, sent.count(account)));
    }
  }
}
