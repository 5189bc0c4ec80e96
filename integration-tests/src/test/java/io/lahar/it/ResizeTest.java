package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lahar.client.BatchLimits;
import io.lahar.client.Event;
import io.lahar.client.GroupSummary;
import io.lahar.client.LaharAdmin;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import io.lahar.client.RetryPolicy;
import io.lahar.client.Routing;
import io.lahar.client.Worker;
import io.lahar.it.support.Background;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.Ledger;
import io.lahar.it.support.Rpc;
import io.lahar.storage.catalog.Layout;
import io.lahar.tx.ConflictException;
import io.lahar.tx.NotFoundException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.Test;

/** Resizing, pausing and resuming. */
public class ResizeTest extends ClusterTest {
  @Test
  public void f11_keyOrderHoldsThroughResizesUnderLoadWithOpenProducers() throws Exception {
    Ledger ledger = newLedger(4);
    ledger.send(lahar, 40, 100);
    List<Worker> workers =
        Stream.generate(() ->
                connect()
                    .worker(ledger.queue(), GROUP)
                    .threads(2)
                    .limits(BatchLimits.ofEvents(40))
                    .start(ledger::record))
            .limit(2)
            .toList();
    try (Background producer = new Background(() -> ledger.send(lahar, 1, 10))) {
      int before = 4;
      for (int size : List.of(7, 2, 5)) {
        try (ManualTransaction open = lahar.begin()) {
          ledger.enqueue(open, "slow", 20);
          assertThat(admin.resizeGroup(ledger.queue(), GROUP, size)).isEqualTo(before);
          await()
              .until(() ->
                  workers.stream().mapToInt(worker -> worker.partitions().size()).sum() == size);
          producer.awaitRounds(10);
          open.commit();
        }
        before = size;
      }
    }
    awaitDrained(ledger.queue());
    ledger.assertExact(lahar);
  }

  @Test
  public void aResizeWritesNoEventSharesTheBacklogAndLeavesOtherGroupsAlone() {
    QueueRef<String> queue = newQueue(Routing.spread().partitions(2));
    admin.createGroup(queue, "other", Routing.spread().partitions(2));
    send(queue, numbers(0, 800));
    List<Rpc> eventWrites = network.record(Rpc.writingTo(EVENTS));
    try (ManualTransaction other = lahar.begin();
        ManualTransaction inFlight = lahar.begin()) {
      assertThat(other.take(queue, "other").size()).isEqualTo(800);
      assertThat(inFlight.take(queue, GROUP).size()).isEqualTo(800);
      admin.resizeGroup(queue, GROUP, 8);
      other.commit();
      assertThatThrownBy(inFlight::commit).isInstanceOf(ConflictException.class);
    }
    assertThat(eventWrites).isEmpty();
    assertThat(admin.describeGroup(queue, GROUP).partitions())
        .hasSize(8)
        .allMatch(partition -> partition.backlog() > 90);
    send(queue, "new");
    assertThat(drain(queue)).hasSize(801).doesNotHaveDuplicates();
    assertThat(drain(queue, "other")).containsExactly("new");
  }

  @Test
  public void aResizeWaitsForBatchesSoThatNoWorkIsWasted() {
    QueueRef<String> queue = newQueue(Routing.spread().partitions(2));
    AtomicInteger handled = new AtomicInteger();

    closeLater(
        lahar
            .worker(queue, GROUP)
            .threads(3)
            .maxWait(Duration.ZERO)
            .start((tx, batch) -> handled.addAndGet(batch.size())));
    for (int size : List.of(3, 1, 6, 2, 4)) {
      send(queue, numbers(0, 2_000));
      admin.resizeGroup(queue, GROUP, size);
    }
    awaitDrained(queue);
    assertThat(handled).hasValue(10_000);
  }

  @Test
  public void consumersThatIgnoreZooKeeperCannotStarveAResize() throws Exception {
    Ledger ledger = newLedger(64);
    ledger.send(lahar, 20, 100);
    try (Background consumer =
        new Background(() ->
            lahar.inTransaction(tx ->
                ledger.record(tx, tx.take(ledger.queue(), GROUP, BatchLimits.ofEvents(5)))))) {
      for (int size : List.of(512, 3)) {
        consumer.awaitRounds(5);
        admin.resizeGroup(ledger.queue(), GROUP, size);
      }
      consumer.awaitRounds(5);
    }
    closeLater(lahar.worker(ledger.queue(), GROUP).start(ledger::record));
    awaitDrained(ledger.queue());
    ledger.assertExact(lahar);
  }

  @Test
  public void aGroupGoesToTheLargestSizeAndBack() {
    QueueRef<String> queue = newOrderedQueue();
    send(queue, numbers(0, 100));
    admin.resizeGroup(queue, GROUP, Routing.MAX_PARTITIONS);
    send(queue, numbers(100, 200));
    List<String> got = new ArrayList<>(take(queue, BatchLimits.ofEvents(20)));
    admin.resizeGroup(queue, GROUP, 1);
    got.addAll(drain(queue));
    assertThat(got).containsExactlyInAnyOrderElementsOf(numbers(0, 200));
  }

