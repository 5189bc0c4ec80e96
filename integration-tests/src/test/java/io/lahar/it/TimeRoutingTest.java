package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.client.BatchLimits;
import io.lahar.client.DeadLetter;
import io.lahar.client.DeadLetters;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.Handler;
import io.lahar.client.LateEventException;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.TimeRange;
import io.lahar.client.Worker;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.ReadCounter;
import io.lahar.tx.RefusedException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.Test;

/** Buckets of event time: reading a range, late events, and expiry. */
public class TimeRoutingTest extends ClusterTest {
  private static final Duration HOUR = Duration.ofHours(1);
  private static final Routing HOURLY = Routing.time(HOUR).partitions(4);
  private static final Instant START = Instant.parse("2020-01-01T00:00:00Z");

  @Test
  public void aTimeRangeIsReadWithoutScanningTheOthers() {
    QueueRef<String> queue = newQueue(HOURLY);
    for (int hour = 0; hour < 100; hour++) {
      sendAt(queue, hour, 20);
    }
    send(
        queue,
        Stream.of(
            Event.of("late").eventTime(hour(50)),
            Event.of("early").eventTime(hour(50).minusMillis(1))));
    LongAdder packsRead = ReadCounter.watch(EVENTS);
    closeLater(ReadCounter::stopWatching);
    TimeRange range = new TimeRange(hour(50), hour(52));

    assertThat(admin.peek(queue, GROUP, range, BatchLimits.DEFAULT)).hasSize(41);
    assertThat(packsRead.sum()).as("of over 400 packs").isLessThan(30);

    assertThat(takeWithin(queue, range))
        .hasSize(41)
        .contains("late")
        .containsOnly("50", "51", "late");
    assertThat(takeWithin(queue, range)).isEmpty();
    assertThat(takeWithin(queue, new TimeRange(hour(49).plusSeconds(1_800), hour(51))))
        .containsExactly("early");
    assertThat(drain(queue)).hasSize(98 * 20).doesNotContain("50", "51", "late", "early");
  }

  @Test
  public void aWorkerOfAnotherRangeWaitsItsTurnAndThenGetsItsRetriesToo() {
    QueueRef<String> queue = newQueue(HOURLY);
    sendAt(queue, 1, 5);
    lahar.inTransaction(tx -> tx.take(queue, GROUP).forEach(event -> event.retry(Duration.ZERO)));
    sendAt(queue, 0, 30);
    List<String> got = new CopyOnWriteArrayList<>();
    Handler<String> record = (tx, batch) -> tx.afterCommit(() -> got.addAll(batch.values()));
    Worker early =
        closeLater(
            lahar
                .worker(queue, GROUP)
                .name("early")
                .times(TimeRange.before(hour(1)))
                .start(record));
    await().until(() -> early.isDrained() && got.size() == 30);
    List<Throwable> errors = new CopyOnWriteArrayList<>();

    Worker late =
        closeLater(
            lahar
                .worker(queue, GROUP)
                .times(TimeRange.since(hour(1)))
                .onError(errors::add)
                .start(record));
    await()
        .untilAsserted(() ->
            assertThat(errors).singleElement().asString().contains("early", "another time range"));
    assertThat(late.isDrained()).isFalse();
    assertThat(got).containsOnly("0");
    early.close();

    await().until(() -> late.isDrained() && got.size() == 35);
    assertThat(got.subList(30, 35)).containsOnly("1");
  }

  @Test
  public void aRetryComesAlthoughTheNextEventOfItsKeyIsOutsideTheRange() {
    QueueRef<String> queue = newQueue(HOURLY.orderedBy("sensor"));
    send(
        queue,
        IntStream.range(0, 2)
            .mapToObj(hour -> Event.of("" + hour).key("sensor", 1).eventTime(hour(hour))));
    lahar.inTransaction(tx -> tx.take(queue, GROUP).iterator().next().retry(Duration.ZERO));
    TimeRange first = TimeRange.before(hour(1));

    await()
        .until(() ->
            lahar.callInTransaction(tx -> {
              List<Delivery<String>> due =
                  tx.take(queue, GROUP, first, BatchLimits.DEFAULT).deliveries();
              due.forEach(event -> event.retry(Duration.ZERO));
              return !due.isEmpty();
            }));

    await()
        .atMost(Duration.ofSeconds(20))
        .until(() -> takeWithin(queue, first).equals(List.of("0")));
    assertThat(drain(queue)).containsExactly("1");
  }

  @Test
  public void aGroupThatIsReadOnlyByRangesIsEvictedToo() {
    QueueRef<String> queue = newQueue(HOURLY);
    List<Long> writers = IntStream.range(0, 5).mapToObj(hour -> sendAt(queue, hour, 8)).toList();

    IntStream.range(0, 5)
        .forEach(hour ->
            assertThat(takeWithin(queue, new TimeRange(hour(hour), hour(hour + 1)))).hasSize(8));

    await().until(() -> storedState(queue).floor().hasEnded(writers.getLast()));
  }

  @Test
  public void aSlowBatchCommitsAlthoughEventsBehindItKeepExpiring() {
    QueueRef<String> queue = newQueue(Routing.time(Duration.ofSeconds(1)).partitions(1));
    Instant now = Instant.now();
    send(queue, Stream.of(Event.of("slow").eventTime(now)));
    send(
        queue,
        IntStream.range(0, 90)
            .mapToObj(
                second -> Event.of("old").eventTime(now.minus(HOUR).plusSeconds(2 + second))));

    admin.routing(queue, GROUP).expireAfter(HOUR);
    await().until(() -> admin.describeGroup(queue, GROUP).backlog() < 91);

    Worker worker =
        closeLater(
            lahar
                .worker(queue, GROUP)
                .stopAfter(1)
                .start((_, _) -> Thread.sleep(Duration.ofSeconds(3))));

    await().until(() -> worker.finishedEvents() == 1);
    admin.dropQueue(queue);
  }

