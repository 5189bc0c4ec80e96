package io.lahar.client.internal.worker;

import java.time.Duration;

/** Keeps batches small enough to end within their time limit. Thread-safe. */
final class BatchSizer {
  private final int mostEvents;
  private final Duration limit;
  private int maxEvents;

  BatchSizer(int mostEvents, Duration limit) {
    this.mostEvents = mostEvents;
    this.limit = limit;
    maxEvents = mostEvents;
  }

  synchronized int maxEvents() {
    return maxEvents;
  }

  /**
   * After a batch that took too long, it aims at half the limit. It grows back when there is room.
   */
  synchronized void record(int events, Duration took) {
    if (events > 0 && took.compareTo(limit) >= 0) {
      double share = (double) limit.toNanos() / took.toNanos();
      maxEvents = Math.max(1, (int) (events * share / 2));
    } else if (events >= maxEvents && took.multipliedBy(4).compareTo(limit) < 0) {
      maxEvents = Math.min(2 * maxEvents, mostEvents);
    }
  }
}
