package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Multimaps;
import io.lahar.client.BatchLimits;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.GroupDescription;
import io.lahar.client.MissingKeyException;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.RoutingAdmin;
import io.lahar.client.Worker;
import io.lahar.it.support.Background;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.ReadCounter;
import io.lahar.tx.RefusedException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.Test;

/** Tenants take turns, and one can be isolated, paused or purged. */
public class TenantTest extends ClusterTest {
  private static final Routing SHARED = Routing.tenant("tenant").partitions(1);
  private static final int FLOOD = Integer.getInteger("lahar.flood", 100_000);

  @Test
  public void f24_aFloodDoesNotDelayAnotherTenantOfItsPartition() {
    QueueRef<String> queue = newQueue(SHARED);
    send(queue, IntStream.range(0, 10_000).mapToObj(i -> event("idle" + i, i)));
    assertThat(drain(queue)).hasSize(10_000);
    for (int first = 0; first < FLOOD; first += 10_000) {
      sendOf(queue, "A", first, first + 10_000);
    }
    sendOf(queue, "B", 0, 10);

    List<String> got = new ArrayList<>();
    IntStream.range(0, 2).forEach(_ -> got.addAll(take(queue, BatchLimits.DEFAULT)));
    assertThat(got).containsSubsequence(valuesOf("B", 0, 10));
    sendOf(queue, "C", 0, 1);
    IntStream.range(0, 2).forEach(_ -> got.addAll(take(queue, BatchLimits.DEFAULT)));
    assertThat(got).contains("C0");

    got.addAll(drain(queue));
    assertThat(got.stream().filter(value -> value.startsWith("A")).toList())
        .isEqualTo(valuesOf("A", 0, FLOOD));
    assertThat(got).hasSize(FLOOD + 11);
  }

  @Test
  public void aFloodThatWaitedBehindAFailureTakesTurnsToo() {
    QueueRef<String> queue = newQueue(SHARED);
    sendOf(queue, "A", 0, 2_000);
    lahar.inTransaction(tx ->
        tx.take(queue, GROUP, BatchLimits.ofEvents(2_000)).iterator().next().retry(Duration.ZERO));
    await().until(() -> take(queue, BatchLimits.ofEvents(1)).equals(List.of("A0")));
    sendOf(queue, "B", 0, 1);

    assertThat(Stream.generate(() -> take(queue, BatchLimits.ofEvents(1))).limit(2))
        .contains(List.of("B0"));
    assertThat(drain(queue)).isEqualTo(valuesOf("A", 2, 2_000));
  }

  @Test
  public void aFloodOfDelayedEventsTakesTurnsToo() {
    QueueRef<String> queue = newQueue(SHARED);
    send(queue, IntStream.range(0, 60_000).mapToObj(i -> event("A", i).delay(Duration.ofHours(1))));
    sendOf(queue, "B", 0, 1);

    assertThat(List.of(take(queue, BatchLimits.DEFAULT), take(queue, BatchLimits.DEFAULT)))
        .contains(List.of("B0"));
    assertThat(admin.describeGroup(queue, GROUP).delayed()).isLessThan(60_000);
    admin.dropQueue(queue);
  }

  @Test
  public void burstsOfManyTenantsAreReadAFewTimesAtMost() {
    QueueRef<String> queue = newQueue(Routing.tenant("tenant").partitions(4));
    IntStream.range(0, 400).forEach(tenant -> sendOf(queue, tenant + "-", 0, 20));
    LongAdder packsRead = ReadCounter.watch(EVENTS);
    closeLater(ReadCounter::stopWatching);

    int events = 0;
    for (int got = -1; got != 0; events += got) {
      got = take(queue, BatchLimits.ofEvents(40)).size();
    }

    assertThat(events).isEqualTo(8_000);
    assertThat(packsRead.sum()).isLessThan(20 * 400);
  }

  @Test
  public void aTenantIsIsolatedSpreadAndRejoinedLiveAndInOrder() throws Exception {
    QueueRef<String> queue = newQueue(Routing.tenant("tenant").partitions(2));
    RoutingAdmin routing = admin.routing(queue, GROUP);
    AtomicInteger next = new AtomicInteger();
    // By transaction, which is the order of their effects.
    Map<Long, List<Delivery<String>>> batches = new ConcurrentSkipListMap<>();
    Worker worker =
        closeLater(
            lahar
                .worker(queue, GROUP)
                .threads(3)
                .start(
                    (tx, batch) -> tx.afterCommit(() -> batches.put(tx.id(), batch.deliveries()))));

    try (Background producer =
        new Background(() -> {
          int first = next.getAndAdd(10);
          send(
              queue,
              IntStream.range(first, first + 10)
                  .boxed()
                  .flatMap(i ->
                      Stream.of(
                          event("big", i).key("user", i % 40), event("small" + i % 7 + "-", i))));
        })) {
      producer.awaitRounds(5);
      routing.isolate("big");
      assertThat(labelsOf(queue)).hasSize(4).containsOnlyOnce("big");
      producer.awaitRounds(5);
      routing.isolate("big", "user", 3);
      admin.resizeGroup(queue, GROUP, 9);
      assertThat(labelsOf(queue)).hasSize(9).containsSequence("big", "big", "big");
      producer.awaitRounds(20);

      routing.rejoin("big");
      producer.awaitRounds(5);
    }
    await().until(() -> worker.finishedEvents() == 2L * next.get());

    List<Delivery<String>> got = batches.values().stream().flatMap(List::stream).toList();
    assertThat(labelsOf(queue)).hasSize(5).doesNotContain("big");
    assertThat(got).map(Delivery::value).doesNotHaveDuplicates().hasSize(2 * next.get());
    Multimaps.index(got, event -> event.key("tenant").orElseThrow() + event.key("user"))
        .asMap()
        .values()
        .forEach(stream ->
            assertThat(stream).map(event -> Integer.valueOf(event.headers().get("n"))).isSorted());
  }

