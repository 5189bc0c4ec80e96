package io.lahar.it;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMultimap;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multiset;
import com.google.common.collect.Streams;
import io.lahar.client.BadKeyException;
import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.GroupDescription;
import io.lahar.client.GroupOption;
import io.lahar.client.MissingKeyException;
import io.lahar.client.QueueRef;
import io.lahar.client.Rebalance;
import io.lahar.client.RetryPolicy;
import io.lahar.client.Routing;
import io.lahar.client.RoutingAdmin;
import io.lahar.client.Worker;
import io.lahar.it.support.Background;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.Ledger;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.tx.RefusedException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.junit.Test;

/** Hashes of several keys, ranges of values, co-location, and what a routing refuses. */
public class EntityRoutingTest extends ClusterTest {
  @Test
  public void severalKeysAreHashedTogetherAndNotJustJoined() {
    Routing routing = Routing.hash("shop", "item").partitions(64);
    QueueRef<String> queue = newQueue(routing);
    List<Event<String>> events =
        IntStream.range(0, 200)
            .mapToObj(i -> Event.of("" + i).key("shop", i % 2).key("item", i % 50))
            .toList();
    send(queue, events.stream());

    List<Delivery<String>> got = drainDeliveries(queue);

    assertThat(got)
        .hasSize(200)
        .allMatch(event ->
            event.partition() == routing.partitionOf(events.get(Integer.parseInt(event.value()))));
    assertThat(got.stream().map(Delivery::partition).distinct()).hasSizeGreaterThan(20);
    assertThat(routing.partitionOf(Event.of("").key("shop", "ab").key("item", "c")))
        .isNotEqualTo(routing.partitionOf(Event.of("").key("shop", "a").key("item", "bc")));
  }

  @Test
  public void rangesHoldTheValuesBetweenTheirBounds() {
    QueueRef<String> queue =
        newQueue(Routing.numberRanges("id").bounds(List.of("-5", "20", "100")));
    admin.createGroup(queue, "text", Routing.textRanges("id").bounds(List.of("100", "20")));
    send(
        queue,
        Stream.of("-6", "-5", "19", "20", "99", "100").map(id -> Event.of(id).key("id", id)));

    assertThat(partitionsOf(queue, GROUP))
        .isEqualTo(Map.of("-6", 0, "-5", 1, "19", 1, "20", 2, "99", 2, "100", 3));
    assertThat(partitionsOf(queue, "text"))
        .isEqualTo(Map.of("-6", 0, "-5", 0, "100", 1, "19", 1, "20", 2, "99", 2));
    assertThat(admin.describeGroup(queue, GROUP).partitions())
        .map(partition -> partition.label().orElseThrow())
        .containsExactly("..-5", "-5..20", "20..100", "100..");
  }

  @Test
  public void boundsComeFromASampleOrFromTheQueueAndAResizeCutsThemByLoad() {
    Routing ranges = Routing.numberRanges("id").partitions(4);
    assertThat(ranges.boundsFrom(numbers(0, 100)))
        .isEqualTo(ranges.bounds(List.of("25", "50", "75")));
    QueueRef<String> queue = newQueue();
    assertThatThrownBy(() -> admin.createGroup(queue, GROUP, ranges))
        .isInstanceOf(RefusedException.class)
        .hasMessageContainingAll("'id'", "bounds");

    send(queue, numbers(0, 1_000).stream().map(id -> Event.of(id).key("id", id)));
    admin.createGroup(queue, GROUP, ranges);
    assertThat(backlogsOf(queue)).containsExactly(250L, 250L, 250L, 250L);

    admin.resizeGroup(queue, GROUP, 5);
    assertThat(backlogsOf(queue)).containsExactly(200L, 200L, 200L, 200L, 200L);
    admin.routing(queue, GROUP).setBounds(ranges.bounds(List.of("900")));
    assertThat(backlogsOf(queue)).containsExactly(900L, 100L);
    admin.ensureGroup(queue, GROUP, ranges);
    assertThat(drain(queue)).containsExactlyInAnyOrderElementsOf(numbers(0, 1_000));
  }

