package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import io.lahar.client.Codec;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.it.support.ClusterTest;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Namespace;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.CoprocessorDescriptor;
import org.apache.hadoop.hbase.client.CoprocessorDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptorBuilder;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.Test;

/** What flushes and compactions drop from a user's table, and what they must keep. */
public class CleaningTest extends ClusterTest {
  @Test
  public void t7_compactionDropsOldVersionsDeletedCellsAndInvalidCells() throws Exception {
    TableName table = newTable();
    for (String value : List.of("first", "second", "third")) {
      write(table, "kept", value);
      cluster.flush(table);
    }
    write(table, "deleted", "value");
    lahar.inTransaction(tx -> tx.table(table).delete(new Delete(Bytes.toBytes("deleted"))));
    try (ManualTransaction dead = lahar.begin()) {
      writeNow(dead, table, "kept", "invalid");
      writeNow(dead, table, "never", "invalid");
      assertThat(lahar.tephra().invalidate(dead.id())).isTrue();
      await()
          .untilAsserted(() -> assertThat(valuesAfterCompaction(table)).containsExactly("third"));
    }
  }

  @Test
  public void t8_aFlushKeepsTheVersionThatAnOpenTransactionNeeds() throws Exception {
    TableName table = newTable();
    write(table, "row", "old");
    try (ManualTransaction writer = lahar.begin();
        ManualTransaction reader = lahar.begin()) {
      writer.table(table).put(put("row", "new"));
      writer.commit();
      assertThat(read(reader, table, "row")).isEqualTo("old");
      cluster.compact(table);
      assertThat(read(reader, table, "row")).isEqualTo("old");
    }
  }

  @Test
  public void aRolledBackCellWhoseDeleteIsStillInMemoryDoesNotPassForCommitted() throws Exception {
    TableName table = newTable();
    write(table, "row", "committed");
    try (ManualTransaction tx = lahar.begin()) {
      writeNow(tx, table, "row", "undone");
      cluster.flush(table);
    }
    awaitSeenByAll();
    cluster.regions(table).get(0).compact(true);
    assertThat(read(table, "row")).isEqualTo("committed");
  }

  @Test
  public void anOpenPlainScanKeepsItsRowsAndNoRolledBackCellPassesForCommitted() throws Exception {
    TableName table = newTable();
    List.of("a", "overwritten", "rolled back").forEach(row -> write(table, row, "old"));
    HRegion region = cluster.regions(table).get(0);
    try (Table plain = cluster.connection().getTable(table);
        ResultScanner rows = plain.getScanner(new Scan().setCaching(1))) {
      assertThat(rows.next().getRow()).isEqualTo(Bytes.toBytes("a"));
      write(table, "overwritten", "new");
      awaitSeenByAll();
      cluster.compact(table);
      assertThat(rows).extracting(row -> Bytes.toString(row.value())).containsExactly("old", "old");
    }
    // An older scanner, even one that Lahar does not know of, keeps HBase from applying a Delete.
    try (RegionScanner older = region.getScanner(new Scan())) {
      try (ManualTransaction tx = lahar.begin()) {
        writeNow(tx, table, "rolled back", "undone");
      }
      awaitSeenByAll();
      cluster.compact(table);
    }
    assertThat(read(table, "rolled back")).isEqualTo("old");
    await()
        .untilAsserted(
            () -> assertThat(valuesAfterCompaction(table)).containsExactly("old", "new", "old"));
  }

  @Test
  public void aCellThatItsTransactionSentTwiceCountsAsOneVersion() throws Exception {
    TableName table =
        newTable(ColumnFamilyDescriptorBuilder.newBuilder(FAMILY).setMaxVersions(2).build());
    write(table, "row", "older");
    try (RegionScanner keepsCopies = cluster.regions(table).get(0).getScanner(new Scan())) {
      lahar.inTransaction(tx -> {
        writeNow(tx, table, "row", "replaced");
        tx.table(table).put(put("row", "newer"));
      });
      awaitSeenByAll();
      cluster.compact(table);
    }
    assertThat(valuesAfterCompaction(table)).containsExactly("newer", "older");
  }

  @Test
  public void aTableWhoseSettingsCouldLoseOrLeakCellsIsNotEnabled() throws Exception {
    TableName replicated =
        newPlainTable(
            ColumnFamilyDescriptorBuilder.newBuilder(FAMILY)
                .setScope(HConstants.REPLICATION_SCOPE_GLOBAL)
                .build());
    TableName expiring =
        newPlainTable(
            ColumnFamilyDescriptorBuilder.newBuilder(FAMILY)
                .setTimeToLive(60)
                .setMinVersions(1)
                .build());
    assertThatThrownBy(() -> admin.enableTable(replicated))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("replicated");
    assertThatThrownBy(() -> admin.enableTable(expiring)).hasMessageContaining("MIN_VERSIONS");
  }

