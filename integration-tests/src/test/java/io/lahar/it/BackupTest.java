package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import io.lahar.client.BackupSummary;
import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.Event;
import io.lahar.client.Finding;
import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.Rpc;
import io.lahar.it.support.TestCluster;
import io.lahar.tx.AlreadyExistsException;
import io.lahar.tx.Outcome;
import io.lahar.tx.TransactionExpiredException;
import io.lahar.tx.internal.Namespace;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.junit.Before;
import org.junit.Test;

/** Backups, on an installation of their own. */
public class BackupTest extends ClusterTest {
  private final String namespace = newName();
  private final String backup = newName();
  private final LaharClient live = connectTo(namespace);
  private final QueueRef<String> queue = QueueRef.of("queue", Codec.text());
  private TableName table;

  @Before
  public void install() throws IOException {
    live.admin().install(TestCluster.COPROCESSOR_JAR, cluster.jarFolder());
    live.admin().createQueue(queue);
    live.admin().createGroup(queue, GROUP, Routing.spread().partitions(1));
    table = newPlainTable();
    live.admin().enableTable(table);
  }

  @Test
  public void aCopyHasOneMomentHoweverFarTheOriginalMovesMeanwhile() throws Exception {
    live.inTransaction(
        tx -> List.of("finished", "waiting").forEach(value -> tx.enqueue(queue, Event.of(value))));
    live.inTransaction(tx ->
        tx.table(table)
            .put(put("row", tx.take(queue, GROUP, BatchLimits.ofEvents(1)).values().get(0))));
    ManualTransaction late = closeLater(live.begin());
    ManualTransaction dead = closeLater(live.begin());
    writeNow(late, table, "late", "uncommitted");
    writeNow(dead, table, "dead", "uncommitted");
    assertThat(live.admin().invalidateTransaction(dead.id())).isEqualTo(Outcome.NOT_COMMITTED);
    LaharClient operator =
        closeLater(
            LaharClient.builder(network.attach(cluster.configuration()))
                .namespace(namespace)
                .connect());
    TableName events = new Namespace(namespace).events();

    network.pauseAt(
        Rpc.takingASnapshot(),
        () -> {
          late.commit();
          live.inTransaction(
              tx -> tx.table(table).put(put("row", tx.take(queue, GROUP).values().get(0))));
          live.inTransaction(tx -> tx.enqueue(queue, Event.of("too late")));
          // This raises the floor at once.
          live.admin().createGroup(queue, "later", Routing.spread().partitions(1));
          cluster.compact(events);
          cluster.compact(table);
        });
    operator.admin().backup(backup);
    LaharClient copy = connectTo(newName());
    copy.admin().restore(backup);

    TableName copied = Iterables.getOnlyElement(copy.admin().listTables());
    assertThat(copied.getQualifierAsString()).isEqualTo("default." + table);
    assertHolds(copy, copied, List.of("waiting"), List.of("row=finished"));
    cluster.compact(copied);
    assertThat(cluster.rawCells(copied, new Scan())).hasSize(1);
    live.inTransaction(tx -> assertThat(read(tx, table, "row")).isEqualTo("waiting"));
    await()
        .until(() -> {
          cluster.compact(events);
          return cluster.rawCells(events, new Scan()).size() == 1;
        });
  }

  @Test
  public void aRestoreInPlaceDiscardsWhatCameLaterAndOnlyWhenAsked() throws Exception {
    live.inTransaction(tx -> tx.enqueue(queue, Event.of("before")));
    live.admin().backup(backup);
    live.admin().dropQueue(queue);
    live.inTransaction(tx -> tx.table(table).put(put("row", "after")));
    ManualTransaction survivor = closeLater(live.begin());
    survivor.table(table).put(put("row", "from the old installation"));
    TableName newer = newPlainTable();

    assertThatThrownBy(() -> live.admin().backup(backup))
        .isInstanceOf(AlreadyExistsException.class);
    assertThatThrownBy(() -> live.admin().restore(backup))
        .isInstanceOf(AlreadyExistsException.class)
        .hasMessageContaining(table.toString());
    live.admin().enableTable(newer);
    assertThatThrownBy(() -> live.admin().restoreInPlace(backup))
        .hasMessageContainingAll(newer.toString(), "Disable it");
    cluster.hbase().deleteTable(newer);
    live.admin().restoreInPlace(backup);

    assertThatThrownBy(survivor::commit).isInstanceOf(TransactionExpiredException.class);
    assertHolds(live, table, List.of("before"), List.of());
    assertThat(live.admin().diagnose()).allMatch(Finding::ok);

    TableName clone = TableName.valueOf(newName());
    cluster.admin().cloneSnapshot("lahar-table0-" + backup, clone);
    assertThatThrownBy(() -> cluster.connection().getTable(clone).get(get("row")))
        .hasMessageContaining("is a clone");
    assertThat(live.admin().listTables()).containsExactly(table);

    assertThat(live.admin().listBackups()).extracting(BackupSummary::name).contains(backup);
    cluster.admin().deleteSnapshot("lahar-table1-" + backup);
    assertThatThrownBy(() -> live.admin().restoreInPlace(backup))
        .hasMessageContaining("not complete");
    live.admin().deleteBackup(backup);
    assertThatThrownBy(() -> live.admin().restoreInPlace(backup)).hasMessageContaining("no backup");
  }

  private void assertHolds(
      LaharClient client, TableName name, List<String> events, List<String> cells) {
    client.inTransaction(tx -> {
      assertThat(tx.take(queue, GROUP).values()).isEqualTo(events);
      assertThat(cellsOf(tx.table(name).scan(new Scan()))).isEqualTo(cells);
    });
  }

  private LaharClient connectTo(String name) {
    return closeLater(LaharClient.builder(cluster.configuration()).namespace(name).connect());
  }
}
