package io.lahar.client.internal.admin;

import io.lahar.storage.catalog.EvictionHolds;
import io.lahar.tx.AlreadyExistsException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.internal.client.Cluster;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.TableDescriptor;

/**
 * Backs an installation up while it works.
 *
 * <p>HBase's snapshots are taken one after another, all after one transaction began. While that
 * stays open no version that it sees is cleaned, so together they hold its whole view.
 */
final class Backups {
  private static final Duration LONGEST = Duration.ofDays(1);

  private final TransactionClient transactions;
  private final Cluster cluster;
  private final BackupStore store;

  Backups(TransactionClient transactions) {
    this.transactions = transactions;
    cluster = transactions.cluster();
    store = new BackupStore(cluster);
  }

  void create(String name) {
    if (!store.snapshotsOf(name).isEmpty()) {
      throw new AlreadyExistsException(
          "There is already a backup '"
              + name
              + "', or part of one. Delete it, or choose another name.");
    }
    store.writeManifest(name, takeSnapshots(name));
  }

  void delete(String name) {
    if (store.snapshotsOf(name).isEmpty()) {
      throw new NotFoundException("There is no backup '" + name + "'.");
    }
    store.delete(name);
  }

  private Manifest takeSnapshots(String name) {
    try (OpenTransaction holder = transactions.begin(LONGEST)) {
      // Whoever misses the hold began before the view, and so knows no higher floor than it does.
      transactions.run(tx -> {
        new EvictionHolds(tx).add(holder.id());
        return holder;
      });
      try (OpenTransaction view = transactions.begin(LONGEST)) {
        Installer installer = new Installer(cluster);
        installer.checkWhole();
        List<TableName> tables =
            cluster.tables().stream()
                .map(TableDescriptor::getTableName)
                .filter(table -> !table.equals(cluster.namespace().transactions()))
                .toList();
        for (int i = 0; i < tables.size(); i++) {
          store.takeSnapshot(BackupStore.snapshotName(name, i), tables.get(i));
        }
        long lastId = transactions.run(OpenTransaction::id);
        view.checkNotExpired();
        holder.checkNotExpired();
        return new Manifest(
            cluster.namespace(),
            installer.installedJar(),
            tables,
            view.snapshot(),
            view.invalid().ids(),
            lastId);
      }
    }
  }
}
