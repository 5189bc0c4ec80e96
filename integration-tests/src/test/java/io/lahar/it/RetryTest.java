package io.lahar.it;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.lahar.client.Batch;
import io.lahar.client.BatchLimits;
import io.lahar.client.DeadLetter;
import io.lahar.client.DeadLetters;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.EventHandler;
import io.lahar.client.OutageException;
import io.lahar.client.QueueFullException;
import io.lahar.client.QueueRef;
import io.lahar.client.RetryPolicy;
import io.lahar.client.Routing;
import io.lahar.client.Transaction;
import io.lahar.client.Worker;
import io.lahar.it.support.Background;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.Ledger;
import io.lahar.it.support.Rpc;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.ConflictException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.TransactionIds;
import io.lahar.tx.internal.protocol.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.junit.Test;

/** Marks, retries, dead letters and outages. */
public class RetryTest extends ClusterTest {
  private static final String KEY = "key";
  private static final Duration HOUR = Duration.ofHours(1);
  private static final RetryPolicy QUICK =
      RetryPolicy.DEFAULT.withMaxAttempts(3).withBackoff(Duration.ofMillis(20));

  private final List<Throwable> errors = new CopyOnWriteArrayList<>();
  private final List<String> done = Collections.synchronizedList(new ArrayList<>());

  @Test
  public void aMarkedEventHoldsItsKeyAndOthersFlow() {
    QueueRef<String> queue = keyed(RetryPolicy.DEFAULT, 1);
    sendKeyed(queue, "a1", "b1", "a2", "b2");
    assertThat(takeMarking(queue, "a1", delivery -> delivery.retry(Duration.ofSeconds(2))))
        .containsExactly("a1", "b1", "b2");

    sendKeyed(queue, "a3", "b3");
    admin.resizeGroup(queue, GROUP, 3);
    assertThat(drain(queue)).containsExactly("b3");
    assertThat(admin.describeGroup(queue, GROUP).retrying()).isEqualTo(3);
    assertThat(admin.isDrained(queue, GROUP)).isFalse();

    await().until(() -> done.addAll(drain(queue)));
    assertThat(done).containsExactly("a1", "a2", "a3");
    assertThat(admin.describeGroup(queue, GROUP).backlog()).isZero();
  }

  @Test
  public void aGroupCanLetLaterEventsOvertake() {
    QueueRef<String> queue =
        keyed(RetryPolicy.DEFAULT.withLaterEvents(RetryPolicy.LaterEvents.OVERTAKE), 1);
    sendKeyed(queue, "a1", "a2");
    assertThat(takeMarking(queue, "a1", delivery -> delivery.retry(HOUR)))
        .containsExactly("a1", "a2");
    sendKeyed(queue, "a3");
    assertThat(drain(queue)).containsExactly("a3");
  }

  @Test
  public void aHeldKeyWaitsForItsDeadLetter() {
    QueueRef<String> queue =
        keyed(RetryPolicy.DEFAULT.withLaterEvents(RetryPolicy.LaterEvents.HOLD), 2);
    DeadLetters<String> dead = lahar.deadLetters(queue, GROUP);
    sendKeyed(queue, "a1", "a2");
    assertThat(takeMarking(queue, "a1", delivery -> delivery.fail("no such account")))
        .containsExactly("a1");
    sendKeyed(queue, "a3", "b1");
    assertThat(drain(queue)).containsExactly("b1");
    assertThat(admin.isDrained(queue, GROUP)).isTrue();

    assertThat(dead.replayAll()).isOne();
    assertThat(takeMarking(queue, "a2", delivery -> delivery.fail("again")))
        .containsExactly("a1", "a2");
    assertThat(dead.purgeAll()).isOne();
    assertThat(drain(queue)).containsExactly("a3");
  }