  @Test
  public void oneWorkerGetsTheSameKeysFromTwoQueuesInOneTransaction() throws IOException {
    Ledger orders = newLedger(4);
    QueueRef<Integer> payments = QueueRef.of(newName(), Codec.json(Integer.class));
    admin.createQueue(payments);
    admin.createGroup(payments, GROUP, Routing.hash("payer").partitions(4));
    Runnable sendBoth =
        () ->
            lahar.inTransaction(tx -> {
              orders.enqueue(tx, "a", 20);
              IntStream.range(0, 20)
                  .forEach(i -> tx.enqueue(payments, Event.of(i).key("payer", "a" + i)));
            });
    AtomicInteger paid = new AtomicInteger();
    List<Throwable> errors = new CopyOnWriteArrayList<>();
    for (int i = 0; i < 2; i++) {
      closeLater(
          lahar
              .worker(orders.queue(), GROUP)
              .threads(2)
              .onError(errors::add)
              .startWith(
                  payments,
                  GROUP,
                  (tx, first, second) -> {
                    orders.record(tx, first);
                    assertThat(second.values())
                        .map(payer -> "a" + payer)
                        .containsExactlyInAnyOrderElementsOf(
                            Streams.stream(first)
                                .map(order -> order.key(Ledger.KEY).orElseThrow())
                                .toList());
                    tx.afterCommit(() -> paid.addAndGet(second.size()));
                  }));
    }
    IntStream.range(0, 10).forEach(_ -> sendBoth.run());
    await().until(() -> paid.get() == 200);
    assertThat(errors).isEmpty();

    admin.resizeGroup(orders.queue(), GROUP, 7);
    sendBoth.run();
    await()
        .untilAsserted(() ->
            assertThat(errors)
                .isNotEmpty()
                .allMatch(error -> error.getMessage().contains("not routed alike")));
    assertThat(paid).hasValue(200);
    admin.routing(payments, GROUP).setBounds(admin.listGroups(orders.queue()).getFirst().routing());
    await().until(() -> paid.get() == 220);
    orders.assertExact(lahar);
  }

  @Test
  public void aBadEventOfTheSecondQueueBecomesThatGroupsDeadLetter() {
    Routing routing = Routing.hash("key").partitions(1);
    List<QueueRef<String>> queues = List.of(newQueue(routing), newQueue(routing));
    admin.setRetryPolicy(
        queues.getLast(),
        GROUP,
        RetryPolicy.DEFAULT.withMaxAttempts(2).withBackoff(Duration.ofMillis(10)));
    queues.forEach(queue ->
        send(queue, numbers(0, 40).stream().map(value -> Event.of(value).key("key", value))));

    Worker worker =
        closeLater(
            lahar
                .worker(queues.getFirst(), GROUP)
                .onError(_ -> {})
                .startWith(
                    queues.getLast(),
                    GROUP,
                    (_, _, second) -> checkState(!second.values().contains("17"))));

    await().until(worker::isDrained);
    await().until(() -> worker.finishedEvents() == 79);
    assertThat(lahar.deadLetters(queues.getFirst(), GROUP).count()).isZero();
    assertThat(lahar.deadLetters(queues.getLast(), GROUP).stream())
        .map(letter -> letter.event().value() + "/" + letter.attempts())
        .containsExactly("17/2");
  }

  @Test
  public void groupsThatAreRoutedDifferentlyCannotShareAWorker() {
    QueueRef<String> first = newQueue(Routing.hash("key"));
    QueueRef<String> second = newQueue(Routing.tenant("key"));

    assertThatThrownBy(() -> lahar.worker(first, GROUP).startWith(second, GROUP, (_, _, _) -> {}))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("not routed alike");
  }

