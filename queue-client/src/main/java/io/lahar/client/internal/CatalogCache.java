package io.lahar.client.internal;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.QueueState;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.util.Optional;

/** The queues' records, each good until the catalog's version changes. Their floors may be old. */
public final class CatalogCache {
  private static final int MAX_QUEUES = 50_000;

  private record Entry(long catalogVersion, QueueState queue) {}

  private final TransactionClient transactions;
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

  /** The queue as it is now. */
  public QueueState current(String name) {
    try (OpenTransaction tx = transactions.begin()) {
      return queue(tx, name);
    }
  }
}
