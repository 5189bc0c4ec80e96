package io.lahar.benchmarks;

import static com.google.common.base.Preconditions.checkState;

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

  private final Tally produced = new Tally();
  private final Tally consumed;
  private final Producers producers;

  BulkLoad(QueueSystem queue, int eventBytes, Tally consumed) {
    this.consumed = consumed;
    Payloads payloads = new Payloads(eventBytes);
    producers =
        new Producers(
            PRODUCERS,
            () -> {
              consumed.awaitCount(produced.count() - MOST_EVENTS_AHEAD);
              List<byte[]> batch = payloads.next(EVENTS_PER_TRANSACTION);
              queue.produce(batch);
              produced.add(batch);
            });
  }

  /** Stops producing, and checks that what was produced is consumed once. */
  @Override
  public void close() throws InterruptedException {
    producers.close();
    consumed.awaitCount(produced.count());
    checkState(
        consumed.count() == produced.count() && consumed.checksum() == produced.checksum(),
        "What was consumed differs from what was produced.");
  }
}
