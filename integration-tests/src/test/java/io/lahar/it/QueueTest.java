package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.lahar.client.Batch;
import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.ManualTransaction;
import io.lahar.client.MissingKeyException;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.Transaction;
import io.lahar.it.support.Background;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.Ledger;
import io.lahar.it.support.ReadCounter;
import io.lahar.it.support.Rpc;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.tx.ConflictException;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.internal.Namespace;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.hadoop.hbase.TableName;
import org.junit.Test;

/** Enqueueing and taking. */
public class QueueTest extends ClusterTest {
  /** A payload for the JSON codec. */
  public record Order(String customer, long cents) {}

  @Test
  public void anEventArrivesWithAllThatItWasGiven() {
    QueueRef<Order> orders =
        QueueRef.of(newQueue(Routing.hash("customer")).name(), Codec.json(Order.class));
    Order order = new Order("Åsa", 1_999);
    Instant time = Instant.parse("1969-07-20T20:17:40.5Z");
    lahar.inTransaction(tx ->
        tx.enqueue(
            orders,
            Event.of(order)
                .key("customer", "Åsa")
                .key("shop", 7)
                .type("placed")
                .header("trace", "abc")
                .eventTime(time)));

    Delivery<Order> delivery =
        Iterables.getOnlyElement(
            lahar.<Batch<Order>, RuntimeException>callInTransaction(tx -> tx.take(orders, GROUP)));
    assertThat(delivery.value()).isEqualTo(order);
    assertThat(delivery.key("customer")).contains("Åsa");
    assertThat(delivery.key("shop")).contains("7");
    assertThat(delivery.key("other")).isEmpty();
    assertThat(delivery.type()).contains("placed");
    assertThat(delivery.headers()).isEqualTo(Map.of("trace", "abc"));
    assertThat(delivery.eventTime()).contains(time);
    assertThat(delivery.enqueueTime()).isBetween(Instant.now().minusSeconds(300), Instant.now());
  }

  @Test
  public void f4_aBatchThatEndsInsideATransactionLeavesTheRest() {
    QueueRef<String> queue = newOrderedQueue();
    send(queue, numbers(100, 205));
    assertThat(take(queue, BatchLimits.ofEvents(100))).isEqualTo(numbers(100, 200));
    assertThat(take(queue, BatchLimits.ofEvents(100))).isEqualTo(numbers(200, 205));

    send(queue, numbers(100, 205));
    BatchLimits hundredEventsOfBytes = BatchLimits.DEFAULT.withMaxBytes(302);
    assertThat(take(queue, hundredEventsOfBytes)).isEqualTo(numbers(100, 200));
    assertThat(take(queue, hundredEventsOfBytes)).isEqualTo(numbers(200, 205));
    assertThat(take(queue, hundredEventsOfBytes)).isEmpty();
  }

  @Test
  public void theLargestEventPassesAloneAndALargerOneIsRefused() {
    QueueRef<String> queue = newOrderedQueue();
    String largest = "x".repeat(Event.MAX_PAYLOAD_BYTES);
    lahar.inTransaction(tx -> {
      tx.enqueue(queue, Event.of(""));
      assertThatThrownBy(() -> tx.enqueue(queue, Event.of(largest + "x")))
          .isInstanceOf(LimitExceededException.class)
          .hasMessageContaining("8 MiB");
      assertThatThrownBy(() -> tx.enqueue(queue, Event.of("").header("big", "x".repeat(1 << 16))))
          .isInstanceOf(LimitExceededException.class)
          .hasMessageContaining("64 KiB");
      tx.enqueue(queue, Event.of(largest));
      tx.enqueue(queue, Event.of("last"));
    });
    assertThat(take(queue, BatchLimits.DEFAULT)).containsExactly("");
    assertThat(take(queue, BatchLimits.DEFAULT).equals(List.of(largest))).isTrue();
    assertThat(take(queue, BatchLimits.DEFAULT)).containsExactly("last");
  }

  @Test
  public void aProducerMayReuseItsArray() {
    QueueRef<String> queue = newOrderedQueue();
    byte[] reused = {'a'};
    lahar.inTransaction(tx -> {
      tx.enqueue(QueueRef.of(queue.name(), Codec.bytes()), Event.of(reused));
      reused[0] = 'b';
    });
    assertThat(drain(queue)).containsExactly("a");
  }

  @Test
  public void anEventThatLacksARoutingKeyIsRefused() {
    QueueRef<String> queue = newQueue(Routing.hash("user"));
    assertThatThrownBy(() -> send(queue, "keyless"))
        .isInstanceOf(MissingKeyException.class)
        .hasMessageContaining("'user'");
    assertThat(drain(queue)).isEmpty();
  }

  @Test
  public void twoTakesInOneTransactionGetDifferentEventsAndRollBackTogether() {
    QueueRef<String> queue = newOrderedQueue();
    send(queue, numbers(0, 5));
    try (ManualTransaction tx = lahar.begin()) {
      assertThat(tx.take(queue, GROUP, BatchLimits.ofEvents(2)).values()).isEqualTo(numbers(0, 2));
      assertThat(tx.take(queue, GROUP, BatchLimits.ofEvents(2)).values()).isEqualTo(numbers(2, 4));
    }
    assertThat(drain(queue)).isEqualTo(numbers(0, 5));
  }

  @Test
  public void twoClientsOnOneRangeCannotBothCommitAnEvent() {
    QueueRef<String> queue = newOrderedQueue();
    send(queue, "event");
    try (ManualTransaction first = lahar.begin();
        ManualTransaction second = connect().begin()) {
      assertThat(first.take(queue, GROUP).values()).containsExactly("event");
      assertThat(second.take(queue, GROUP).values()).containsExactly("event");
      second.commit();
      assertThatThrownBy(first::commit).isInstanceOf(ConflictException.class);
    }
  }