  @Test
  public void anEventThatDoesNotFitIsRefusedByNameAndNoGroupGetsIt() {
    QueueRef<String> queue = newQueue(Routing.spread());
    Map<String, Routing> groups =
        Map.of(
            "number",
            Routing.numberRanges("id").partitions(1),
            "curve",
            Routing.coordinates("lat", "lon"),
            "map",
            Routing.region("region", Map.of("eu", 0)).crossingTo("to"),
            "time",
            Routing.time("at", Duration.ofHours(1)),
            "tenant",
            Routing.tenant("tenant"));
    groups.forEach((name, routing) -> admin.createGroup(queue, name, routing.partitions(1)));
    Event<String> good =
        Event.of("good")
            .key("id", 1)
            .key("lat", -90.0)
            .key("lon", 180.0)
            .key("region", "eu")
            .key("at", "2027-01-31 09:00+01:00")
            .key("tenant", "");
    Multimap<String, String> bad =
        ImmutableMultimap.<String, String>builder()
            .putAll("id", "1.5", "seven", "99999999999999999999")
            .putAll("lat", "90.01", "NaN", "5f", "51,5")
            .putAll("lon", "-180.5", "1e999")
            .putAll("region", "EU")
            .putAll("to", "mars")
            .putAll(
                "at",
                "2027-01-31T09:00",
                "20270131",
                "31/01/2027",
                "2027-02-30T00:00Z",
                "1800000000000000")
            .putAll("tenant", "t".repeat(1_025))
            .build();

    lahar.inTransaction(tx -> {
      bad.forEach((key, value) ->
          assertThatThrownBy(() -> tx.enqueue(queue, good.key(key, value)))
              .isInstanceOf(BadKeyException.class)
              .hasMessageContainingAll("'" + key + "'", Ascii.truncate(value, 50, "")));
      assertThatThrownBy(() -> tx.enqueue(queue, Event.of("bare")))
          .isInstanceOf(MissingKeyException.class);
      tx.enqueue(queue, good);
    });

    admin
        .listGroups(queue)
        .forEach(group -> assertThat(drain(queue, group.name())).containsExactly("good"));
  }

  @Test
  public void aGroupIsRefusedOverRecentEventsThatDoNotFitUnlessForced() {
    QueueRef<String> queue = newQueue();
    send(queue, Stream.of("eu", "mars").map(region -> Event.of(region).key("region", region)));
    Routing routing = Routing.region("region", Map.of("us", 0, "eu", 1));

    assertThatThrownBy(() -> admin.createGroup(queue, GROUP, routing))
        .isInstanceOf(BadKeyException.class)
        .hasMessageContaining("'mars'");
    admin.createGroup(queue, GROUP, routing, GroupOption.FORCE);

    assertThat(partitionsOf(queue, GROUP)).isEqualTo(Map.of("mars", 0, "eu", 1));
  }

  @Test
  public void f26_steadilyRisingKeysAndTimesAreWrittenToManyRegions() throws IOException {
    List<QueueRef<String>> queues = new ArrayList<>(List.of(newQueue()));
    for (Routing routing : List.of(Routing.hash("id"), Routing.time(Duration.ofHours(1)))) {
      queues.addAll(List.of(newQueue(routing.partitions(1)), newQueue(routing.partitions(16))));
    }
    Routing ranges = Routing.numberRanges("id");
    queues.addAll(
        List.of(newQueue(ranges.partitions(1)), newQueue(ranges.bounds(numbers(-15, 0)))));
    Instant start = Instant.parse("2027-01-31T09:00:00Z");

    for (int round = 0; round < 120; round++) {
      int first = 4 * round;
      lahar.inTransaction(tx ->
          queues.forEach(queue ->
              IntStream.range(first, first + 4)
                  .forEach(id ->
                      tx.enqueue(
                          queue,
                          Event.of("event").key("id", id).eventTime(start.plusMillis(id))))));
    }

    // Other tests split the table, but its first four regions each had a quarter of the salts.
    List<byte[]> rows =
        cluster.rawCells(EVENTS, new Scan().setFilter(new KeyOnlyFilter())).stream()
            .map(CellUtil::cloneRow)
            .toList();
    for (QueueRef<String> queue : queues) {
      long layout = storedState(queue).activeLayouts().getFirst().id();
      Multiset<Integer> quarters =
          rows.stream()
              .filter(row -> StoredPartition.layoutIdOf(row) == layout)
              .map(row -> Byte.toUnsignedInt(row[0]) / 64)
              .collect(ImmutableMultiset.toImmutableMultiset());
      assertThat(quarters.entrySet())
          .as("%s", admin.listGroups(queue))
          .hasSize(4)
          .allMatch(quarter -> quarter.getCount() < quarters.size() / 2);
    }
  }

