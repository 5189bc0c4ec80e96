package io.lahar.client.internal.admin;

import com.google.common.util.concurrent.Uninterruptibles;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Attachment;
import io.lahar.tx.internal.Coprocessors;
import io.lahar.tx.internal.Families;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.Probe;
import io.lahar.tx.internal.TransactionIds;
import io.lahar.tx.internal.client.Cluster;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import io.lahar.tx.internal.protocol.Reply;
import io.lahar.tx.internal.protocol.Request;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.AsyncAdmin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.CompactionState;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;

/** Makes users' tables transactional and plain again, and knows which are which. */
public final class UserTables {
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(500);

  private static final int MOST_COMPACTIONS = 20;

  private final TransactionClient transactions;
  private final Cluster cluster;
  private final SchemaChanges schema;

  // Should one of these stop being enabled, its regions refuse transactional calls.
  private final Set<TableName> knownEnabled = ConcurrentHashMap.newKeySet();

  public UserTables(TransactionClient transactions) {
    this.transactions = transactions;
    cluster = transactions.cluster();
    schema = new SchemaChanges(cluster);
  }

  /** Asks a region, because HBase shows a descriptor only to the table's administrators. */
  public void checkEnabled(TableName name) {
    if (!knownEnabled.contains(name)) {
      checkNotInternal(name);
      Result answer =
          cluster.join(name, cluster.reader(name).get(Probe.of(HConstants.EMPTY_START_ROW)));
      if (!isOurs(name, Probe.from(answer).map(probe -> new Namespace(probe.namespace())))) {
        throw new RefusedException(
            "Table "
                + name
                + " is not enabled for transactions. Call admin().enableTable(...), or run 'lahar table enable "
                + name
                + "'.");
      }
      knownEnabled.add(name);
    }
  }

  List<TableName> list() {
    return cluster.tables().stream()
        .map(TableDescriptor::getTableName)
        .filter(table -> !cluster.namespace().owns(table))
        .sorted()
        .toList();
  }

  void enable(TableName name) {
    String jar = new Installer(cluster).installedJar();
    if (!isEnabled(descriptorOfUserTable(name)) && hasCellStampedWithAnId(name)) {
      throw new RefusedException(
          "Cannot enable table "
              + name
              + ": it has timestamps of 10^18 or more, which would pass for transaction ids.");
    }
    TableDescriptor table = schema.descriptorOf(name);
    TableDescriptorBuilder enabled =
        Coprocessors.attach(table, new Attachment(Coprocessors.TABLE, cluster.namespace(), jar))
            .removeValue(Coprocessors.DISABLING);
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      ColumnFamilyDescriptor changed = Families.transactional(family);
      Optional<String> fault = Families.faultOf(changed);
      if (fault.isPresent()) {
        throw new RefusedException("Cannot enable table " + name + ": " + fault.get() + ".");
      }
      enabled.modifyColumnFamily(changed);
    }
    modify(table, enabled);
    RegionProbes.require(cluster, name, jar);
  }

  void disable(TableName name) {
    TableDescriptor table = descriptorOfUserTable(name);
    if (!isEnabled(table)) {
      return;
    }
    if (!table.isCompactionEnabled()) {
      throw new RefusedException(
          "Disabling table " + name + " takes a compaction, so set its COMPACTION_ENABLED first.");
    }
    knownEnabled.remove(name);
    modify(
        table, TableDescriptorBuilder.newBuilder(table).setValue(Coprocessors.DISABLING, "true"));
    awaitOlderTransactions();
    for (int compactions = 0; hasCellStampedWithAnId(name); compactions++) {
      if (compactions == MOST_COMPACTIONS) {
        throw new RefusedException(
            "Table "
                + name
                + " is not yet plain, and takes no writes. Check that compactions are switched on and that no long scan is open, and then disable or enable it again.");
      }
      RegionProbes.require(cluster, name, Coprocessors.jarOf(table));
      compact(name);
    }
    TableDescriptor disabling = schema.descriptorOf(name);
    if (!Coprocessors.isDisabling(disabling)) {
      throw new RefusedException("Table " + name + " was enabled again meanwhile.");
    }
    TableDescriptorBuilder plain =
        Coprocessors.detach(disabling).removeValue(Coprocessors.DISABLING);
    Stream.of(disabling.getColumnFamilies())
        .map(Families::plain)
        .forEach(plain::modifyColumnFamily);
    modify(disabling, plain);
  }

  private void awaitOlderTransactions() {
    long now = transactions.run(OpenTransaction::id);
    while (transactions.host().send(new Request.GetState(), Reply.State.class).seenByAll() < now) {
      Uninterruptibles.sleepUninterruptibly(CHECK_INTERVAL);
    }
  }

  private void compact(TableName name) {
    AsyncAdmin admin = cluster.admin();
    cluster.join(name, admin.flush(name), SchemaChanges.LONGEST);
    cluster.join(name, admin.majorCompact(name));
    do {
      Uninterruptibles.sleepUninterruptibly(CHECK_INTERVAL);
    } while (cluster.join(name, admin.getCompactionState(name)) != CompactionState.NONE);
  }

  private boolean hasCellStampedWithAnId(TableName name) {
    return schema.hasCellFrom(name, TransactionIds.LEAST);
  }

  private void modify(TableDescriptor before, TableDescriptorBuilder after) {
    if (!after.build().equals(before)) {
      schema.modify(after);
    }
  }

  private boolean isEnabled(TableDescriptor table) {
    return isOurs(table.getTableName(), Coprocessors.of(table).map(Attachment::owner));
  }

  private boolean isOurs(TableName name, Optional<Namespace> owner) {
    if (owner.isPresent() && !owner.get().equals(cluster.namespace())) {
      throw new RefusedException(
          "Table " + name + " belongs to the Lahar in namespace '" + owner.get().name() + "'.");
    }
    return owner.isPresent();
  }

  private TableDescriptor descriptorOfUserTable(TableName name) {
    checkNotInternal(name);
    return schema.descriptorOf(name);
  }

  private void checkNotInternal(TableName name) {
    if (name.isSystemTable() || cluster.namespace().owns(name)) {
      throw new RefusedException("Table " + name + " is internal. Use a table of your own.");
    }
  }
}