  @Test
  public void expiryTakesWholeBucketsFromOneGroupAndRefusesLateEvents() {
    QueueRef<String> queue = newQueue(HOURLY);
    admin.createGroup(queue, "other", HOURLY);
    sendAt(queue, 0, 1);
    lahar.inTransaction(tx -> tx.take(queue, GROUP).forEach(event -> event.retry(Duration.ZERO)));
    IntStream.range(0, 3).forEach(hour -> sendAt(queue, hour, 1));

    assertThat(admin.routing(queue, GROUP).expireBefore(hour(1).plusSeconds(1_800)))
        .isEqualTo(hour(1));

    assertThatThrownBy(() -> sendAt(queue, 0, 1))
        .isInstanceOf(LateEventException.class)
        .hasMessageContainingAll(hour(0).toString(), hour(1).toString(), GROUP);
    sendAt(queue, 1, 1);
    assertThat(drain(queue)).containsExactlyInAnyOrder("1", "1", "2");
    await().until(() -> drain(queue).isEmpty() && admin.describeGroup(queue, GROUP).backlog() == 0);
    assertThat(drain(queue, "other")).containsExactlyInAnyOrder("0", "0", "1", "1", "2");
    assertThat(admin.routing(queue, GROUP).expireBefore(hour(-5))).isEqualTo(hour(1));
  }

  @Test
  public void aDeadLetterOfAnExpiredBucketStaysAndIsNotReplayed() {
    QueueRef<String> queue = newQueue(HOURLY);
    IntStream.range(0, 2).forEach(hour -> sendAt(queue, hour, 1));
    lahar.inTransaction(tx -> tx.take(queue, GROUP).forEach(event -> event.fail("planned")));
    DeadLetters<String> dead = lahar.deadLetters(queue, GROUP);
    admin.routing(queue, GROUP).expireBefore(hour(1));

    assertThatThrownBy(() -> dead.replay(dead.stream().map(DeadLetter::id).toList()))
        .isInstanceOf(LateEventException.class);
    assertThat(dead.replayAll()).isOne();

    assertThat(drain(queue)).containsExactly("1");
    assertThat(dead.stream()).map(letter -> letter.event().value()).containsExactly("0");
  }

  @Test
  public void bucketsExpireByThemselvesAndTheirSpaceReturnsWithNoWorker() {
    QueueRef<String> queue = newQueue(Routing.time(Duration.ofSeconds(1)).partitions(4));
    long old = sendAt(queue, 0, 20);
    Instant now = Instant.now();
    long soonOld =
        lahar.callInTransaction(tx -> {
          tx.enqueue(queue, Event.of("soon old").eventTime(now));
          return tx.id();
        });
    send(queue, Stream.of(Event.of("kept").eventTime(now.plus(HOUR))));

    admin.routing(queue, GROUP).expireAfter(Duration.ofSeconds(2));

    await()
        .pollInterval(Duration.ofMillis(500))
        .until(() -> storedState(queue).floor().hasEnded(soonOld));
    await()
        .until(() -> {
          cluster.compact(EVENTS);
          return storedPacksOf(List.of(old, soonOld)).isEmpty();
        });
    admin.routing(queue, GROUP).expireAfter(Duration.ZERO);
    assertThat(admin.describeGroup(queue, GROUP).expiredBefore().orElseThrow()).isAfter(now);
    assertThat(drain(queue)).containsExactly("kept");
  }

  @Test
  public void aTimeInAKeyMeansTheSameHoweverItIsWritten() {
    QueueRef<String> queue = newQueue(Routing.time("at", HOUR).orderedBy("sensor"));
    List<String> times =
        List.of(
            "2020-01-01T05:00:00Z",
            "2020-01-01 06:00+01:00",
            "2020-01-01T10:30:00+0530",
            "2020-01-01 03:00:00.000-02",
            "1577854800",
            "1577854800000");
    send(queue, times.stream().map(time -> Event.of(time).key("at", time).key("sensor", 1)));

    assertThat(takeWithin(queue, new TimeRange(hour(5), hour(5).plusMillis(1)))).isEqualTo(times);
  }

  @Test
  public void onlyATimeGroupHasRangesAndBuckets() {
    QueueRef<String> queue = newOrderedQueue();

    assertThatThrownBy(() -> takeWithin(queue, TimeRange.since(START)))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("not routed by time");
    assertThatThrownBy(() -> admin.routing(queue, GROUP).expireBefore(START))
        .isInstanceOf(RefusedException.class)
        .hasMessageContaining("not routed by time");
  }

  private List<String> takeWithin(QueueRef<String> queue, TimeRange range) {
    return lahar.callInTransaction(
        tx -> tx.take(queue, GROUP, range, BatchLimits.DEFAULT).values());
  }

  /** Returns the id of its transaction. */
  @CanIgnoreReturnValue
  private long sendAt(QueueRef<String> queue, int hour, int events) {
    return lahar.callInTransaction(tx -> {
      IntStream.range(0, events)
          .forEach(
              i -> tx.enqueue(queue, Event.of("" + hour).eventTime(hour(hour).plusSeconds(i))));
      return tx.id();
    });
  }

  private static Instant hour(int number) {
    return START.plus(HOUR.multipliedBy(number));
  }
}