  @Test
  public void aRebalanceEvensOutZipfKeysLiveAndInOrder() throws Exception {
    Ledger ledger = newLedger(8);
    QueueRef<String> queue = ledger.queue();
    // Account i is in each transaction that has more than i, and so in a share of 1 / (i + 1).
    Runnable sendZipf =
        () ->
            lahar.inTransaction(
                tx -> IntStream.rangeClosed(1, 200).forEach(n -> ledger.enqueue(tx, "a", 200 / n)));
    double topShare = 200.0 / IntStream.rangeClosed(1, 200).map(n -> 200 / n).sum();
    RoutingAdmin routing = admin.routing(queue, GROUP);
    assertThatThrownBy(routing::rebalance)
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("no load");
    sendZipf.run();
    GroupDescription.HotKey hottest =
        admin.describeGroup(queue, GROUP).partitions().stream()
            .flatMap(partition -> partition.hottestKeys().stream())
            .max(Comparator.comparingDouble(GroupDescription.HotKey::share))
            .orElseThrow();
    assertThat(hottest.value()).isEqualTo("a0");
    assertThat(hottest.share()).isCloseTo(topShare, within(1e-9));

    closeLater(lahar.worker(queue, GROUP).threads(2).start(ledger::record));
    awaitDrained(queue);
    cluster.compact(EVENTS);
    Rebalance plan = routing.planRebalance();
    assertThat(plan.before())
        .isEqualTo(
            admin.describeGroup(queue, GROUP).partitions().stream()
                .map(GroupDescription.Partition::share)
                .toList());
    assertThat(admin.listGroups(queue).getFirst().routing()).isNotEqualTo(plan.routing());
    try (Background producer = new Background(sendZipf::run)) {
      assertThat(routing.rebalance().moves()).isTrue();
      producer.awaitRounds(1);
    }
    awaitDrained(queue);
    ledger.assertExact(lahar);

    admin.pauseGroup(queue, GROUP);
    sendZipf.run();
    assertThat(
            (double) Collections.max(backlogsOf(queue))
                / admin.describeGroup(queue, GROUP).backlog())
        .isLessThan(1.25 * topShare)
        .isLessThan(Collections.max(plan.before()));
  }

  @Test
  public void theLoadOfAShortRunIsExact() {
    QueueRef<String> queue = newQueue(Routing.hash("key").partitions(1));
    send(queue, Stream.of("a", "b", "b", "b").map(key -> Event.of(key).key("key", key)));

    IntStream.range(0, 4).forEach(_ -> take(queue, BatchLimits.ofEvents(1)));

    assertThat(admin.describeGroup(queue, GROUP).partitions().getFirst().hottestKeys())
        .containsExactly(
            new GroupDescription.HotKey("b", 0.75), new GroupDescription.HotKey("a", 0.25));
  }

  private Map<String, Integer> partitionsOf(QueueRef<String> queue, String group) {
    return lahar.callInTransaction(tx ->
        Streams.stream(tx.take(queue, group))
            .collect(Collectors.toMap(Delivery::value, Delivery::partition)));
  }

  private List<Long> backlogsOf(QueueRef<String> queue) {
    return admin.describeGroup(queue, GROUP).partitions().stream()
        .map(GroupDescription.Partition::backlog)
        .toList();
  }
}
