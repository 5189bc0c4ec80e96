package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.Handler;
import io.lahar.client.LaharAdmin;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.Worker;
import io.lahar.it.support.Background;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.Ledger;
import io.lahar.it.support.Rpc;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.Outcome;
import io.lahar.tx.OutcomeUnknownException;
import io.lahar.tx.TransactionExpiredException;
import io.lahar.tx.internal.protocol.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.Test;

/** One worker: its threads, its batches and its failures. */
public class WorkerTest extends ClusterTest {
  private final List<Throwable> errors = new CopyOnWriteArrayList<>();
  private final List<List<String>> batches = new CopyOnWriteArrayList<>();

  @Test
  public void threadsWorkAtOnceAndFailedBatchesComeAgainInOrder() throws Exception {
    Ledger ledger = newLedger(8);
    ledger.send(lahar, 20, 100);
    CountDownLatch allAtWork = new CountDownLatch(4);
    AtomicInteger attempts = new AtomicInteger();
    Handler<String> unreliable =
        (tx, batch) -> {
          allAtWork.countDown();
          allAtWork.await();
          ledger.record(tx, batch);
          if (attempts.incrementAndGet() % 3 == 0) {
            throw new IOException("planned");
          }
        };
    Worker worker =
        closeLater(
            lahar
                .worker(ledger.queue(), GROUP)
                .threads(4)
                .limits(BatchLimits.ofEvents(50))
                .onError(errors::add)
                .start(unreliable));
    await().until(() -> worker.finishedEvents() == 2_000);
    ledger.assertExact(lahar);
    assertThat(errors).isNotEmpty().allMatch(error -> error.getMessage().equals("planned"));
  }

  @Test
  public void aBatchWaitsToFillButNoLongerThanItsLimit() {
    QueueRef<String> queue = newOrderedQueue();
    Worker.Builder<String> tens = lahar.worker(queue, GROUP).limits(BatchLimits.ofEvents(10));
    List<Rpc> looks = network.record(Rpc.scanning(EVENTS));
    send(queue, numbers(0, 3));
    try (Worker worker =
        tens.maxWait(Duration.ofHours(1)).start((tx, batch) -> batches.add(batch.values()))) {
      await().until(() -> looks.size() >= 3);
      send(queue, numbers(3, 10));
      await().until(() -> worker.finishedEvents() == 10);
    }
    send(queue, numbers(10, 13));
    Worker worker =
        closeLater(
            tens.maxWait(Duration.ofMillis(300)).start((tx, batch) -> batches.add(batch.values())));
    await().until(() -> worker.finishedEvents() == 3);
    assertThat(batches).containsExactly(numbers(0, 10), numbers(10, 13));
  }

  @Test
  public void anIdleWorkerAsksTheHostInsteadOfScanning() {
    QueueRef<String> queue = newQueue(Routing.spread());
    List<Rpc> commits = network.record(Rpc.asking(Request.Commit.class));
    Worker worker = closeLater(lahar.worker(queue, GROUP).start((tx, batch) -> {}));
    await().until(() -> !commits.isEmpty());
    List<Rpc> scans = network.record(Rpc.scanning(EVENTS));
    List<Rpc> questions = network.record(Rpc.asking(Request.GetActivity.class));
    await().until(() -> questions.size() >= 40);
    assertThat(scans).isEmpty();
    send(queue, "event");
    await().until(() -> worker.finishedEvents() == 1);
  }

  @Test
  public void changesToOtherQueuesDoNotHoldUpAWorker() throws Exception {
    QueueRef<String> queue = newOrderedQueue();
    Worker worker = closeLater(lahar.worker(queue, GROUP).start((tx, batch) -> {}));
    // Each of the worker's questions to the host finds that the catalog has changed.
    LaharAdmin other = connect().admin();
    QueueRef<String> busy = newOrderedQueue();
    try (Background first = new Background(() -> other.pauseGroup(busy, GROUP));
        Background second =
            new Background(() -> other.createQueue(QueueRef.of(newName(), Codec.text())))) {
      for (int sent = 1; sent <= 3; sent++) {
        send(queue, "event");
        await().until(worker::finishedEvents, Long.valueOf(sent)::equals);
      }
    }
  }

