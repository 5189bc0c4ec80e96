package io.lahar.client.internal.admin;

import com.google.common.base.Joiner;
import io.lahar.tx.AlreadyExistsException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Attachment;
import io.lahar.tx.internal.Coprocessors;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.client.Cluster;
import io.lahar.tx.internal.client.Eraser;
import io.lahar.tx.internal.client.TransactionClient;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.jspecify.annotations.Nullable;

/**
 * Makes an installation from a backup. Its transaction host comes last, so nothing can use the
 * tables before their uncommitted cells are gone.
 */
final class Restorer {
  private final TransactionClient transactions;
  private final Cluster cluster;
  private final Namespace namespace;
  private final SchemaChanges schema;
  private final String backup;
  private final Manifest manifest;

  Restorer(TransactionClient transactions, String backup) {
    this.transactions = transactions;
    cluster = transactions.cluster();
    this.backup = backup;
    namespace = cluster.namespace();
    schema = new SchemaChanges(cluster);
    manifest = new BackupStore(cluster).readManifest(backup);
  }

  void restore(boolean replace) {
    List<TableName> targets = manifest.tables().stream().map(this::targetOf).toList();
    Installer installer = new Installer(cluster);
    installer.checkMayAdminister();
    installer.dropTrialTable();
    List<TableName> existing =
        Stream.concat(Stream.of(namespace.transactions()), targets.stream())
            .filter(schema::exists)
            .toList();
    checkMayDrop(existing);
    if (!replace && !existing.isEmpty()) {
      throw new AlreadyExistsException(
          "Restoring '"
              + backup
              + "' discards all that these tables now hold: "
              + Joiner.on(", ").join(existing)
              + ".");
    }
    boolean hasHost = existing.contains(namespace.transactions());
    String jar = hasHost ? installer.installedJar() : manifest.jar();
    installer.tryOut(jar);
    targets.stream()
        .map(TableName::getNamespaceAsString)
        .distinct()
        .forEach(schema::ensureNamespace);
    // The host stops first, so that no transaction commits on half of the tables.
    if (hasHost) {
      schema.takeOffline(namespace.transactions());
    }
    targets.forEach(schema::dropIfExists);
    for (int i = 0; i < targets.size(); i++) {
      restoreTable(BackupStore.snapshotName(backup, i), targets.get(i), jar);
    }
    installer.resetHost(manifest.lastId(), jar);
    new TriggerEditor(transactions).renameTables(this::targetOf);
  }

  /** A copy beside the original keeps all of its tables in its own namespace. */
  private TableName targetOf(TableName table) {
    if (namespace.equals(manifest.namespace())) {
      return table;
    }
    String prefix = manifest.namespace().owns(table) ? "" : table.getNamespaceAsString() + ".";
    return TableName.valueOf(namespace.name(), prefix + table.getQualifierAsString());
  }

  private void checkMayDrop(List<TableName> existing) {
    for (TableDescriptor table : cluster.tables()) {
      if (!existing.contains(table.getTableName())) {
        throw new RefusedException(
            "Table "
                + table.getTableName()
                + " is enabled for transactions and is not in the backup, so a restore would show its uncommitted cells. Disable it first.");
      }
    }
    for (TableName table : existing) {
      Namespace owner =
          Coprocessors.of(schema.descriptorOf(table)).map(Attachment::owner).orElse(namespace);
      if (!owner.equals(namespace)) {
        throw new RefusedException(
            "Table " + table + " now belongs to the Lahar in namespace '" + owner.name() + "'.");
      }
    }
  }

  private void restoreTable(String snapshot, TableName table, @Nullable String jar) {
    // The users of the original get no rights to a copy.
    boolean withGrants = namespace.equals(manifest.namespace());
    schema.await(cluster.admin().cloneSnapshot(snapshot, table, withGrants));
    String coprocessor =
        table.equals(namespace.events()) ? Coprocessors.EVENTS : Coprocessors.TABLE;
    schema.modify(
        Coprocessors.attach(
            schema.descriptorOf(table), new Attachment(coprocessor, namespace, jar)));
    RegionProbes.require(cluster, table, jar);
    try {
      Scan suspects =
          new Scan()
              .setRaw(true)
              .setTimeRange(manifest.firstUncommitted(), Long.MAX_VALUE)
              .setFilter(new KeyOnlyFilter());
      Eraser.erase(
          cluster,
          table,
          suspects,
          cell -> cell.getType() == Cell.Type.Put && !manifest.hasCommitted(cell.getTimestamp()));
    } catch (IOException e) {
      throw cluster.translate(table, e);
    }
  }
}
