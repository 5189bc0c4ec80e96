package io.lahar.it;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.lahar.client.Batch;
import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import io.lahar.client.ReceivedEvent;
import io.lahar.client.RetryPolicy;
import io.lahar.client.Routing;
import io.lahar.client.Transaction;
import io.lahar.it.support.Child;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.TestCluster;
import io.lahar.storage.catalog.Layout;
import io.lahar.storage.catalog.Records;
import io.lahar.tx.internal.Namespace;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.Test;

/** Subscriptions, and the fan-out of events to them. */
public class GraphTest extends ClusterTest {
  private static final Routing GRAPH = Routing.graph("author").partitions(4);
  private static final int FOLLOWERS = Integer.getInteger("lahar.followers", 20_000);
  private static final int KILLED = 9;

  @Test
  public void anEventGoesToItsObjectAndEachSubscriberOnceAndToNoOtherGroupTwice() {
    QueueRef<String> queue = newQueue(GRAPH);
    admin.createGroup(queue, "twin", GRAPH);
    subscribe(queue, "ann", List.of("bob", "cy"));
    send(queue, Stream.of(post("ann", "1"), post("bob", "2"), post("ann", "3")));

    List<Delivery<String>> got = drainDeliveries(queue);
    admin.createGroup(queue, "later", Routing.spread().partitions(1));

    assertThat(got)
        .map(GraphTest::describe)
        .containsExactlyInAnyOrder("1", "2", "3", "1>bob", "3>bob", "1>cy", "3>cy")
        .containsSubsequence("1>bob", "3>bob");
    assertThat(got)
        .allMatch(event ->
            event.partition()
                == GRAPH.partitionOf(
                    post(event.subscriber().or(() -> event.key("author")).orElseThrow(), "")))
        .map(Delivery::deliveryId)
        .doesNotHaveDuplicates();
    assertThat(got.stream().map(event -> event.id() + event.enqueueTime()).distinct()).hasSize(3);
    assertThat(drain(queue, "later")).containsExactly("1", "2", "3");
    assertThat(admin.peek(queue, BatchLimits.DEFAULT)).hasSize(3);
    assertThat(drain(queue, "twin")).hasSize(7);
  }

  @Test
  public void subscriptionsChangeWithTheirTransactions() {
    QueueRef<String> queue = newQueue(GRAPH);
    subscribe(queue, "ann", List.of("leaves", "stays"));
    try (ManualTransaction rolledBack = lahar.begin()) {
      rolledBack.subscribe(queue, "never", "ann");
      rolledBack.unsubscribe(queue, "stays", "ann");
    }
    lahar.inTransaction(tx -> {
      tx.enqueue(queue, post("ann", "1"));
      tx.subscribe(queue, "joins", "ann");
      tx.unsubscribe(queue, "leaves", "ann");
    });

    assertThat(drainDeliveries(queue))
        .map(GraphTest::describe)
        .containsExactlyInAnyOrder("1", "1>stays", "1>joins");
    assertThat(admin.subscribers(queue, "ann")).containsExactlyInAnyOrder("stays", "joins");
  }

  @Test
  public void aRetryOrAReplayOfOneDeliveryRepeatsNoOther() {
    QueueRef<String> queue = newQueue(GRAPH);
    subscribe(queue, "ann", List.of("bob"));
    send(queue, Stream.of(post("ann", "1")));
    lahar.inTransaction(tx -> tx.take(queue, GROUP).forEach(event -> event.fail("planned")));
    assertThat(drainDeliveries(queue)).map(GraphTest::describe).containsExactly("1>bob");

    lahar.deadLetters(queue, GROUP).replayAll();

    assertThat(drainDeliveries(queue)).map(GraphTest::describe).containsExactly("1");
  }

  @Test
  public void aRewindKeepsTheCopiesOfAnEventThatIsNoLongerKept() {
    QueueRef<String> queue = newQueue(Routing.graph("author").partitions(1));
    subscribe(queue, "ann", List.of("bob"));
    send(queue, Stream.of(post("ann", "1")));
    assertThat(take(queue, BatchLimits.DEFAULT)).containsExactly("1");

    admin.rewindGroup(queue, GROUP, Instant.MIN);

    assertThat(drainDeliveries(queue)).map(GraphTest::describe).containsExactly("1>bob");
  }

  @Test
  public void copiesFollowAGroupIntoAnotherGroupsLayout() {
    QueueRef<String> queue = newQueue(GRAPH.partitions(1));
    admin.createGroup(queue, "other", GRAPH);
    await()
        .until(() ->
            storedState(queue).activeLayouts().stream()
                .allMatch(layout -> layout.completeAfter() != Layout.UNBOUNDED));
    subscribe(queue, "ann", List.of("bob"));
    send(queue, Stream.of(post("ann", "1")));
    assertThat(take(queue, BatchLimits.DEFAULT)).containsExactly("1");

    admin.resizeGroup(queue, GROUP, GRAPH.partitions());

    assertThat(drainDeliveries(queue)).map(GraphTest::describe).containsExactly("1>bob");
  }