  @Test
  public void aWorkerStopsAfterExactlyTheEventsThatWereAskedFor() throws Exception {
    QueueRef<String> queue = newQueue(Routing.spread());
    send(queue, numbers(0, 500));
    Worker worker = lahar.worker(queue, GROUP).threads(3).stopAfter(77).start((tx, batch) -> {});
    worker.awaitStop();
    assertThat(worker.finishedEvents()).isEqualTo(77);
    assertThat(drain(queue)).hasSize(423);
  }

  @Test
  public void aBatchWithAnUnknownOutcomeIsNotHandledAgain() {
    QueueRef<String> queue = newOrderedQueue();
    send(queue, "event");
    Handler<String> handler =
        (tx, batch) -> {
          batches.add(batch.values());
          network.cutAfter(Rpc.asking(Request.Commit.class));
        };
    Worker worker =
        closeLater(connectImpatient().worker(queue, GROUP).onError(errors::add).start(handler));
    await().until(() -> errors.stream().anyMatch(OutcomeUnknownException.class::isInstance));
    network.heal();
    await().until(() -> worker.finishedEvents() == 1);
    assertThat(batches).hasSize(1);
  }

  @Test
  public void f15_aBatchThatOutlivesItsTransactionShrinks() throws Exception {
    Ledger ledger = newLedger(1);
    ledger.send(lahar, 1, 200);
    Handler<String> slowOnLargeBatches =
        (tx, batch) -> {
          ledger.record(tx, batch);
          if (batch.size() > 60) {
            new CountDownLatch(1).await();
          }
        };
    closeLater(
        lahar
            .worker(ledger.queue(), GROUP)
            .maxBatchTime(Duration.ofSeconds(1))
            .onError(errors::add)
            .start(slowOnLargeBatches));
    awaitDrained(ledger.queue());
    ledger.assertExact(lahar);
    assertThat(errors).isNotEmpty().allMatch(TransactionExpiredException.class::isInstance);
  }

  @Test
  public void aWorkerWhoseGroupIsDroppedStopsWithAnError() {
    QueueRef<String> queue = newOrderedQueue();
    Worker worker =
        closeLater(lahar.worker(queue, GROUP).onError(errors::add).start((tx, batch) -> {}));
    admin.dropGroup(queue, GROUP);
    admin.createGroup(queue, GROUP, Routing.spread().partitions(1));
    send(queue, "for the new group");
    assertThatThrownBy(worker::awaitStop)
        .isInstanceOf(NotFoundException.class)
        .hasMessageContainingAll(GROUP, "dropped");
    assertThat(errors).hasSize(1);
    assertThat(drain(queue)).hasSize(1);
  }

  @Test
  public void closingFinishesTheBatchOrRollsItBack() throws Exception {
    QueueRef<String> queue = newOrderedQueue();
    send(queue, "finished");
    CompletableFuture<Worker> self = new CompletableFuture<>();
    self.complete(lahar.worker(queue, GROUP).start((tx, batch) -> self.get().close()));
    self.get().awaitStop();
    assertThat(drain(queue)).isEmpty();

    send(queue, "rolled back");
    CompletableFuture<Long> handling = new CompletableFuture<>();
    CompletableFuture<Void> release = new CompletableFuture<>();
    Handler<String> stuck =
        (tx, batch) -> {
          handling.complete(tx.id());
          release.join();
        };
    try (Worker worker =
        lahar.worker(queue, GROUP).closeTimeout(Duration.ofMillis(100)).start(stuck)) {
      handling.get();
    }
    release.complete(null);
    assertThat(lahar.outcome(handling.get())).isEqualTo(Outcome.NOT_COMMITTED);
    assertThat(drain(queue)).containsExactly("rolled back");
  }
}
