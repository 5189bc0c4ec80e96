package io.lahar.benchmarks;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.List;

/**
 * Three producers of 500 events a transaction, which pause when they are far ahead of the
 * consumers.
 */
final class BulkLoad implements AutoCloseable {
  static final int CONSUMERS = 10;

  private static final int PRODUCERS = 3;
  private static final int EVENTS_PER_TRANSACTION = 500;
  private static final int MOST_EVENTS_AHEAD = 200_000;

  private static final Duration SETTLING = Duration.ofMillis(1_500);
  private static final Duration PERIOD = Duration.ofSeconds(5);

  private final Tally produced = new Tally();
  private final Tally consumed;
  private final Producers producers;

  BulkLoad(QueueSystem queue, int eventBytes, Tally consumed) {
    this(queue, new Payloads(eventBytes), 1, consumed);
  }

  BulkLoad(QueueSystem queue, Payloads payloads, int deliveriesPerEvent, Tally consumed) {
    this.consumed = consumed;
    producers =
        new Producers(
            PRODUCERS,
            () -> {
              consumed.awaitCount(produced.count() - MOST_EVENTS_AHEAD);
              List<byte[]> batch = payloads.next(EVENTS_PER_TRANSACTION);
              queue.produce(batch);
              for (int i = 0; i < deliveriesPerEvent; i++) {
                produced.add(batch);
              }
            });
  }

  /** Lets the load settle, and returns how many events are then consumed in a second. */
  double measureRate() throws InterruptedException {
    Thread.sleep(SETTLING);
    long before = consumed.count();
    Stopwatch time = Stopwatch.createStarted();
    Thread.sleep(PERIOD);
    return (consumed.count() - before) * 1e9 / time.elapsed().toNanos();
  }

  /** Stops producing, and checks that what was produced is consumed once. */
  @Override
  public void close() throws InterruptedException {
    producers.close();
    consumed.awaitSameAs(produced);
  }
}
