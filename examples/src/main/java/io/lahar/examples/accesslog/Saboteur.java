package io.lahar.examples.accesslog;

import io.lahar.client.Batch;
import io.lahar.client.Handler;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes handlers fail halfway through some batches. A real program has no use for it. */
final class Saboteur {
  private static final int BATCHES_PER_FAILURE = 7;

  /** The failure that it causes. */
  static final class PlannedFailure extends Exception {
    PlannedFailure() {
      super("This batch was made to fail.");
    }
  }

  private final AtomicInteger failures = new AtomicInteger();

  <T> Handler<T> wrap(Handler<T> handler) {
    AtomicInteger batches = new AtomicInteger();
    return (tx, batch) -> {
      if (batches.getAndIncrement() % BATCHES_PER_FAILURE == 0) {
        handler.handle(tx, Batch.of(batch.deliveries().subList(0, (batch.size() + 1) / 2)));
        failures.incrementAndGet();
        throw new PlannedFailure();
      }
      handler.handle(tx, batch);
    };
  }

  int failures() {
    return failures.get();
  }
}
