package io.lahar.benchmarks;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.Worker;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * What events cost while they wait: many keys that wait for retries, and many events that are due
 * next week.
 */
@Warmup(iterations = 0)
@Measurement(iterations = 1)
public class WaitingBenchmark extends SingleShots {
  private static final int KEYS = 100_000;
  private static final int DELAYED_EVENTS = 1_000_000;
  private static final int EVENTS_PER_TRANSACTION = 10_000;
  private static final int THREADS = 4;
  private static final int SAMPLES = 20;
  private static final Duration RETRY_DELAY = Duration.ofSeconds(20);

  private final Payloads payloads = new Payloads(SMALL_EVENT_BYTES);

  @Setup
  public void start() throws IOException {
    startWith(QueueSystem.PARTITIONS);
  }

  /** Each key has an event that waits for its retry, and another behind that. */
  @Benchmark
  public void waitingKeys() throws InterruptedException {
    Tally marked = new Tally();
    Tally finished = new Tally();
    try (Worker _ =
        lahar
            .worker(THREADS)
            .start((tx, batch) -> {
              for (Delivery<byte[]> event : batch) {
                boolean fails = event.attempt() == 1 && event.type().isPresent();
                if (fails) {
                  event.retry(RETRY_DELAY);
                }
                tx.afterCommit(() -> (fails ? marked : finished).add(1, 0));
              }
            })) {
      send(KEYS, event -> event.type("failing"));
      marked.awaitCount(KEYS);
      send(KEYS, event -> event);
      System.gc();
      Gauges.set(
          "live heap",
          ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6,
          "MB");
      Gauges.set(
          "waiting",
          (double)
              lahar.client().admin().describeGroup(LaharSystem.QUEUE, LaharSystem.GROUP).backlog(),
          "events");
      finished.awaitCount(2L * KEYS);
    }
  }

  @Benchmark
  public void delayedEvents() throws InterruptedException {
    send(DELAYED_EVENTS, event -> event.delay(Duration.ofDays(7)));
    send(1, event -> event);
    Tally finished = new Tally();
    Stopwatch passing = Stopwatch.createStarted();
    try (Worker _ = lahar.worker(THREADS).start(LaharSystem.counting(finished, _ -> 0))) {
      finished.awaitCount(1);
      Gauges.set("first event behind them", (double) passing.elapsed().toMillis(), "ms");
      while (!lahar.client().admin().isDrained(LaharSystem.QUEUE, LaharSystem.GROUP)) {
        Thread.sleep(100);
      }
      long mostLateMillis = 0;
      for (int sample = 1; sample <= SAMPLES; sample++) {
        Stopwatch waited = Stopwatch.createStarted();
        send(1, event -> event.delay(Duration.ofMillis(300)));
        finished.awaitCount(1 + sample);
        mostLateMillis = Math.max(mostLateMillis, waited.elapsed().toMillis() - 300);
      }
      Gauges.set("most late", (double) mostLateMillis, "ms");
    }
  }

  @TearDown
  public void tearDown() {
    stop();
  }

  private void send(int events, UnaryOperator<Event<byte[]>> change) {
    for (List<Integer> keys :
        Iterables.partition(ContiguousSet.closedOpen(0, events), EVENTS_PER_TRANSACTION)) {
      lahar
          .client()
          .inTransaction(tx ->
              keys.forEach(key ->
                  tx.enqueue(
                      LaharSystem.QUEUE,
                      change.apply(Event.of(payloads.next()).key(LaharSystem.KEY, key)))));
    }
  }
}
