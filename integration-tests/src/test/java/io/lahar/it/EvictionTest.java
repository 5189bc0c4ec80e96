package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Iterables;
import io.lahar.client.BatchLimits;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.Worker;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.ForeignStore;
import io.lahar.tx.RefusedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.Test;

/** Events leave when every group has finished them, and no sooner. */
public class EvictionTest extends ClusterTest {
  @Test
  public void finishedEventsNeverReachAStoreFile() throws Exception {
    QueueRef<String> queue = newQueue(Routing.spread());
    long writer = sendAndName(queue, "event");
    assertThat(drain(queue)).containsExactly("event");
    await().until(() -> storedState(queue).floor().hasEnded(writer));
    cluster.flush(EVENTS);
    assertThat(storedPacksOf(List.of(writer))).isEmpty();
  }

  @Test
  public void eventsStayUntilTheSlowestGroupHasFinishedThem() throws Exception {
    QueueRef<String> queue = newQueue();
    long writer = sendAndName(queue, "event");
    cluster.compact(EVENTS);
    admin.createGroup(queue, GROUP, Routing.spread());
    admin.createGroup(queue, "slow", Routing.spread().partitions(3));
    assertThat(drain(queue)).containsExactly("event");

    // Creating a group raises the floor as far as it will go.
    admin.createGroup(queue, "dropped", Routing.spread());
    cluster.compact(EVENTS);
    assertThat(drain(queue, "slow")).containsExactly("event");
    admin.dropGroup(queue, "dropped");
    awaitEvicted(writer);
  }

  @Test
  public void aDroppedQueuesSpaceReturns() throws Exception {
    QueueRef<String> queue = newOrderedQueue();
    long writer = sendAndName(queue, "event");
    admin.dropQueue(queue);
    awaitEvicted(writer);
  }

  @Test
  public void f2_f3_anOpenProducerHoldsUpNothingAndItsEventsArriveWhenItCommits() throws Exception {
    QueueRef<String> queue = newOrderedQueue();
    String large = "x".repeat(4 << 20);
    try (ManualTransaction slow = lahar.begin()) {
      slow.enqueue(queue, Event.of("slow"));
      slow.enqueue(queue, Event.of(large));
      assertThat(storedPacksOf(List.of(slow.id()))).isNotEmpty();
      long quick = sendAndName(queue, "quick");

      try (LaharClient restarted = LaharClient.connect(cluster.configuration())) {
        restarted.inTransaction(
            tx -> assertThat(tx.take(queue, GROUP).values()).containsExactly("quick"));
      }
      awaitEvicted(quick);
      slow.commit();
    }
    assertThat(drain(queue)).extracting(String::length).containsExactly(4, large.length());
  }

  @Test
  public void f8_invalidTransactionsAmongCommittedOnesAreSkippedAndEvicted() throws Exception {
    QueueRef<String> queue = newOrderedQueue();
    List<Long> dead = new ArrayList<>();
    List<ManualTransaction> open = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      send(queue, Integer.toString(i));
      open.add(lahar.begin());
      Iterables.getLast(open).enqueue(queue, Event.of("invalid"));
    }
    Collections.shuffle(open, new Random(8));
    for (ManualTransaction tx : open) {
      // Its pack is written, and then the participant fails in a way that cannot be undone.
      tx.join(ForeignStore.broken());
      assertThatThrownBy(tx::commit).isInstanceOf(RefusedException.class);
      dead.add(tx.id());
    }
    assertThat(storedPacksOf(dead)).hasSameElementsAs(dead);
    assertThat(admin.describeGroup(queue, GROUP).backlog()).isEqualTo(50);
    assertThat(take(queue, BatchLimits.ofEvents(25))).isEqualTo(numbers(0, 25));

    cluster.compact(EVENTS);
    assertThat(storedPacksOf(dead)).isEmpty();
    assertThat(drain(queue)).isEqualTo(numbers(25, 50));
  }

  @Test
  public void aWorkerMovesIdleCursorsSoThatTheyHoldNothingBack() throws Exception {
    QueueRef<String> queue = newQueue(Routing.spread());
    Worker worker = closeLater(lahar.worker(queue, GROUP).start((tx, batch) -> {}));
    send(queue, numbers(0, 100));
    await().until(() -> worker.finishedEvents() == 100);
    awaitEvicted(sendAndName(queue, "in one partition of sixteen"));
  }

  private long sendAndName(QueueRef<String> queue, String value) throws IOException {
    try (ManualTransaction tx = lahar.begin()) {
      tx.enqueue(queue, Event.of(value));
      tx.commit();
      assertThat(storedPacksOf(List.of(tx.id()))).isNotEmpty();
      return tx.id();
    }
  }

  private void awaitEvicted(long writer) {
    await()
        .until(() -> {
          cluster.compact(EVENTS);
          return storedPacksOf(List.of(writer)).isEmpty();
        });
  }
}
