package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Multimaps;
import io.lahar.client.Codec;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.MissingKeyException;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.Rpc;
import io.lahar.storage.pack.EventId;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.OutcomeUnknownException;
import io.lahar.tx.internal.protocol.Request;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.Test;

/** Sending events without a transaction of one's own. */
public class SendTest extends ClusterTest {
  @Test
  public void concurrentSendsShareTransactionsAndKeepEachCallersOrder() {
    QueueRef<String> queue = newQueue(Routing.hash("caller"));

    try (LaharClient sender = connect();
        ExecutorService callers = Executors.newVirtualThreadPerTaskExecutor()) {
      IntStream.range(0, 8)
          .forEach(caller ->
              callers.execute(() ->
                  numbers(0, 2_000)
                      .forEach(value -> {
                        var _ = sender.send(queue, Event.of(value).key("caller", caller));
                      })));
    }

    List<Delivery<String>> got = drainDeliveries(queue);
    assertThat(Multimaps.index(got, event -> event.key("caller")).asMap().values())
        .hasSize(8)
        .allSatisfy(events -> assertThat(events).map(Delivery::value).isEqualTo(numbers(0, 2_000)));
    assertThat(
            got.stream()
                .map(event -> EventId.parse(event.id()).orElseThrow().writer())
                .distinct()
                .count())
        .isLessThan(got.size() / 2);
  }

  @Test
  public void aBadEventFailsItsOwnFutureOnly() {
    QueueRef<String> queue = newQueue(Routing.hash("key").partitions(1));
    List<CompletableFuture<Void>> sent = new CopyOnWriteArrayList<>();
    // These arrive during the first one's commit, and so share the next transaction.
    network.pauseAt(
        Rpc.asking(Request.Commit.class),
        () ->
            sent.addAll(
                List.of(
                    lahar.send(queue, Event.of("lacks its key")),
                    lahar.send(QueueRef.of("missing", Codec.text()), Event.of("nowhere")),
                    lahar.send(
                        queue, Event.of("x".repeat(Event.MAX_PAYLOAD_BYTES + 1)).key("key", 1)),
                    lahar.send(queue, Event.of("second").key("key", 1).idempotencyKey("once")),
                    lahar.send(queue, Event.of("again").key("key", 1).idempotencyKey("once")))));

    lahar.send(queue, Event.of("first").key("key", 1)).join();

    assertThatThrownBy(sent.get(0)::join).hasCauseInstanceOf(MissingKeyException.class);
    assertThatThrownBy(sent.get(1)::join).hasCauseInstanceOf(NotFoundException.class);
    assertThatThrownBy(sent.get(2)::join).hasCauseInstanceOf(LimitExceededException.class);
    sent.subList(3, 5).forEach(CompletableFuture::join);
    assertThat(drain(queue)).containsExactly("first", "second");
  }

  @Test
  public void aCallerWaitsWhileEarlierEventsFillTheClientsMemory() throws InterruptedException {
    QueueRef<String> queue = newOrderedQueue();
    String mebibyte = "x".repeat(1 << 20);
    List<CompletableFuture<Void>> sent = new CopyOnWriteArrayList<>();
    Thread caller =
        new Thread(() ->
            IntStream.range(0, 40).forEach(_ -> sent.add(lahar.send(queue, Event.of(mebibyte)))));
    AtomicInteger acceptedMeanwhile = new AtomicInteger();
    network.pauseAt(
        Rpc.asking(Request.Commit.class),
        () -> {
          caller.start();
          await().until(() -> caller.getState() == Thread.State.TIMED_WAITING || !caller.isAlive());
          acceptedMeanwhile.set(sent.size());
        });

    lahar.send(queue, Event.of("first")).join();
    caller.join();

    sent.forEach(CompletableFuture::join);
    assertThat(acceptedMeanwhile).hasValue(31);
    assertThat(drain(queue)).hasSize(41);
  }

  @Test
  public void anEventWithAnUnknownOutcomeCannotComeAfterALaterOne() {
    QueueRef<String> queue = newOrderedQueue();
    LaharClient impatient = connectImpatient();
    network.cutBefore(Rpc.asking(Request.Commit.class));
    assertThatThrownBy(impatient.send(queue, Event.of("in doubt"))::join)
        .hasCauseInstanceOf(OutcomeUnknownException.class);
    network.heal();

    impatient.send(queue, Event.of("later")).join();
    network.deliverDelayed();

    assertThat(drain(queue)).containsExactly("later");
  }

  @Test
  public void whatDependsOnASendMayWaitForAnother() {
    QueueRef<String> queue = newOrderedQueue();

    lahar.send(queue, Event.of("1")).thenRun(() -> lahar.send(queue, Event.of("2")).join()).join();

    assertThat(drain(queue)).containsExactly("1", "2");
    lahar.close();
    assertThatIllegalStateException().isThrownBy(() -> lahar.send(queue, Event.of("3")).join());
  }
}
