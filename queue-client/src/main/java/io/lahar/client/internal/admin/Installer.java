package io.lahar.client.internal.admin;

import com.google.common.base.Joiner;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Attachment;
import io.lahar.tx.internal.Coprocessors;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.client.Cluster;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.NamespaceNotFoundException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** Installs, upgrades and removes Lahar. Each can be repeated after a failure. */
final class Installer {
  private final Cluster cluster;
  private final Namespace namespace;
  private final SchemaChanges schema;

  Installer(Cluster cluster) {
    this.cluster = cluster;
    namespace = cluster.namespace();
    schema = new SchemaChanges(cluster);
  }

  /** With no jar, the coprocessor must be on the servers' class path. */
  void install(@Nullable String jar) {
    schema.ensureNamespace(namespace.name());
    checkMayAdminister();
    checkNothingWasLost();
    tryOut(jar);
    Schema.of(namespace, servers()).stream()
        .map(table -> create(table, jar))
        .toList()
        .forEach(creation -> schema.await(creation, TableExistsException.class));
    for (TableName taken : missingTables()) {
      throw new RefusedException(
          "Table "
              + taken
              + " exists, but has no coprocessor of Lahar's. Choose another namespace.");
    }
    installedTables().forEach(table -> load(table, jar));
  }

  void uninstall() {
    checkMayAdminister();
    dropTrialTable();
    List<TableName> tables = installedTables();
    List<TableName> enabled = tables.stream().filter(table -> !namespace.owns(table)).toList();
    if (!enabled.isEmpty()) {
      throw new RefusedException(
          "Disable these tables first, or their data could not be read: "
              + Joiner.on(", ").join(enabled)
              + ".");
    }
    tables.forEach(schema::dropIfExists);
    AsyncAdmin admin = cluster.admin();
    if (cluster.join(namespace.catalog(), admin.listTableNames()).stream()
        .noneMatch(table -> table.getNamespaceAsString().equals(namespace.name()))) {
      schema.await(admin.deleteNamespace(namespace.name()), NamespaceNotFoundException.class);
    }
  }

  /**
   * Gives the installation a host with an empty log, which counts every id up to the given one as
   * committed. A host's table that exists must be offline; it keeps its grants.
   */
  void resetHost(long lastUsedId, @Nullable String jar) {
    Schema.Blueprint host = Schema.host(namespace, lastUsedId);
    if (schema.exists(namespace.transactions())) {
      schema.modify(
          Coprocessors.attach(host.table(), new Attachment(host.coprocessor(), namespace, jar)));
      schema.await(
          cluster.admin().truncateTable(namespace.transactions(), /* preserveSplits= */ false));
    } else {
      schema.await(create(host, jar));
    }
    RegionProbes.require(cluster, namespace.transactions(), jar);
  }

  @Nullable String installedJar() {
    return Coprocessors.jarOf(schema.descriptorOf(namespace.transactions()));
  }

  /** Those of Lahar's own tables that do not exist, lack its coprocessor, or are hidden by ACLs. */
  List<TableName> missingTables() {
    List<TableName> present = installedTables();
    return namespace.tables().stream().filter(table -> !present.contains(table)).toList();
  }

  void checkWhole() {
    checkMayAdminister();
    List<TableName> missing = missingTables();
    if (!missing.isEmpty()) {
      throw new RefusedException(
          "These tables are missing, or you may not administer them: "
              + Joiner.on(", ").join(missing)
              + ".");
    }
  }

  /** Throws unless every server can load the jar. It harms no table that is in use. */
  void tryOut(@Nullable String jar) {
    if (jar != null) {
      Schema.Blueprint trial = Schema.trial(namespace, servers());
      TableName name = trial.table().getTableName();
      dropTrialTable();
      schema.await(create(trial, jar));
      try {
        RegionProbes.require(cluster, name, jar);
      } finally {
        schema.dropIfExists(name);
      }
    }
  }

  /** For one that a command left when it was cut off, and that would pass for a user's. */
  void dropTrialTable() {
    TableName trial = Schema.trial(namespace, 1).table().getTableName();
    if (installedTables().contains(trial)) {
      schema.dropIfExists(trial);
    }
  }

  /**
   * HBase's lists leave out the tables that the caller may not administer, and any of those could
   * be enabled for Lahar. Its meta table names them all.
   */
  void checkMayAdminister() {
    Set<TableName> listed =
        cluster.join(namespace.catalog(), cluster.admin().listTableDescriptors()).stream()
            .map(TableDescriptor::getTableName)
            .collect(Collectors.toSet());
    TableName meta = TableName.META_TABLE_NAME;
    for (Result row :
        cluster.join(
            meta, cluster.reader(meta).scanAll(new Scan().addFamily(HConstants.TABLE_FAMILY)))) {
      TableName table = TableName.valueOf(row.getRow());
      if (!table.isSystemTable() && !listed.contains(table) && schema.isForbidden(table)) {
        throw new RefusedException(
            "You may not administer every table of the cluster, so Lahar cannot tell which are enabled for it. Run this as an administrator of HBase.");
      }
    }
  }

  // With a new log, uncommitted cells would look committed. With a new catalog, all events go.
  private void checkNothingWasLost() {
    List<TableName> missing = missingTables();
    if (!missing.isEmpty()
        && installedTables().stream()
            .filter(table -> !table.equals(namespace.transactions()))
            .anyMatch(table -> schema.hasCellFrom(table, 0))) {
      throw new RefusedException(
          "The installation has data but has lost "
              + Joiner.on(", ").join(missing)
              + ". An empty table in its place would corrupt that data, so restore a backup.");
    }
  }

  /** Reopens the table's regions unless they all run the jar already. */
  private void load(TableName name, @Nullable String jar) {
    // Read only now: writing back an old descriptor would drop a family that was added since.
    TableDescriptor table = schema.descriptorOf(name);
    Attachment current = Coprocessors.of(table).orElse(null);
    if (current == null) {
      return;
    }
    boolean online = cluster.join(name, cluster.admin().isTableEnabled(name));
    if (!Objects.equals(current.jar(), jar)
        || (online && !RegionProbes.serversWithout(cluster, name, jar).isEmpty())) {
      schema.modify(
          Coprocessors.attach(table, new Attachment(current.className(), namespace, jar)));
      if (online) {
        RegionProbes.require(cluster, name, jar);
      }
    }
  }

  private CompletableFuture<Void> create(Schema.Blueprint blueprint, @Nullable String jar) {
    TableDescriptor table =
        Coprocessors.attach(
                blueprint.table(), new Attachment(blueprint.coprocessor(), namespace, jar))
            .build();
    return blueprint.regions() <= 1
        ? cluster.admin().createTable(table)
        : cluster.admin().createTable(table, blueprint.splits());
  }

  private List<TableName> installedTables() {
    return cluster.tables().stream().map(TableDescriptor::getTableName).toList();
  }

  private int servers() {
    return cluster.join(namespace.events(), cluster.admin().getRegionServers()).size();
  }
}