  @Test
  public void aBacklogCostsAboutOneScanForEachOldPartitionAfterAShrink() {
    QueueRef<String> queue = newQueue(Routing.spread().partitions(256));
    send(queue, numbers(0, 20_000));
    admin.resizeGroup(queue, GROUP, 4);
    List<Rpc> scans = network.record(Rpc.scanning(EVENTS));
    assertThat(drain(queue)).hasSize(20_000).doesNotHaveDuplicates();
    assertThat(scans).hasSizeLessThan(1_000);
  }

  @Test
  public void aGroupDoesNotReadWhatItHasUnderItsOwnKeyThroughOtherLayouts() {
    QueueRef<String> queue = newQueue(Routing.hash("page").partitions(64));
    admin.createGroup(queue, "users", Routing.hash("user").partitions(2));
    await()
        .until(() ->
            storedState(queue).activeLayouts().stream()
                .allMatch(layout -> layout.completeAfter() != Layout.UNBOUNDED));
    lahar.inTransaction(tx ->
        numbers(0, 900).forEach(i -> tx.enqueue(queue, Event.of(i).key("user", i).key("page", i))));
    admin.resizeGroup(queue, "users", 32);
    List<Rpc> scans = network.record(Rpc.scanning(EVENTS));
    assertThat(drain(queue, "users")).hasSize(900);
    assertThat(scans).as("far fewer than 32 times 64").hasSizeLessThan(600);
  }

  @Test
  public void afterAHundredResizesAReadIsOneScanOfEachStripeAgain() {
    QueueRef<String> queue = newOrderedQueue();
    for (int i = 0; i < 100; i++) {
      send(queue, Integer.toString(i));
      admin.resizeGroup(queue, GROUP, i % 2 == 0 ? 3 : 1);
    }
    assertThat(drain(queue)).isEqualTo(numbers(0, 100));
    await().until(() -> drain(queue).isEmpty() && storedState(queue).layouts().size() == 1);

    send(queue, "event");
    List<Rpc> scans = network.record(Rpc.scanning(EVENTS));
    assertThat(take(queue, BatchLimits.DEFAULT)).containsExactly("event");
    assertThat(scans).hasSize(4);
  }

  @Test
  public void twoResizesAtOnceEndInOneSizeAndEachSaysWhatItChanged() {
    QueueRef<String> queue = newQueue(Routing.spread().partitions(2));
    LaharAdmin other = connect().admin();
    CompletableFuture<Integer> toFive =
        CompletableFuture.supplyAsync(() -> other.resizeGroup(queue, GROUP, 5));
    int beforeNine = admin.resizeGroup(queue, GROUP, 9);

    assertThat(
            List.of(
                toFive.join(), beforeNine, admin.listGroups(queue).get(0).routing().partitions()))
        .isIn(List.of(2, 5, 9), List.of(9, 2, 5));
  }

  @Test
  public void aUsersPauseLastsThroughAResizeAndARestart() {
    QueueRef<String> queue = newQueue(Routing.spread().partitions(2));
    Worker first = lahar.worker(queue, GROUP).start((tx, batch) -> {});
    admin.pauseGroup(queue, GROUP);
    send(queue, numbers(0, 10));
    admin.resizeGroup(queue, GROUP, 3);
    await().until(() -> first.partitions().size() == 3);
    first.close();
    Worker second = connect().worker(queue, GROUP).start((tx, batch) -> {});
    await()
        .during(Duration.ofSeconds(1))
        .until(() -> second.partitions().size() == 3 && second.finishedEvents() == 0);
    assertThat(drain(queue)).isEmpty();
    assertThat(admin.listGroups(queue).get(0).paused()).isTrue();

    admin.resumeGroup(queue, GROUP);
    await().until(() -> second.finishedEvents() == 10);
  }

  @Test
  public void aBadSizeOrGroupChangesNothing() {
    QueueRef<String> queue = newQueue(Routing.spread().partitions(2));
    for (int size : List.of(-1, 0, 4_097)) {
      assertThatThrownBy(() -> admin.resizeGroup(queue, GROUP, size))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContaining("from 1 to 4096");
    }
    assertThatThrownBy(() -> admin.resizeGroup(queue, "absent", 3))
        .isInstanceOf(NotFoundException.class);
    assertThatThrownBy(() -> admin.pauseGroup(queue, "absent"))
        .isInstanceOf(NotFoundException.class);
    assertThat(admin.listGroups(queue))
        .containsExactly(
            new GroupSummary(GROUP, Routing.spread().partitions(2), false, RetryPolicy.DEFAULT));
  }
}