  @Test
  public void aMarkAfterALaterEventWasHandedOutNeverBreaksTheOrder() {
    QueueRef<String> queue = keyed(RetryPolicy.DEFAULT, 1);
    sendKeyed(queue, "a1", "a2", "b1");
    assertThatThrownBy(() ->
            lahar.inTransaction(tx -> tx.take(queue, GROUP).deliveries().getFirst().retry(HOUR)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("mark this one too");

    closeLater(
        lahar
            .worker(queue, GROUP)
            .onError(errors::add)
            .start((tx, batch) -> {
              List<Delivery<String>> all = new ArrayList<>(batch.deliveries());
              if (all.getFirst().value().equals("a1") && all.getFirst().attempt() == 1) {
                all.removeFirst().retry(Duration.ofMillis(200));
              }
              tx.afterCommit(() -> all.forEach(delivery -> done.add(delivery.value())));
            }));
    await().until(() -> done.size() == 3);
    assertThat(done).containsExactly("b1", "a1", "a2");
    assertThat(errors).isEmpty();
  }

  @Test
  public void f22_marksAndReplaysHappenOnce() throws Exception {
    QueueRef<String> queue = keyed(RetryPolicy.DEFAULT, 1);
    admin.createGroup(queue, "other", Routing.spread());
    DeadLetters<String> dead = lahar.deadLetters(queue, GROUP);
    sendKeyed(queue, "a1");
    Delivery<String> first =
        lahar.callInTransaction(tx -> {
          Delivery<String> delivery = tx.take(queue, GROUP).deliveries().getFirst();
          assertThatThrownBy(() -> delivery.retry(Duration.ofSeconds(-1)))
              .hasMessageContaining("from zero to ten years");
          delivery.fail("first");
          assertThatThrownBy(() -> delivery.fail("second")).hasMessageContaining("marked already");
          return delivery;
        });
    assertThatThrownBy(() -> first.fail("from another batch"))
        .hasMessageContaining("transaction has ended");
    assertThat(dead.stream())
        .extracting(DeadLetter::id, DeadLetter::error, DeadLetter::attempts)
        .containsExactly(tuple(first.id(), "first", 1));
    assertThatThrownBy(() -> dead.replay(List.of(first.id(), "unknown")))
        .isInstanceOf(NotFoundException.class)
        .hasMessageContaining("'unknown'");
    assertThat(drain(queue, "other")).hasSize(1);

    network.pauseAt(
        Rpc.asking(Request.Commit.class),
        () -> connect().deadLetters(queue, GROUP).replay(List.of(first.id())));
    assertThatThrownBy(() -> dead.replay(List.of(first.id())))
        .isInstanceOf(NotFoundException.class);

    Batch<String> replayed = lahar.callInTransaction(tx -> tx.take(queue, GROUP));
    assertThat(replayed.deliveries())
        .singleElement()
        .matches(again ->
            again.id().equals(first.id())
                && !again.deliveryId().equals(first.deliveryId())
                && again.attempt() == 1);
    assertThat(drain(queue)).isEmpty();
    assertThat(drain(queue, "other")).isEmpty();
    assertThat(dead.count()).isZero();
  }

  @Test
  public void aFailingEventBacksOffAndDiesWhileOtherKeysFlow() {
    QueueRef<String> queue = keyed(QUICK.withBackoff(Duration.ofMillis(200)), 4);
    sendKeyed(queue, "a1", "a2!", "a3", "b1", "c1");
    Map<Integer, Long> lastTried = new ConcurrentSkipListMap<>();
    Set<String> deliveryIds = ConcurrentHashMap.newKeySet();
    closeLater(
        lahar
            .worker(queue, GROUP)
            .onError(errors::add)
            .start((tx, batch) -> {
              for (Delivery<String> delivery : batch) {
                if (delivery.value().endsWith("!")) {
                  lastTried.put(delivery.attempt(), TransactionIds.timeOf(tx.id()).toEpochMilli());
                  deliveryIds.add(delivery.deliveryId());
                }
                handle(tx, delivery);
              }
            }));
    await().until(() -> done.size() == 4);

    assertThat(done).endsWith("a3");
    assertThat(lastTried).containsOnlyKeys(1, 2, 3);
    assertThat(lastTried.get(2) - lastTried.get(1)).isGreaterThanOrEqualTo(200);
    assertThat(lastTried.get(3) - lastTried.get(2)).isGreaterThanOrEqualTo(400);
    assertThat(deliveryIds).hasSize(1);
    assertThat(lahar.deadLetters(queue, GROUP).stream())
        .singleElement()
        .matches(letter -> letter.attempts() == 3 && letter.error().contains("bad a2!"));
  }

  @Test
  public void theGuiltyEventIsFoundWhenTheHandlerFailsOnlyAtTheEnd() {
    QueueRef<String> queue = newOrderedQueue();
    admin.setRetryPolicy(queue, GROUP, QUICK);
    send(queue, numbers(0, 1_000));
    Worker worker =
        closeLater(
            lahar
                .worker(queue, GROUP)
                .onError(errors::add)
                .start((_, batch) -> checkState(!batch.values().contains("777"))));
    awaitDrained(queue);
    await().until(() -> worker.finishedEvents() == 999);
    assertThat(lahar.deadLetters(queue, GROUP).stream().map(letter -> letter.event().value()))
        .containsExactly("777");
    assertThat(errors).hasSizeLessThan(20);
  }

  @Test
  public void anOutageMakesNoDeadLettersAndTheBacklogDrainsInOrder() throws Exception {
    goThroughAnOutage(4, 40);
    goThroughAnOutage(1, 10);
  }

  @Test
  public void slowFailuresInAnOutageMakeNoDeadLetters() {
    QueueRef<String> queue = newOrderedQueue();
    admin.setRetryPolicy(queue, GROUP, QUICK.withMaxAttempts(2));
    send(queue, numbers(0, 20));
    AtomicInteger calls = new AtomicInteger();
    closeLater(
        lahar
            .worker(queue, GROUP)
            .limits(BatchLimits.ofEvents(1))
            .onError(errors::add)
            .startAtLeastOnce(delivery -> {
              int call = calls.incrementAndGet();
              Thread.sleep(call <= 5 ? 1_100 : 0);
              checkState(
                  errors.stream().anyMatch(OutageException.class::isInstance),
                  "%s timed out",
                  delivery);
            }));
    awaitDrained(queue);
    assertThat(lahar.deadLetters(queue, GROUP).count()).isZero();
  }

  private void goThroughAnOutage(int partitions, int keys) throws Exception {
    errors.clear();
    Ledger ledger = newLedger(partitions);
    admin.setRetryPolicy(ledger.queue(), GROUP, QUICK.withMaxAttempts(1));
    ledger.send(lahar, 10, keys);
    AtomicBoolean away = new AtomicBoolean(true);
    closeLater(
        lahar
            .worker(ledger.queue(), GROUP)
            .threads(2)
            .onError(errors::add)
            .start((tx, batch) -> {
              ledger.record(tx, batch);
              checkState(!away.get(), "the database is away");
            }));
    await().until(() -> errors.stream().anyMatch(OutageException.class::isInstance));
    int before = errors.size();
    await().until(() -> errors.size() >= before + 8);

    away.set(false);
    awaitDrained(ledger.queue());
    assertThat(lahar.deadLetters(ledger.queue(), GROUP).count()).isZero();
    ledger.assertExact(lahar);
  }

  @Test
  public void aLongRunOfBadEventsDoesNotBlockTheGroup() {
    for (boolean transactional : List.of(true, false)) {
      done.clear();
      QueueRef<String> queue = newQueue(Routing.spread().partitions(transactional ? 1 : 16));
      admin.setRetryPolicy(queue, GROUP, QUICK.withMaxAttempts(2));
      send(queue, Lists.transform(numbers(0, 200), number -> number + "!"));
      send(queue, numbers(0, 3));
      Worker.Builder<String> settings = lahar.worker(queue, GROUP).onError(errors::add);
      try (Worker _ =
          transactional
              ? settings.start((tx, batch) -> batch.forEach(delivery -> handle(tx, delivery)))
              : settings.startAtLeastOnce(delivery -> done.add(checked(delivery)))) {
        awaitDrained(queue);
      }
      assertThat(done).containsExactlyInAnyOrderElementsOf(numbers(0, 3));
      assertThat(lahar.deadLetters(queue, GROUP).stream())
          .hasSize(200)
          .allMatch(letter -> letter.attempts() == 2);
    }
  }

  @Test
  public void conflictsAndClusterErrorsUseNoAttempts() {
    QueueRef<String> queue = keyed(QUICK.withMaxAttempts(1), 1);
    sendKeyed(queue, "a1");
    Iterator<RuntimeException> troubles =
        List.<RuntimeException>of(
                new ConflictException("lost"),
                new IllegalStateException(new ClusterUnavailableException("away", null)),
                new QueueFullException("full"))
            .iterator();
    closeLater(
        lahar
            .worker(queue, GROUP)
            .onError(errors::add)
            .start((_, batch) -> {
              if (troubles.hasNext()) {
                throw troubles.next();
              }
              done.add("attempt " + batch.deliveries().getFirst().attempt());
            }));
    awaitDrained(queue);
    assertThat(done).containsExactly("attempt 1");
  }

  @Test
  public void anEventThatHangsItsHandlerUsesItsAttempts() throws Exception {
    QueueRef<String> queue = keyed(QUICK.withMaxAttempts(1), 2);
    sendKeyed(queue, "a1", "b1", "c1", "hangs", "d1", "e1", "f1");
    closeLater(
        lahar
            .worker(queue, GROUP)
            .threads(2)
            .maxBatchTime(Duration.ofSeconds(1))
            .onError(errors::add)
            .start((_, batch) -> {
              for (Delivery<String> delivery : batch) {
                new CountDownLatch(delivery.value().equals("hangs") ? 1 : 0).await();
              }
            }));
    try (Background _ = new Background(() -> sendKeyed(queue, "a", "b", "c", "d"))) {
      await().until(() -> lahar.deadLetters(queue, GROUP).count() > 0);
    }
    assertThat(lahar.deadLetters(queue, GROUP).stream())
        .singleElement()
        .matches(letter -> letter.error().contains("has run for over"));
  }

  @Test
  public void manyHeldKeysAndLongLinesSurviveResizes() throws Exception {
    Ledger ledger = newLedger(2);
    ledger.send(lahar, 1, 1_000);
    lahar.inTransaction(tx ->
        tx.take(ledger.queue(), GROUP).forEach(delivery -> delivery.retry(Duration.ofSeconds(3))));
    lahar.inTransaction(tx -> IntStream.range(0, 3_000).forEach(_ -> ledger.enqueue(tx, "a", 1)));
    closeLater(
        lahar
            .worker(ledger.queue(), GROUP)
            .threads(2)
            .limits(BatchLimits.ofEvents(300))
            .onError(errors::add)
            .start(ledger::record));
    for (int partitions : List.of(5, 1, 3)) {
      ledger.send(lahar, 1, 1_200);
      admin.resizeGroup(ledger.queue(), GROUP, partitions);
    }
    awaitDrained(ledger.queue());
    ledger.assertExact(lahar);
    assertThat(admin.describeGroup(ledger.queue(), GROUP).backlog()).isZero();
    assertThat(errors).isEmpty();
  }

  @Test
  public void theWeakerModesRunEachGoodEventOnce() {
    QueueRef<String> queue = keyed(QUICK, 1);
    admin.createGroup(queue, "most", Routing.hash(KEY).partitions(1));
    sendKeyed(queue, "a1", "b1!", "b2", "a2");
    EventHandler<String> handler =
        delivery -> {
          done.add(delivery.value());
          var _ = checked(delivery);
        };
    try (Worker _ = lahar.worker(queue, GROUP).onError(errors::add).startAtLeastOnce(handler)) {
      awaitDrained(queue);
    }
    assertThat(done).containsExactly("a1", "b1!", "a2", "b1!", "b1!", "b2");

    done.clear();
    closeLater(
        lahar
            .worker(queue, "most")
            .onError(errors::add)
            .startAtMostOnce(delivery -> {
              checkState(admin.isDrained(queue, "most"));
              handler.handle(delivery);
            }));
    await().until(() -> done.size() == 4);
    assertThat(done).containsExactly("a1", "b1!", "b2", "a2");
    assertThat(lahar.deadLetters(queue, "most").count()).isZero();
  }

  @Test
  public void whatADroppedGroupHadSetAsideIsDeleted() throws IOException {
    QueueRef<String> queue = keyed(RetryPolicy.DEFAULT, 1);
    sendKeyed(queue, "a1", "b1");
    lahar.inTransaction(tx -> {
      List<Delivery<String>> both = tx.take(queue, GROUP).deliveries();
      both.getFirst().retry(HOUR);
      both.getLast().fail("dead");
    });
    Scan ofGroup =
        new Scan().setStartStopRowForPrefixScan(storedState(queue).group(GROUP).rowPrefix());
    try (Table waiting = cluster.connection().getTable(Namespace.DEFAULT.waiting())) {
      assertThat(waiting.getScanner(new Scan(ofGroup))).hasSize(3);
      admin.dropGroup(queue, GROUP);
      await().until(() -> Iterables.isEmpty(waiting.getScanner(new Scan(ofGroup))));
    }
  }

  private QueueRef<String> keyed(RetryPolicy policy, int partitions) {
    QueueRef<String> queue = newQueue(Routing.hash(KEY).partitions(partitions));
    admin.setRetryPolicy(queue, GROUP, policy);
    return queue;
  }

  /** Each value's first letter is its key. */
  private void sendKeyed(QueueRef<String> queue, String... values) {
    lahar.inTransaction(tx ->
        Stream.of(values)
            .forEach(value -> tx.enqueue(queue, Event.of(value).key(KEY, value.substring(0, 1)))));
  }

  /** Returns what the batch handed out. */
  private List<String> takeMarking(
      QueueRef<String> queue, String marked, Consumer<Delivery<String>> mark) {
    return lahar.callInTransaction(tx -> {
      List<String> seen = new ArrayList<>();
      for (Delivery<String> delivery : tx.take(queue, GROUP)) {
        seen.add(delivery.value());
        if (delivery.value().equals(marked)) {
          mark.accept(delivery);
        }
      }
      return seen;
    });
  }

  private void handle(Transaction tx, Delivery<String> delivery) {
    String value = checked(delivery);
    tx.afterCommit(() -> done.add(value));
  }

  private static String checked(Delivery<String> delivery) {
    checkState(!delivery.value().endsWith("!"), "bad %s", delivery.value());
    return delivery.value();
  }
}
