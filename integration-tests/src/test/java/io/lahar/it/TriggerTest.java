package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import io.lahar.client.GroupOption;
import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueFullException;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.RowChange;
import io.lahar.client.Trigger;
import io.lahar.examples.replica.Replica;
import io.lahar.it.support.ClusterTest;
import io.lahar.tx.AlreadyExistsException;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptorBuilder;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.Test;

/** Table triggers, and the example that uses one. */
public class TriggerTest extends ClusterTest {
  @Test
  public void everyCommittedWriteOfAnyClientBecomesAnEvent() throws IOException {
    TableName table = newTable();
    QueueRef<RowChange> queue =
        QueueRef.of(newQueue(Routing.hash(Trigger.ROW_KEY)).name(), RowChange.CODEC);
    LaharClient other = connect();
    other.inTransaction(tx -> tx.table(table).put(put("row", "before")));
    admin.createTrigger(Trigger.of(table, queue).withOldValues());

    try (ManualTransaction rolledBack = other.begin()) {
      writeNow(rolledBack, table, "row", "never");
    }
    other.inTransaction(tx -> {
      tx.table(table).put(put("row", "back\\slash\\x41 é"));
      tx.table(table).put(put("row", ""));
      tx.table(table).delete(new Delete(Bytes.toBytes("row")));
      tx.table(table).put(put("row", "again"));
    });

    List<RowChange> changes = lahar.callInTransaction(tx -> tx.take(queue, GROUP).values());
    assertThat(changes)
        .allMatch(
            change -> change.table().equals(table) && Bytes.toString(change.row()).equals("row"))
        .map(TriggerTest::describe)
        .containsExactly(
            "PUT before>back\\slash\\x41 é",
            "PUT back\\slash\\x41 é>",
            "DELETE >null",
            "PUT null>again");

    admin.dropTrigger(table, queue);
    other.inTransaction(tx -> tx.table(table).put(put("row", "after")));
    assertThat(admin.isDrained(queue, GROUP)).isTrue();
  }

  @Test
  public void noWriteCommitsWithoutItsEvent() throws IOException {
    TableName table = newTable();
    QueueRef<String> queue = newOrderedQueue();
    assertThatThrownBy(() -> admin.createTrigger(Trigger.of(table, newQueue(Routing.hash("user")))))
        .hasMessageContaining("'user'");
    assertThatThrownBy(() -> admin.createTrigger(Trigger.of(newPlainTable(), queue)))
        .hasMessageContaining("not enabled");
    admin.createTrigger(Trigger.of(table, queue));
    assertThatThrownBy(() -> admin.createTrigger(Trigger.of(table, queue)))
        .isInstanceOf(AlreadyExistsException.class);
    assertThatThrownBy(
            () -> admin.createGroup(queue, "keyed", Routing.hash("user"), GroupOption.FORCE))
        .hasMessageContaining("trigger");
    assertThatThrownBy(() -> admin.disableTable(table)).hasMessageContaining("trigger");

    write(table, "row", "first");
    admin.limitBacklog(queue, 1);
    assertThatThrownBy(() ->
            lahar.inTransaction(
                tx -> assertThatThrownBy(() -> tx.table(table).put(put("row", "second")))))
        .isInstanceOf(QueueFullException.class);
    assertThat(read(table, "row")).isEqualTo("first");

    admin.dropQueue(queue);
    write(table, "row", "third");
    assertThat(admin.listTriggers()).noneMatch(trigger -> trigger.table().equals(table));
  }

  @Test
  public void theReplicaExampleFollowsItsTable() throws IOException {
    Replica replica =
        new Replica(
            newPlainTable(),
            newPlainTable(),
            newPlainTable(ColumnFamilyDescriptorBuilder.of(Replica.FAMILY)));
    replica.setUp(admin);
    closeLater(replica.start(lahar));
    Random random = new Random(5);
    for (int i = 0; i < 30; i++) {
      lahar.inTransaction(tx -> {
        for (int write = 0; write < 10; write++) {
          String row = "row" + random.nextInt(40);
          if (random.nextInt(3) == 0) {
            tx.table(replica.source()).delete(new Delete(Bytes.toBytes(row)));
          } else {
            tx.table(replica.source()).put(put(row, "value" + random.nextInt()));
          }
        }
      });
    }
    await().until(() -> admin.isDrained(QueueRef.of("changes", RowChange.CODEC), "replica"));

    lahar.inTransaction(tx -> {
      List<String> source = cellsOf(tx.table(replica.source()).scan(new Scan()));
      assertThat(cellsOf(tx.table(replica.copy()).scan(new Scan()))).isNotEmpty().isEqualTo(source);
      assertThat(replica.rowCount(tx)).isEqualTo(source.size());
    });
  }

  private static String describe(RowChange change) {
    RowChange.Column column = Iterables.getOnlyElement(change.columns());
    return change.operation()
        + " "
        + Bytes.toString(column.oldValue())
        + ">"
        + Bytes.toString(column.value());
  }
}
