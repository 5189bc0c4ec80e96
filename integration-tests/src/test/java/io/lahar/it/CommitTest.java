package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.ForeignStore;
import io.lahar.it.support.Rpc;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.ConflictException;
import io.lahar.tx.Outcome;
import io.lahar.tx.OutcomeUnknownException;
import io.lahar.tx.TransactionExpiredException;
import io.lahar.tx.internal.protocol.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.tephra.TransactionConflictException;
import org.apache.tephra.TransactionContext;
import org.apache.tephra.TransactionFailureException;
import org.apache.tephra.TransactionSystemClient;
import org.junit.Test;

/** Commits and rollbacks over a network that loses and delays calls. */
public class CommitTest extends ClusterTest {
  @Test
  public void takesWritesAndEnqueuesCommitTogetherOrNotAtAll() throws Exception {
    QueueRef<String> in = newOrderedQueue();
    QueueRef<String> out = newOrderedQueue();
    TableName table = newTable();
    send(in, "order");
    LaharClient.Work<RuntimeException> work =
        tx -> {
          String order = tx.take(in, GROUP).values().get(0);
          writeNow(tx, table, order, "paid");
          tx.enqueue(out, Event.of("receipt for " + order));
        };

    assertThatThrownBy(() ->
            lahar.inTransaction(tx -> {
              work.run(tx);
              throw new IOException("the user's own");
            }))
        .isInstanceOf(IOException.class);
    assertThat(read(table, "order")).isNull();
    assertThat(drain(out)).isEmpty();

    lahar.inTransaction(work);
    assertThat(read(table, "order")).isEqualTo("paid");
    assertThat(drain(out)).containsExactly("receipt for order");
    assertThat(drain(in)).isEmpty();
  }

  @Test
  public void f7_aCommitWhoseReplyIsLostReturnsAndRunsOnce() throws Exception {
    QueueRef<String> queue = newOrderedQueue();
    TableName table = newTable();
    AtomicInteger runs = new AtomicInteger();
    network.loseReplyTo(Rpc.asking(Request.Begin.class));
    network.loseReplyTo(Rpc.writingTo(EVENTS));
    network.loseReplyTo(Rpc.asking(Request.Commit.class));
    lahar.inTransaction(tx -> {
      runs.incrementAndGet();
      tx.table(table).put(put("row", "value"));
      tx.enqueue(queue, Event.of("event"));
    });
    assertThat(runs).hasValue(1);
    assertThat(read(table, "row")).isEqualTo("value");
    assertThat(drain(queue)).containsExactly("event");
  }

  @Test
  public void t1_tephrasOwnContextUndoesNothingWhenTheReplyIsLost() throws Exception {
    ForeignStore store = ForeignStore.sound();
    TransactionContext context = new TransactionContext(lahar.tephra(), store);
    context.start();
    network.loseReplyTo(Rpc.asking(Request.Commit.class));
    context.finish();
    assertThat(store.calls()).containsExactly("start", "persist", "committed");
  }

  @Test
  public void t6_tephrasOwnContextInvalidatesAStoreWhoseWriteFailed() throws Exception {
    TransactionContext context = new TransactionContext(lahar.tephra(), ForeignStore.broken());
    context.start();
    long id = context.getCurrentTransaction().getTransactionId();
    assertThatThrownBy(context::finish).isInstanceOf(TransactionFailureException.class);
    var later = lahar.tephra().startShort();
    assertThat(later.getInvalids()).contains(id);
    lahar.tephra().abort(later);
  }

  @Test
  public void t10_longTransactionsConflictLikeAnyOther() throws Exception {
    TransactionSystemClient tephra = lahar.tephra();
    var first = tephra.startLong();
    var second = tephra.startLong();
    tephra.canCommitOrThrow(first, List.of(COLUMN));
    tephra.canCommitOrThrow(second, List.of(COLUMN));
    tephra.commitOrThrow(first);
    assertThatThrownBy(() -> tephra.commitOrThrow(second))
        .isInstanceOf(TransactionConflictException.class);
    tephra.abort(second);
  }

  @Test
  public void aTransactionAwareCommitsAndConflictsWithItsTransaction() {
    QueueRef<String> queue = newOrderedQueue();
    ForeignStore winner = ForeignStore.sound();
    ForeignStore loser = ForeignStore.sound();
    try (ManualTransaction first = lahar.begin();
        ManualTransaction second = lahar.begin()) {
      first.join(winner);
      second.join(loser);
      second.enqueue(queue, Event.of("lost"));
      first.commit();
      assertThatThrownBy(second::commit).isInstanceOf(ConflictException.class);
    }
    assertThat(winner.calls()).containsExactly("start", "persist", "committed");
    assertThat(loser.calls()).containsExactly("start", "persist", "rollback");
    assertThat(drain(queue)).isEmpty();
  }