  @Test
  public void aGroupWithNoKeySpreadsEventsEvenly() {
    QueueRef<String> queue = newQueue(Routing.spread());
    send(queue, numbers(0, 1_600));
    assertThat(admin.describeGroup(queue, GROUP).partitions())
        .hasSize(16)
        .allMatch(partition -> Math.abs(partition.backlog() - 100) < 10);
  }

  @Test
  public void f6_noRolledBackEventIsSeenWhileTheHostMoves() throws Exception {
    QueueRef<String> queue = newOrderedQueue();
    TableName table = newTable();
    List<String> seen = Collections.synchronizedList(new ArrayList<>());
    AtomicInteger committed = new AtomicInteger();
    try (Background consumer = new Background(() -> seen.addAll(take(queue, BatchLimits.DEFAULT)));
        Background producer =
            new Background(() -> {
              send(queue, Integer.toString(committed.getAndIncrement()));
              rollBackAfterWriting(queue, table);
            })) {
      for (int moves = 0; moves < 4; moves++) {
        producer.awaitRounds(20);
        consumer.awaitRounds(1);
        cluster.move(Namespace.DEFAULT.transactions());
      }
    }
    seen.addAll(drain(queue));
    assertThat(seen).isEqualTo(numbers(0, committed.get()));
  }

  @Test
  public void eventsStayExactWhileTheirRegionsSplitAndMove() throws Exception {
    Ledger ledger = newLedger(4);
    ledger.send(lahar, 50, 40);
    closeLater(
        lahar
            .worker(ledger.queue(), GROUP)
            .threads(2)
            .limits(BatchLimits.ofEvents(30))
            .start(ledger::record));
    try (Background producer = new Background(() -> ledger.send(lahar, 1, 5))) {
      for (int partition = 0; partition < 2; partition++) {
        long writer = lahar.callInTransaction(Transaction::id);
        producer.awaitRounds(10);
        // In the middle of a partition, and of what is still to be read.
        cluster.split(
            EVENTS,
            new StoredPartition(currentLayout(ledger.queue()), partition, partition)
                .rowOf(new EventId(writer, 0)));
      }
      cluster.move(EVENTS);
      cluster.move(Namespace.DEFAULT.cursors());
      producer.awaitRounds(10);
    }
    awaitDrained(ledger.queue());
    ledger.assertExact(lahar);
  }

  @Test
  public void aBatchThatSpansRegionsKeepsItsLimitAndLosesNothing() throws Exception {
    // With four partitions or more, each is in one place.
    Routing routing = Routing.hash("key").partitions(4);
    QueueRef<String> queue = newQueue(routing);
    Consumer<List<String>> send =
        values ->
            lahar.inTransaction(
                tx -> values.forEach(value -> tx.enqueue(queue, Event.of(value).key("key", 1))));
    send.accept(numbers(0, 10));
    long between = lahar.callInTransaction(Transaction::id);
    send.accept(numbers(10, 20));
    int partition = routing.partitionOf(Event.of("").key("key", 1));
    cluster.split(
        EVENTS,
        new StoredPartition(currentLayout(queue), partition, partition)
            .rowOf(new EventId(between, 0)));

    assertThat(take(queue, BatchLimits.ofEvents(7))).isEqualTo(numbers(0, 7));
    network.loseReplyTo(Rpc.scanning(EVENTS));
    assertThat(take(queue, BatchLimits.ofEvents(7))).isEqualTo(numbers(7, 14));
    assertThat(drain(queue)).isEqualTo(numbers(14, 20));
  }

  @Test
  public void f9_pollsDoNoMoreWorkAfterALongHistory() {
    QueueRef<String> queue = newOrderedQueue();
    closeLater(lahar.begin()).enqueue(queue, Event.of("old and open"));
    List<LongAdder> counters =
        List.of(ReadCounter.watch(EVENTS), ReadCounter.watch(Namespace.DEFAULT.cursors()));
    closeLater(ReadCounter::stopWatching);
    LongSupplier cellsRead = () -> counters.stream().mapToLong(LongAdder::sumThenReset).sum();

    List<Long> perTenth = new ArrayList<>();
    List<Long> perEmptyPoll = new ArrayList<>();
    for (int tenth = 0; tenth < 10; tenth++) {
      for (int cycle = 0; cycle < 60; cycle++) {
        send(queue, "event");
        try (ManualTransaction undone = lahar.begin()) {
          assertThat(undone.take(queue, GROUP).size()).isOne();
          assertThat(undone.take(queue, GROUP).size()).isZero();
        }
        assertThat(take(queue, BatchLimits.DEFAULT)).hasSize(1);
      }
      perTenth.add(cellsRead.getAsLong());
      assertThat(take(queue, BatchLimits.DEFAULT)).isEmpty();
      perEmptyPoll.add(cellsRead.getAsLong());
    }
    assertThat(perTenth.get(0)).isPositive();
    assertThat(perTenth.get(9)).isLessThanOrEqualTo(perTenth.get(0) * 11 / 10);
    assertThat(perEmptyPoll).allMatch(cells -> cells <= 2);
  }

  // The conflict comes after the transaction's pack has been written.
  private void rollBackAfterWriting(QueueRef<String> queue, TableName table) {
    try (ManualTransaction tx = lahar.begin()) {
      tx.enqueue(queue, Event.of("rolled back"));
      tx.table(table).put(put("row", "loser"));
      write(table, "row", "winner");
      assertThatThrownBy(tx::commit).isInstanceOf(ConflictException.class);
    }
  }

  private long currentLayout(QueueRef<?> queue) {
    return Iterables.getOnlyElement(storedState(queue).activeLayouts()).id();
  }
}