  @Test
  public void spreadingKeepsTheOrderOfEventsThatWait() {
    QueueRef<String> queue = newQueue(SHARED);
    send(queue, IntStream.range(0, 40).mapToObj(i -> event("big", i).key("user", i % 20)));
    lahar.inTransaction(tx -> tx.take(queue, GROUP).iterator().next().retry(Duration.ofHours(1)));
    send(queue, IntStream.range(40, 60).mapToObj(i -> event("big", i).key("user", i % 20)));
    RoutingAdmin routing = admin.routing(queue, GROUP);
    assertThatThrownBy(() -> routing.isolate("big", "usr", 4))
        .isInstanceOf(MissingKeyException.class)
        .hasMessageContaining("'usr'");

    routing.isolate("big", "user", 4);

    List<Delivery<String>> got = drainDeliveries(queue);
    assertThat(got.stream().map(Delivery::partition).distinct()).hasSize(4);
    assertThat(got)
        .hasSize(57)
        .map(Delivery::value)
        .doesNotContain("big0", "big20", "big40")
        .containsSubsequence("big1", "big21", "big41");
    assertThat(admin.describeGroup(queue, GROUP).retrying()).isEqualTo(3);
    assertThatThrownBy(() -> routing.isolate("big", "page", 2))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("ordered by 'user'");
    assertThatThrownBy(() -> admin.resizeGroup(queue, GROUP, 5))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("at least 6");
  }

  @Test
  public void aPausedTenantGetsNothingNewOrDueUntilItIsResumed() {
    QueueRef<String> queue = newQueue(SHARED);
    RoutingAdmin routing = admin.routing(queue, GROUP);
    sendOf(queue, "A", 0, 2);
    lahar.inTransaction(tx -> tx.take(queue, GROUP).iterator().next().retry(Duration.ZERO));
    routing.pause("A");
    sendOf(queue, "A", 2, 4);
    sendOf(queue, "B", 0, 2);
    List<String> got = new CopyOnWriteArrayList<>();
    Worker worker =
        closeLater(lahar.worker(queue, GROUP).start((_, batch) -> got.addAll(batch.values())));

    await().until(worker::isDrained);
    assertThat(got).isEqualTo(valuesOf("B", 0, 2));
    assertThat(admin.describeGroup(queue, GROUP))
        .returns(Set.of("A"), GroupDescription::pausedTenants)
        .returns(4L, GroupDescription::backlog);

    routing.resume("A");
    await().until(worker::isDrained);
    assertThat(got).containsExactly("B0", "B1", "A0", "A1", "A2", "A3");
  }

  @Test
  public void aPurgeTakesOneTenantFromOneGroup() throws IOException {
    QueueRef<String> queue = newQueue(SHARED);
    admin.createGroup(queue, "other", SHARED);
    send(
        queue,
        Stream.of(
            event("A", 0),
            event("A", 1).delay(Duration.ofHours(1)),
            event("AB", 0).delay(Duration.ofHours(1))));
    lahar.inTransaction(
        tx -> tx.take(queue, GROUP).forEach(event -> event.retry(Duration.ofHours(1))));
    send(queue, Stream.of(event("A", 2), event("B", 0)));
    RoutingAdmin routing = admin.routing(queue, GROUP);
    assertThat(routing.backlogOf("A")).isEqualTo(1);

    routing.purge("A");
    sendOf(queue, "A", 3, 4);
    cluster.compact(EVENTS);

    assertThat(admin.describeGroup(queue, GROUP))
        .returns(3L, GroupDescription::backlog)
        .returns(1L, GroupDescription::delayed);
    assertThat(drain(queue)).containsExactlyInAnyOrder("B0", "A3");
    assertThat(admin.isDrained(queue, GROUP)).isTrue();
    assertThat(drain(queue, "other")).containsExactly("A0", "A2", "B0", "A3");
  }

  @Test
  public void onlyATenantGroupHasTenants() {
    RoutingAdmin routing = admin.routing(newQueue(Routing.hash("tenant")), GROUP);

    for (Consumer<String> call :
        List.<Consumer<String>>of(
            routing::isolate, routing::pause, routing::purge, routing::rejoin)) {
      assertThatThrownBy(() -> call.accept("A"))
          .isInstanceOf(RefusedException.class)
          .hasMessageContaining("not routed by tenant");
    }
  }

  private List<String> labelsOf(QueueRef<String> queue) {
    return admin.describeGroup(queue, GROUP).partitions().stream()
        .map(partition -> partition.label().orElse(""))
        .toList();
  }

  private void sendOf(QueueRef<String> queue, String tenant, int from, int to) {
    send(queue, IntStream.range(from, to).mapToObj(i -> event(tenant, i)));
  }

  private static List<String> valuesOf(String tenant, int from, int to) {
    return numbers(from, to).stream().map(number -> tenant + number).toList();
  }

  private static Event<String> event(String tenant, int number) {
    return Event.of(tenant + number).key("tenant", tenant).header("n", Integer.toString(number));
  }
}
