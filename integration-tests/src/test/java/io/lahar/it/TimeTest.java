package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.lahar.client.BatchLimits;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.Handler;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import io.lahar.client.ReceivedEvent;
import io.lahar.client.Routing;
import io.lahar.client.Transaction;
import io.lahar.client.Worker;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.ForeignStore;
import io.lahar.it.support.ReadCounter;
import io.lahar.it.support.Rpc;
import io.lahar.tx.ConflictException;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.TransactionIds;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import org.junit.After;
import org.junit.Test;

/** Delays, retention, rewinds, peeks, purges and idempotency keys. */
public class TimeTest extends ClusterTest {
  private static final Duration WEEK = Duration.ofDays(7);

  @After
  public void stopCounting() {
    ReadCounter.stopWatching();
  }

  @Test
  public void delayedEventsComeByTimeAndHoldNothingBack() {
    QueueRef<String> queue = newQueue(Routing.hash("key").partitions(1));
    Instant soon = now().plusSeconds(2);
    lahar.inTransaction(tx -> {
      tx.enqueue(queue, Event.of("third").key("key", 1).deliveryTime(soon.plusMillis(300)));
      tx.enqueue(queue, Event.of("first").key("key", 1).deliveryTime(soon));
      tx.enqueue(queue, Event.of("second").key("key", 1).deliveryTime(soon));
      tx.enqueue(queue, Event.of("never").key("key", 1).delay(WEEK));
      tx.enqueue(queue, Event.of("now").key("key", 1));
    });
    Map<String, Instant> delivered = Collections.synchronizedMap(new LinkedHashMap<>());
    closeLater(
        lahar
            .worker(queue, GROUP)
            .start((tx, batch) ->
                batch.forEach(
                    event -> delivered.put(event.value(), TransactionIds.timeOf(tx.id())))));

    await().until(() -> delivered.size() == 4 && admin.isDrained(queue, GROUP));
    assertThat(delivered.keySet()).containsExactly("now", "first", "second", "third");
    assertThat(delivered.get("first")).isAfterOrEqualTo(soon);
    assertThat(admin.describeGroup(queue, GROUP).delayed()).isOne();
  }

  @Test
  public void eventsDueNextWeekCostAPollNoRead() {
    QueueRef<String> queue = newOrderedQueue();
    lahar.inTransaction(
        tx -> numbers(0, 50_000).forEach(value -> tx.enqueue(queue, Event.of(value).delay(WEEK))));
    send(queue, "now");
    assertThat(take(queue, BatchLimits.ofEvents(1))).containsExactly("now");

    List<Rpc> scans = network.record(Rpc.scanning(Namespace.DEFAULT.waiting()));
    LongAdder packs = ReadCounter.watch(EVENTS);
    assertThat(drain(queue)).isEmpty();
    assertThat(scans).isEmpty();
    assertThat(packs.sum()).isLessThan(5);
  }

  @Test
  public void absurdTimesAreRefused() {
    QueueRef<String> queue = newOrderedQueue();
    assertThatThrownBy(() -> Event.of("").delay(Duration.ofMillis(-1)))
        .hasMessageContaining("from zero to ten years");
    assertThatThrownBy(() -> Event.of("").delay(Duration.ofDays(5_000)))
        .hasMessageContaining("from zero to ten years");
    lahar.inTransaction(tx -> {
      assertThatThrownBy(() -> tx.enqueue(queue, Event.of("far").deliveryTime(Instant.MAX)))
          .isInstanceOf(LimitExceededException.class);
      tx.enqueue(queue, Event.of("past").deliveryTime(Instant.MIN));
    });
    assertThatThrownBy(() -> admin.rewindGroup(queue, GROUP, now().plus(WEEK)))
        .hasMessageContaining("in the future");
    assertThat(drain(queue)).containsExactly("past");
  }

  @Test
  public void retainedEventsAreReplayedAndSkipped() throws IOException {
    QueueRef<String> queue = newOrderedQueue();
    admin.setRetention(queue, WEEK);
    send(queue, "old");
    Instant between = nextMillisecond();
    send(queue, "new");
    Set<String> ids = new HashSet<>();
    lahar.inTransaction(tx -> tx.take(queue, GROUP).forEach(event -> ids.add(event.deliveryId())));
    cluster.compact(EVENTS);

    assertThat(admin.rewindGroup(queue, GROUP, between)).isEmpty();
    assertThat(valuesOf(admin.peek(queue, GROUP, BatchLimits.DEFAULT))).containsExactly("new");
    assertThat(admin.rewindGroup(queue, GROUP, Instant.MIN)).isEmpty();
    assertThat(admin.countSkippedBy(queue, GROUP, between)).isOne();
    lahar.inTransaction(tx ->
        tx.take(queue, GROUP, BatchLimits.ofEvents(1))
            .forEach(event -> ids.add(event.deliveryId())));
    assertThat(ids).hasSize(3);

    admin.skipToEnd(queue, GROUP);
    assertThat(drain(queue)).isEmpty();
    assertThat(valuesOf(admin.peek(queue, BatchLimits.DEFAULT))).containsExactly("old", "new");
    admin.purgeQueue(queue);
    assertThat(admin.peek(queue, BatchLimits.DEFAULT)).isEmpty();
    assertThat(admin.rewindGroup(queue, GROUP, between))
        .hasValueSatisfying(since -> assertThat(since).isAfterOrEqualTo(between));
    assertThat(drain(queue)).isEmpty();
  }

