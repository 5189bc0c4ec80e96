package io.lahar.client.internal.admin;

import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Families;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.client.Cluster;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.CoprocessorDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** Enables users' tables for transactions, and knows which are. */
public final class UserTables {
  private final Cluster cluster;

  // Should one of these stop being enabled, its regions refuse transactional calls.
  private final Set<TableName> knownEnabled = ConcurrentHashMap.newKeySet();

  public UserTables(Cluster cluster) {
    this.cluster = cluster;
  }

  public void checkEnabled(TableName name) {
    if (!knownEnabled.contains(name)) {
      if (!isEnabled(descriptorOfUserTable(name))) {
        throw new RefusedException(
            "Table "
                + name
                + " is not enabled for transactions. Call admin().enableTable(...) first.");
      }
      knownEnabled.add(name);
    }
  }

  void enable(TableName name) {
    TableDescriptor table = descriptorOfUserTable(name);
    String jar =
        Coprocessors.find(descriptorOf(cluster.namespace().events()), Coprocessors.EVENTS)
            .flatMap(CoprocessorDescriptor::getJarPath)
            .orElse(null);
    TableDescriptorBuilder enabled = TableDescriptorBuilder.newBuilder(table);
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      ColumnFamilyDescriptor changed = Families.transactional(family);
      Optional<String> fault = Families.faultOf(changed);
      if (fault.isPresent()) {
        throw new RefusedException("Cannot enable table " + name + ": " + fault.get() + ".");
      }
      enabled.modifyColumnFamily(changed);
    }
    if (!isEnabled(table)) {
      var unused = Coprocessors.attach(enabled, Coprocessors.TABLE, cluster.namespace(), jar);
    }
    if (!enabled.build().equals(table)) {
      cluster.join(
          name, cluster.admin().modifyTable(enabled.build()), Installer.LONGEST_SCHEMA_CHANGE);
    }
  }

  private boolean isEnabled(TableDescriptor table) {
    Optional<String> owner =
        Coprocessors.find(table, Coprocessors.TABLE)
            .map(found -> found.getProperties().get(Namespace.PROPERTY));
    if (owner.isPresent() && !owner.get().equals(cluster.namespace().name())) {
      throw new RefusedException(
          "Table "
              + table.getTableName()
              + " belongs to the Lahar in namespace '"
              + owner.get()
              + "'.");
    }
    return owner.isPresent();
  }

  private TableDescriptor descriptorOfUserTable(TableName name) {
    if (name.isSystemTable() || cluster.namespace().owns(name)) {
      throw new RefusedException("Table " + name + " is internal. Use a table of your own.");
    }
    return descriptorOf(name);
  }

  private TableDescriptor descriptorOf(TableName name) {
    return cluster.join(name, cluster.admin().getDescriptor(name));
  }
}
