package io.lahar.client.internal.admin;

import com.google.common.base.Joiner;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Coprocessors;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.client.Cluster;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.NamespaceExistException;
import org.apache.hadoop.hbase.NamespaceNotFoundException;
import org.apache.hadoop.hbase.TableExistsException;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.TableNotEnabledException;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.CoprocessorDescriptor;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/** Installs, upgrades and removes Lahar. Each can be repeated after a failure. */
final class Installer {
  static final Duration LONGEST_SCHEMA_CHANGE = Duration.ofMinutes(30);

  private final Cluster cluster;
  private final Namespace namespace;

  Installer(Cluster cluster) {
    this.cluster = cluster;
    namespace = cluster.namespace();
  }

  /** With no jar, the coprocessor must be on the servers' class path. */
  void install(@Nullable String jar) {
    AsyncAdmin admin = cluster.admin();
    await(
        admin.createNamespace(NamespaceDescriptor.create(namespace.name()).build()),
        NamespaceExistException.class);
    checkNothingWasLost();
    int servers = cluster.join(namespace.events(), admin.getRegionServers()).size();
    Schema.Blueprint trial = Schema.trial(namespace, servers);
    if (jar != null) {
      tryOut(trial, jar);
    }
    Schema.of(namespace, servers).stream()
        .map(table -> create(table, jar))
        .toList()
        .forEach(creation -> await(creation, TableExistsException.class));

    List<TableDescriptor> tables = cluster.tables();
    for (Schema.Blueprint own : Schema.of(namespace, servers)) {
      TableName name = own.table().getTableName();
      if (tables.stream().noneMatch(table -> table.getTableName().equals(name))) {
        throw new RefusedException(
            "Table "
                + name
                + " exists, but has no coprocessor of Lahar's. Choose another namespace.");
      }
    }
    tables.forEach(table -> load(table.getTableName(), jar));
  }

  void uninstall() {
    List<TableName> tables = cluster.tables().stream().map(TableDescriptor::getTableName).toList();
    List<TableName> enabled = tables.stream().filter(table -> !namespace.owns(table)).toList();
    if (!enabled.isEmpty()) {
      throw new RefusedException(
          "Disable these tables first, or their data could not be read: "
              + Joiner.on(", ").join(enabled)
              + ".");
    }
    tables.forEach(this::drop);
    AsyncAdmin admin = cluster.admin();
    if (cluster.join(namespace.catalog(), admin.listTableNames()).stream()
        .noneMatch(table -> table.getNamespaceAsString().equals(namespace.name()))) {
      await(admin.deleteNamespace(namespace.name()), NamespaceNotFoundException.class);
    }
  }

  // With a new log, uncommitted cells would pass for committed. With a new catalog, all events
  // would go.
  private void checkNothingWasLost() {
    List<TableName> present = cluster.tables().stream().map(TableDescriptor::getTableName).toList();
    List<TableName> missing =
        namespace.tables().stream().filter(table -> !present.contains(table)).toList();
    if (!missing.isEmpty()
        && present.stream()
            .filter(table -> !table.equals(namespace.transactions()))
            .anyMatch(this::hasRows)) {
      throw new RefusedException(
          "The installation has data but has lost "
              + Joiner.on(", ").join(missing)
              + ". An empty table in its place would corrupt that data, so restore it.");
    }
  }

  private boolean hasRows(TableName table) {
    return !cluster
        .join(table, cluster.reader(table).scanAll(new Scan().setRaw(true).setOneRowLimit()))
        .isEmpty();
  }

  private void tryOut(Schema.Blueprint trial, String jar) {
    TableName name = trial.table().getTableName();
    if (cluster.tables().stream().anyMatch(table -> table.getTableName().equals(name))) {
      drop(name);
    }
    await(create(trial, jar));
    try {
      RegionProbes.require(cluster, name, jar);
    } finally {
      drop(name);
    }
  }

  /** Reopens the table's regions unless they all run the jar already. */
  private void load(TableName name, @Nullable String jar) {
    // Read only now: writing back an old descriptor would drop a family that was added since.
    TableDescriptor table = cluster.join(name, cluster.admin().getDescriptor(name));
    CoprocessorDescriptor current = Coprocessors.find(table).orElse(null);
    if (current == null) {
      return;
    }
    boolean online = cluster.join(name, cluster.admin().isTableEnabled(name));
    if (!current.getJarPath().equals(Optional.ofNullable(jar))
        || (online && !RegionProbes.serversWithout(cluster, name, jar).isEmpty())) {
      await(
          cluster
              .admin()
              .modifyTable(
                  Coprocessors.attach(table, current.getClassName(), namespace, jar).build()));
      if (online) {
        RegionProbes.require(cluster, name, jar);
      }
    }
  }

  private CompletableFuture<Void> create(Schema.Blueprint blueprint, @Nullable String jar) {
    TableDescriptor table =
        Coprocessors.attach(blueprint.table(), blueprint.coprocessor(), namespace, jar).build();
    return blueprint.regions() <= 1
        ? cluster.admin().createTable(table)
        : cluster.admin().createTable(table, blueprint.splits());
  }

  private void drop(TableName table) {
    await(cluster.admin().disableTable(table), TableNotEnabledException.class);
    await(cluster.admin().deleteTable(table));
  }

  private void await(CompletableFuture<Void> change, Class<?>... harmless) {
    try {
      Cluster.await(change, LONGEST_SCHEMA_CHANGE);
    } catch (IOException e) {
      if (Stream.of(harmless).noneMatch(kind -> kind.isInstance(e))) {
        throw cluster.translate(namespace.transactions(), e);
      }
    }
  }
}