  @Test
  public void anUnknownOutcomeIsNotRunAgainAndCanBeResolved() {
    QueueRef<String> queue = newOrderedQueue();
    LaharClient impatient = connectImpatient();
    AtomicInteger runs = new AtomicInteger();
    LaharClient.Work<RuntimeException> work =
        tx -> tx.enqueue(queue, Event.of("run " + runs.incrementAndGet()));

    network.cutAfter(Rpc.asking(Request.Commit.class));
    long arrived =
        catchThrowableOfType(OutcomeUnknownException.class, () -> impatient.inTransaction(work))
            .transactionId();
    network.heal();
    assertThat(impatient.outcome(arrived)).isEqualTo(Outcome.COMMITTED);

    network.cutBefore(Rpc.asking(Request.Commit.class));
    long late =
        catchThrowableOfType(OutcomeUnknownException.class, () -> impatient.inTransaction(work))
            .transactionId();
    network.heal();
    assertThat(impatient.outcome(late)).isEqualTo(Outcome.OPEN);
    network.deliverDelayed();
    assertThat(impatient.outcome(late)).isEqualTo(Outcome.COMMITTED);
    assertThat(drain(queue)).containsExactly("run 1", "run 2");
  }

  @Test
  public void t6_aWriteThatLandsAfterTheRollbackStaysHidden() throws Exception {
    TableName table = newTable();
    try (ManualTransaction tx = lahar.begin()) {
      network.delay(Rpc.writingTo(table));
      writeNow(tx, table, "row", "late");
    }
    network.deliverDelayed();
    assertThat(cluster.rawCells(table, new Scan()))
        .as("invalidated, and not undone")
        .isNotEmpty()
        .allMatch(cell -> cell.getType() == Cell.Type.Put);
    assertThat(read(table, "row")).isNull();
  }

  @Test
  public void aLateCopyOfAWriteCannotReplaceALaterOne() throws Exception {
    TableName table = newTable();
    network.delay(Rpc.writingTo(table));
    lahar.inTransaction(tx -> {
      writeNow(tx, table, "row", "first");
      tx.table(table).put(put("row", "second"));
    });
    network.deliverDelayed();
    assertThat(read(table, "row")).isEqualTo("second");
  }

  @Test
  public void t12_invalidTransactionsDoNotWeighOnCalls() throws Exception {
    TableName table = newTable();
    List<Rpc> calls = network.record(Rpc.writingTo(table).or(Rpc.scanning(table)));
    TransactionSystemClient tephra = lahar.tephra();
    for (int i = 0; i < 500; i++) {
      assertThat(tephra.invalidate(tephra.startShort().getTransactionId())).isTrue();
    }
    try (ManualTransaction dead = lahar.begin()) {
      writeNow(dead, table, "dead", "value");
      assertThat(tephra.invalidate(dead.id())).isTrue();
      write(table, "live", "value");
      lahar.inTransaction(tx ->
          assertThat(tx.table(table).scan(new Scan()))
              .extracting(Result::getRow)
              .containsExactly(Bytes.toBytes("live")));
    }
    assertThat(calls)
        .hasSizeGreaterThan(2)
        .allMatch(call -> call.request().getSerializedSize() < 400);
  }

  @Test
  public void aLiveClientKeepsItsTransactionUpToItsLimitAndADeadOneLosesIt() {
    LaharClient.Builder settings =
        LaharClient.builder(cluster.configuration()).lease(Duration.ofSeconds(3));
    LaharClient live = closeLater(settings.connect());
    ManualTransaction renewed = live.begin();
    ManualTransaction limited = live.begin(Duration.ofSeconds(4));
    long abandoned;
    try (LaharClient dying = settings.connect()) {
      abandoned = dying.begin().id();
    }
    await().until(() -> lahar.outcome(abandoned) == Outcome.NOT_COMMITTED);
    await().until(() -> lahar.outcome(limited.id()) == Outcome.NOT_COMMITTED);
    assertThatThrownBy(limited::commit).isInstanceOf(TransactionExpiredException.class);
    renewed.commit();
  }

  @Test
  public void aClusterOutOfReachAClosedClientAndAFinishedTransactionSaySo() {
    QueueRef<String> queue = newOrderedQueue();
    LaharClient impatient = connectImpatient();
    try (ManualTransaction tx = impatient.begin()) {
      tx.enqueue(queue, Event.of("never"));
      network.cut();
      assertThatThrownBy(tx::commit)
          .isInstanceOf(ClusterUnavailableException.class)
          .hasMessageContaining("out of reach");
      assertThatThrownBy(impatient::begin).isInstanceOf(ClusterUnavailableException.class);
      network.heal();
      assertThatThrownBy(() -> tx.take(queue, GROUP))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("rolled back");
      assertThat(lahar.tephra().invalidate(tx.id())).isTrue();
    }
    ManualTransaction done = impatient.begin();
    done.commit();
    assertThatThrownBy(() -> done.enqueue(queue, Event.of("never")))
        .hasMessageContaining("has committed");
    assertThatThrownBy(done::commit).hasMessageContaining("has committed");
    impatient.close();
    assertThatThrownBy(impatient::begin)
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("closed");
    assertThatThrownBy(() -> impatient.admin().listQueues()).hasMessageContaining("closed");
    assertThat(drain(queue)).isEmpty();
  }
}