  @Test
  public void aRetentionEndsWithNoClientAtWork() {
    QueueRef<String> queue = newOrderedQueue();
    admin.setRetention(queue, Duration.ofSeconds(2));
    long writer =
        lahar.callInTransaction(tx -> {
          tx.enqueue(queue, Event.of("kept"));
          return tx.id();
        });
    assertThat(drain(queue)).hasSize(1);
    await().until(() -> storedState(queue).floor().hasEnded(writer));
    assertThat(now()).isAfter(TransactionIds.timeOf(writer).plusSeconds(2));
  }

  @Test
  public void aRewindKeepsWaitingEventsThatItDoesNotReplay() {
    QueueRef<String> queue = newOrderedQueue();
    lahar.inTransaction(tx -> tx.enqueue(queue, Event.of("only here").delay(WEEK)));
    assertThat(drain(queue)).isEmpty();
    admin.setRetention(queue, WEEK);
    lahar.inTransaction(tx -> tx.enqueue(queue, Event.of("in the stream too").delay(WEEK)));
    assertThat(drain(queue)).isEmpty();

    admin.rewindGroup(queue, GROUP, Instant.MIN);
    assertThat(drain(queue)).isEmpty();
    assertThat(admin.describeGroup(queue, GROUP).backlog()).isEqualTo(2);
    admin.skipToEnd(queue, GROUP);
    assertThat(admin.describeGroup(queue, GROUP).backlog()).isZero();
  }

  @Test
  public void f23_noPathShowsARolledBackEventAndNoneIsEarly() throws Exception {
    QueueRef<String> queue = newQueue(Routing.spread().partitions(3));
    admin.setRetention(queue, WEEK);
    Random random = new Random(23);
    Set<String> committed = new HashSet<>();
    Multiset<String> finished = ConcurrentHashMultiset.create();
    List<String> early = new CopyOnWriteArrayList<>();
    Handler<String> handler =
        (tx, batch) -> {
          for (Delivery<String> event : batch) {
            if (TransactionIds.timeOf(tx.id()).isBefore(event.eventTime().orElseThrow())) {
              early.add(event.value());
            }
            switch (event.attempt() == 1 ? Integer.parseInt(event.value()) % 5 : -1) {
              case 0 -> event.retry(Duration.ofMillis(50));
              case 1 -> event.fail("planned");
              default -> tx.afterCommit(() -> finished.add(event.value()));
            }
          }
        };
    for (int round = 0; round < 6; round++) {
      try (Worker _ = lahar.worker(queue, GROUP).start(handler)) {
        for (String value : numbers(20 * round, 20 * round + 20)) {
          try (ManualTransaction tx = lahar.begin()) {
            Instant due = TransactionIds.timeOf(tx.id()).plusMillis(random.nextInt(600));
            tx.enqueue(queue, Event.of(value).eventTime(due).deliveryTime(due));
            if (random.nextBoolean()) {
              tx.commit();
              committed.add(value);
            } else {
              // Its pack is written, and stays.
              tx.join(ForeignStore.broken());
              assertThatThrownBy(tx::commit).isInstanceOf(RefusedException.class);
              lahar.tephra().truncateInvalidTx(Set.of(tx.id()));
            }
          }
        }
        List<ReceivedEvent<String>> peeked = admin.peek(queue, BatchLimits.DEFAULT);
        Instant after = now();
        assertThat(peeked)
            .allMatch(event ->
                committed.contains(event.value())
                    && !event.eventTime().orElseThrow().isAfter(after));
      }
    }
    try (Worker _ = lahar.worker(queue, GROUP).start(handler)) {
      await().until(() -> admin.describeGroup(queue, GROUP).backlog() == 0);
    }

    lahar.deadLetters(queue, GROUP).stream()
        .forEach(letter -> finished.add(letter.event().value()));
    assertThat(finished).containsExactlyInAnyOrderElementsOf(committed);
    assertThat(early).isEmpty();
    admin.rewindGroup(queue, GROUP, Instant.MIN);
    assertThat(drain(queue)).containsExactlyInAnyOrderElementsOf(committed);
  }

  @Test
  public void anIdempotencyKeyAddsOneEventToEachQueue() {
    QueueRef<String> queue = newOrderedQueue();
    QueueRef<String> other = newOrderedQueue();
    try (ManualTransaction rolledBack = lahar.begin()) {
      rolledBack.enqueue(queue, Event.of("rolled back").idempotencyKey("1"));
    }
    try (ManualTransaction rival = lahar.begin()) {
      rival.enqueue(queue, Event.of("rival").idempotencyKey("1"));
      lahar.inTransaction(tx -> {
        tx.enqueue(queue, Event.of("first").idempotencyKey("1"));
        tx.enqueue(queue, Event.of("plain"));
        tx.enqueue(queue, Event.of("twice in one").idempotencyKey("1"));
        tx.enqueue(other, Event.of("elsewhere").idempotencyKey("1"));
      });
      assertThatThrownBy(rival::commit).isInstanceOf(ConflictException.class);
    }
    assertThat(drain(queue)).containsExactly("first", "plain");

    lahar.inTransaction(tx ->
        numbers(0, 5_000).forEach(key -> tx.enqueue(queue, Event.of(key).idempotencyKey(key))));
    assertThat(drain(queue)).hasSize(4_999).doesNotContain("1");
    assertThat(drain(other)).containsExactly("elsewhere");
  }

  private Instant now() {
    return TransactionIds.timeOf(lahar.callInTransaction(Transaction::id));
  }

  private Instant nextMillisecond() {
    Instant before = now();
    return await().until(this::now, before::isBefore);
  }

  private static List<String> valuesOf(List<ReceivedEvent<String>> events) {
    return Lists.transform(events, ReceivedEvent::value);
  }
}
