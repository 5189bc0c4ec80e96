package io.lahar.tx.internal.client;

import io.lahar.tx.TransactionalTable;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.TransactionIds;
import org.apache.hadoop.hbase.TableName;

/** What code that keeps records in a transaction needs of it. */
public interface TransactionScope {
  long id();

  /** When it began, by the cluster's clock. */
  default long beganMillis() {
    return TransactionIds.timeOf(id()).toEpochMilli();
  }

  Snapshot snapshot();

  Namespace namespace();

  /** The caller must know that the table is enabled for transactions. */
  TransactionalTable table(TableName name);

  /** Makes the commit show as activity on a topic. */
  void announce(long topic);

  /** Makes the commit change the catalog version, which outdates every client's cache. */
  void changeCatalog();

  /** Asks the host, and throws if it has ended this transaction. */
  void checkNotExpired();
}
