package io.lahar.cli;

import com.google.common.base.Stopwatch;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import io.lahar.tx.RefusedException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Enqueues events in transactions of a given size, one after another. */
final class BatchWriter implements AutoCloseable {
  // The input may be a slow pipe. If this process dies, the lease ends the transaction sooner.
  private static final Duration TIME_LIMIT = Duration.ofDays(1);

  private final LaharClient client;
  private final QueueRef<byte[]> queue;
  private final long batchSize;
  private final Stopwatch age = Stopwatch.createUnstarted();
  private @Nullable ManualTransaction open;
  private long pending;
  private long committed;
  private boolean stopped;

  BatchWriter(LaharClient client, QueueRef<byte[]> queue, long batchSize) {
    this.client = client;
    this.queue = queue;
    this.batchSize = batchSize;
  }

  void add(Event<byte[]> event) {
    if (open == null) {
      open = client.begin(TIME_LIMIT);
      age.reset().start();
    }
    open.enqueue(queue, event);
    if (++pending == batchSize) {
      commit();
    }
  }

  synchronized void commit() {
    if (stopped) {
      throw new RefusedException("The command was stopped.");
    }
    if (open != null) {
      try {
        open.commit();
        committed += pending;
      } finally {
        close();
      }
    }
  }

  /** How long the open transaction has waited, if there is one. */
  Optional<Duration> waiting() {
    return open == null ? Optional.empty() : Optional.of(age.elapsed());
  }

  /** Waits for a commit that is under way, and lets no other start. Any thread may call it. */
  synchronized void stop() {
    stopped = true;
  }

  synchronized long committed() {
    return committed;
  }

  /** Rolls back what is not committed. */
  @Override
  public void close() {
    if (open != null) {
      open.close();
    }
    open = null;
    pending = 0;
  }
}
