package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import io.lahar.client.Codec;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.ForeignStore;
import io.lahar.it.support.Rpc;
import io.lahar.tx.Outcome;
import io.lahar.tx.RefusedException;
import io.lahar.tx.TransactionExpiredException;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.protocol.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.Test;

/** What the cluster tidies by itself. */
public class HousekeepingTest extends ClusterTest {
  private static final int ENOUGH_FOR_A_SWEEP = 40;

  @Test
  public void f16_abandonedTransactionsArePrunedUnaidedAndStayUnseen() throws Exception {
    TableName table = newTable();
    TableName dropped = newTable();
    QueueRef<String> queue = newOrderedQueue();
    cluster.split(table, Bytes.toBytes("z: an empty region"));
    write(table, "row", "committed");
    List<Long> dead = new ArrayList<>();
    try (LaharClient dying =
        LaharClient.builder(cluster.configuration()).lease(Duration.ofSeconds(5)).connect()) {
      for (int i = 0; i < 1_000; i++) {
        ManualTransaction tx = dying.begin();
        dead.add(tx.id());
        if (i % 250 == 0) {
          writeNow(tx, table, "row", "dead");
          writeNow(tx, dropped, "row", "dead");
          tx.enqueue(queue, Event.of("x".repeat(4 << 20)));
        } else if (i == 600) {
          cluster.flush(table);
        }
      }
    }
    cluster.hbase().deleteTable(dropped);
    await().until(() -> lahar.outcome(Iterables.getLast(dead)) == Outcome.NOT_COMMITTED);

    await()
        .until(() ->
            invalidIds().stream().filter(dead::contains).count() <= 32
                && !invalidIds().contains(dead.get(750)));
    assertThat(read(table, "row")).isEqualTo("committed");
    assertThat(drain(queue)).isEmpty();
    assertThat(cluster.admin().getLastMajorCompactionTimestamp(table)).isZero();
    cluster.compact(table);
    assertThat(read(table, "row")).isEqualTo("committed");
  }

  @Test
  public void f17_aProducerThatWakesAfterItsPruningCannotWrite() throws Exception {
    TableName table = newTable();
    ManualTransaction frozen = closeLater(lahar.begin());
    network.delay(Rpc.writingTo(table));
    writeNow(frozen, table, "sent before", "late");
    assertThat(admin.invalidateTransaction(frozen.id())).isEqualTo(Outcome.NOT_COMMITTED);
    awaitPruned(frozen.id());
    cluster.compact(table);

    network.deliverDelayed();
    cluster.move(table);
    frozen.table(table).put(put("sent after", "late"));
    assertThatThrownBy(frozen::commit).isInstanceOf(TransactionExpiredException.class);
    lahar.inTransaction(tx -> assertThat(tx.table(table).scan(new Scan())).isEmpty());
  }

  @Test
  public void aTransactionThatAForeignStoreJoinedIsPrunedOnlyWhenThatStoreSaysSo() {
    ManualTransaction joined = closeLater(lahar.begin());
    joined.join(ForeignStore.broken());
    assertThatThrownBy(joined::commit).isInstanceOf(RefusedException.class);
    long later = closeLater(lahar.begin()).id();
    assertThat(admin.invalidateTransaction(later)).isEqualTo(Outcome.NOT_COMMITTED);
    awaitPruned(later);
    assertThat(invalidIds()).contains(joined.id());

    assertThat(lahar.tephra().truncateInvalidTx(Set.of(joined.id()))).isTrue();
    awaitPruned(joined.id());
  }

  @Test
  public void f19_aCommitOrRollbackThatComesLateDoesNotTouchTheNextTransaction() {
    QueueRef<String> queue = newOrderedQueue();
    network.delay(Rpc.asking(Request.Commit.class));
    send(queue, "first");
    network.delay(Rpc.asking(Request.Abort.class));
    lahar.begin().close();
    try (ManualTransaction next = lahar.begin()) {
      next.enqueue(queue, Event.of("next"));
      network.deliverDelayed();
      assertThat(lahar.outcome(next.id())).isEqualTo(Outcome.OPEN);
      next.commit();
    }
    assertThat(drain(queue)).containsExactly("first", "next");
  }

  @Test
  public void theSpaceOfADrainedBacklogReturnsUnasked() throws Exception {
    Namespace namespace = new Namespace(newName());
    LaharClient own =
        closeLater(
            LaharClient.builder(cluster.configuration()).namespace(namespace.name()).connect());
    own.admin().install();
    closeLater(own.admin()::uninstall);
    QueueRef<byte[]> queue = QueueRef.of("queue", Codec.bytes());
    own.admin().createQueue(queue);
    own.admin().createGroup(queue, GROUP, Routing.spread().partitions(1));
    Event<byte[]> event = Event.of(new byte[2 << 20]);
    own.inTransaction(tx -> tx.enqueue(queue, event));
    cluster.flush(namespace.events());
    own.inTransaction(tx -> tx.enqueue(queue, event));

    own.worker(queue, GROUP).stopAfter(2).start((tx, batch) -> {}).awaitStop();
    await()
        .until(() ->
            cluster
                .rawCells(namespace.events(), new Scan().setFilter(new KeyOnlyFilter()))
                .isEmpty());
  }

  private void awaitPruned(long id) {
    for (int i = 0; i < ENOUGH_FOR_A_SWEEP; i++) {
      assertThat(admin.invalidateTransaction(closeLater(lahar.begin()).id()))
          .isEqualTo(Outcome.NOT_COMMITTED);
    }
    await().until(() -> !invalidIds().contains(id));
  }

  private List<Long> invalidIds() {
    var tx = lahar.tephra().startShort();
    lahar.tephra().abort(tx);
    return Longs.asList(tx.getInvalids());
  }
}
