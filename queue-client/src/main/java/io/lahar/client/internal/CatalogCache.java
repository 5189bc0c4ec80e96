package io.lahar.client.internal;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Triggers;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.hbase.TableName;

/** The queues' records, each good until the catalog's version changes. Their floors may be old. */
public final class CatalogCache {
  private static final int MAX_QUEUES = 50_000;

  private record Entry(long catalogVersion, QueueState queue) {}

  private record TriggersEntry(long catalogVersion, ListMultimap<String, Triggers.Entry> byTable) {}

  private final TransactionClient transactions;
  private volatile TriggersEntry triggers = new TriggersEntry(-1, ImmutableListMultimap.of());
  private final Cache<String, Entry> entries =
      CacheBuilder.newBuilder().maximumSize(MAX_QUEUES).build();

  CatalogCache(TransactionClient transactions) {
    this.transactions = transactions;
  }

  /** The queue as the transaction sees it. */
  public QueueState queue(OpenTransaction tx, String name) {
    Entry cached = entries.getIfPresent(name);
    if (cached != null && cached.catalogVersion() == tx.catalogVersion()) {
      return cached.queue();
    }
    Optional<QueueState> found = new Catalog(tx).findQueue(name);
    // What an expired transaction reads may be wrong, and must not reach those that can commit.
    tx.checkNotExpired();
    QueueState queue = found.orElseThrow(() -> Catalog.noSuchQueue(name));
    entries.put(name, new Entry(tx.catalogVersion(), queue));
    return queue;
  }

  /** The table's triggers as the transaction sees them. */
  List<Triggers.Entry> triggersOf(OpenTransaction tx, TableName table) {
    TriggersEntry cached = triggers;
    if (cached.catalogVersion() != tx.catalogVersion()) {
      cached =
          new TriggersEntry(
              tx.catalogVersion(),
              Multimaps.index(Triggers.read(tx).entries(), Triggers.Entry::table));
      tx.checkNotExpired();
      triggers = cached;
    }
    return cached.byTable().get(table.getNameAsString());
  }

  /** The queue as it is now. */
  public QueueState current(String name) {
    try (OpenTransaction tx = transactions.begin()) {
      return queue(tx, name);
    }
  }
}