  @Test
  public void aFamilysTimeToLiveStillExpiresCells() throws Exception {
    TableName table =
        newTable(ColumnFamilyDescriptorBuilder.newBuilder(FAMILY).setTimeToLive(3).build());
    lahar.inTransaction(tx -> writeNow(tx, table, "row", "brief"));
    await().until(() -> read(table, "row") == null);
    await().untilAsserted(() -> assertThat(valuesAfterCompaction(table)).isEmpty());
  }

  @Test
  public void aRegionWithoutItsCoprocessorIsNoticedAndLosesNothing() throws Exception {
    TableName table = newTable();
    write(table, "row", "committed");
    ManualTransaction open = closeLater(lahar.begin());
    writeNow(open, table, "row", "uncommitted");
    TableDescriptor sound = cluster.admin().getDescriptor(table);
    cluster.admin().modifyTable(withMissingJar(sound));

    for (LaharClient.Work<RuntimeException> use :
        List.<LaharClient.Work<RuntimeException>>of(
            tx -> read(tx, table, "row"),
            tx -> tx.table(table).scan(new Scan()).forEach(row -> {}),
            tx -> tx.table(table).put(put("other", "value")))) {
      assertThatThrownBy(() -> lahar.inTransaction(use))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("without Lahar's coprocessor");
    }
    cluster.compact(table);
    assertThat(admin.diagnose())
        .anyMatch(found -> !found.ok() && found.detail().contains("region of " + table + " on"));
    cluster.admin().modifyTable(sound);
    assertThat(read(table, "row")).isEqualTo("committed");
    assertThat(cluster.admin().getRegionServers()).hasSize(2);
  }

  @Test
  public void laharsOwnTablesWithoutTheirCoprocessorsAreNoticed() throws Exception {
    Namespace namespace = new Namespace(newName());
    LaharClient own =
        closeLater(
            LaharClient.builder(cluster.configuration()).namespace(namespace.name()).connect());
    QueueRef<String> queue = QueueRef.of("queue", Codec.text());
    assertThatThrownBy(own::begin)
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("not installed");
    own.admin().install();
    own.admin().createQueue(queue);
    own.admin().createGroup(queue, GROUP, Routing.spread());
    own.inTransaction(tx -> tx.enqueue(queue, Event.of("event")));

    for (TableName table :
        List.of(namespace.events(), namespace.cursors(), namespace.transactions())) {
      TableDescriptor sound = cluster.admin().getDescriptor(table);
      cluster.admin().modifyTable(withMissingJar(sound));
      assertThatThrownBy(() -> own.inTransaction(tx -> tx.take(queue, GROUP)))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining(table + " is running without");
      cluster.compact(table);
      cluster.admin().modifyTable(sound);
    }
    assertThat(
            own.<List<String>, RuntimeException>callInTransaction(
                tx -> tx.take(queue, GROUP).values()))
        .containsExactly("event");
    cluster.hbase().deleteTable(namespace.transactions());
    assertThatThrownBy(own.admin()::install)
        .hasMessageContaining("has lost " + namespace.transactions());
    own.admin().uninstall();
  }

  /** Waits until cleaning may treat every transaction so far as ended. */
  private void awaitSeenByAll() throws IOException {
    TableName witness = newTable();
    write(witness, "row", "earlier");
    write(witness, "row", "later");
    await().until(() -> valuesAfterCompaction(witness).size() == 1);
  }

  private List<String> valuesAfterCompaction(TableName table) throws IOException {
    cluster.compact(table);
    return cluster.rawCells(table, new Scan()).stream()
        .map(cell -> Bytes.toString(CellUtil.cloneValue(cell)))
        .toList();
  }

  private static TableDescriptor withMissingJar(TableDescriptor table) throws IOException {
    CoprocessorDescriptor loaded = Iterables.getOnlyElement(table.getCoprocessorDescriptors());
    return TableDescriptorBuilder.newBuilder(table)
        .removeCoprocessor(loaded.getClassName())
        .setCoprocessor(
            CoprocessorDescriptorBuilder.newBuilder(loaded.getClassName())
                .setJarPath("/jars/missing.jar")
                .setProperties(loaded.getProperties())
                .build())
        .setValue("hbase.table.sanity.checks", "false")
        .build();
  }
}