  @Test
  public void aBadEventWithManySubscribersIsNoOutage() {
    QueueRef<String> queue = newQueue(GRAPH);
    admin.setRetryPolicy(queue, GROUP, RetryPolicy.DEFAULT.withMaxAttempts(1));
    subscribe(queue, "ann", numbers(0, 12));
    send(queue, Stream.of(post("ann", "bad")));

    closeLater(
        lahar.worker(queue, GROUP).onError(_ -> {}).startAtLeastOnce(_ -> checkState(false)));

    await().until(() -> lahar.deadLetters(queue, GROUP).count() == 13);
  }

  @Test
  public void aDroppedQueuesSubscriptionsGo() {
    QueueRef<String> queue = newQueue();
    subscribe(queue, "ann", List.of("bob"));
    Scan rows = new Scan().setStartStopRowForPrefixScan(Records.prefixOf(storedState(queue).id()));
    Callable<Boolean> anyLeft =
        () -> {
          try (Table table = cluster.connection().getTable(Namespace.DEFAULT.routing());
              ResultScanner found = table.getScanner(rows)) {
            return found.next() != null;
          }
        };
    await().until(anyLeft);

    admin.dropQueue(queue);
    admin.createQueue(queue);

    assertThat(admin.subscribers(queue, "ann")).isEmpty();
    await().until(() -> !anyLeft.call());
  }

  @Test
  public void f25_aLargeFanOutSurvivesAKillAndHoldsUpNoSmallPost() throws Exception {
    QueueRef<String> queue = newQueue(Routing.graph("author").partitions(1));
    TableName table = newTable();
    subscribe(queue, "star", numbers(0, FOLLOWERS));
    subscribe(queue, "ann", List.of("7", "star"));
    assertThat(
            admin
                .subscribers(queue, "star")
                .sorted(Comparator.comparing(Integer::valueOf))
                .toList())
        .isEqualTo(numbers(0, FOLLOWERS));
    send(queue, Stream.of(post("star", "large"), post("star", "next"), post("ann", "small")));

    assertThat(admin.peek(queue, GROUP, BatchLimits.DEFAULT))
        .map(ReceivedEvent::value)
        .containsExactly("large", "next", "small");

    try (Child worker =
        new Child(
            Child.java(GraphTest.class, cluster.zooKeeper(), queue.name(), table, FOLLOWERS / 2))) {
      assertThat(worker.awaitExit()).as(worker.errors()).isEqualTo(KILLED);
    }
    assertThat(effectsIn(table))
        .hasSizeLessThan(FOLLOWERS / 2)
        .contains("small", "small>7", "small>star")
        .doesNotContain("next");
    admin.resizeGroup(queue, GROUP, 3);
    closeLater(
        lahar.worker(queue, GROUP).threads(2).start((tx, batch) -> record(tx, table, batch)));
    awaitDrained(queue);

    List<String> effects = effectsIn(table);
    assertThat(effects).hasSize(2 * FOLLOWERS + 5).doesNotHaveDuplicates();
    Set<String> seen = new HashSet<>();
    for (String effect : effects) {
      assertThat(
              seen.add(effect)
                  && (!effect.startsWith("next") || seen.contains(effect.replace("next", "large"))))
          .as(effect)
          .isTrue();
    }
  }

  /**
   * The worker that dies. It takes ZooKeeper, the queue, the table, and how many events to handle.
   */
  public static void main(String[] arguments) throws InterruptedException {
    LaharClient lahar =
        LaharClient.builder(TestCluster.clientSettings(arguments[0]))
            .sessionTimeout(Duration.ofSeconds(4))
            .connect();
    AtomicInteger left = new AtomicInteger(Integer.parseInt(arguments[3]));
    lahar
        .worker(QueueRef.of(arguments[1], Codec.text()), GROUP)
        .start((tx, batch) -> {
          record(tx, TableName.valueOf(arguments[2]), batch);
          if (left.addAndGet(-batch.size()) <= 0) {
            Runtime.getRuntime().halt(KILLED);
          }
        })
        .awaitStop();
  }

  private static void record(Transaction tx, TableName table, Batch<String> batch) {
    tx.table(table)
        .put(
            put(
                Long.toString(tx.id()),
                Streams.stream(batch).map(GraphTest::describe).collect(Collectors.joining(" "))));
  }

  /** In the order of their transactions. */
  private List<String> effectsIn(TableName table) {
    return lahar.callInTransaction(tx ->
        Streams.stream(tx.table(table).scan(new Scan()))
            .flatMap(row -> Splitter.on(' ').splitToStream(Bytes.toString(row.value())))
            .toList());
  }

  private void subscribe(QueueRef<String> queue, String object, List<String> subscribers) {
    lahar.inTransaction(
        tx -> subscribers.forEach(subscriber -> tx.subscribe(queue, subscriber, object)));
  }

  private static Event<String> post(String author, String text) {
    return Event.of(text).key("author", author);
  }

  private static String describe(Delivery<String> event) {
    return event.value() + event.subscriber().map(subscriber -> ">" + subscriber).orElse("");
  }
}
