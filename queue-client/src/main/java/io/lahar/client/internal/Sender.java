package io.lahar.client.internal;

import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lahar.client.Event;
import io.lahar.client.QueueRef;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.OutcomeUnknownException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.client.TransactionClient;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Commits the events that callers send without a transaction. Thread-safe.
 *
 * <p>One transaction runs at a time, with all that arrived during the last. So events commit in the
 * order of the calls.
 */
public final class Sender implements AutoCloseable {
  private static final int MOST_HELD_BYTES = 32 << 20;
  private static final int MOST_BYTES_PER_TRANSACTION = 8 << 20;
  private static final int OVERHEAD_BYTES = 512;

  private record Parcel(
      String queue,
      Event<?> event,
      ByteBuffer payload,
      int bytes,
      CompletableFuture<Void> result) {}

  private final TransactionClient transactions;
  private final CatalogCache catalog;

  // Fair, so that small events do not starve a large one.
  private final Semaphore room = new Semaphore(MOST_HELD_BYTES, true);
  private final Deque<Parcel> waiting = new ArrayDeque<>();
  private @Nullable Thread thread;
  private boolean closed;
  private OptionalLong inDoubt = OptionalLong.empty();

  Sender(TransactionClient transactions, CatalogCache catalog) {
    this.transactions = transactions;
    this.catalog = catalog;
  }

  public <T> CompletableFuture<Void> send(QueueRef<T> queue, Event<T> event) {
    Parcel parcel;
    try {
      ByteBuffer payload = EventWriter.payloadOf(queue, event);
      parcel =
          new Parcel(
              queue.name(), event, payload, weightOf(event, payload), new CompletableFuture<>());
      awaitRoom(parcel.bytes());
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
    add(parcel);
    return parcel.result();
  }

  /** Waits until every event that was sent has committed or failed. */
  @Override
  public void close() {
    Thread running;
    synchronized (this) {
      closed = true;
      running = thread;
      notifyAll();
    }
    if (running != null) {
      Uninterruptibles.joinUninterruptibly(running);
    }
  }

  private void awaitRoom(int bytes) {
    Duration timeout = transactions.cluster().settings().timeout();
    if (!Uninterruptibles.tryAcquireUninterruptibly(room, bytes, timeout)) {
      throw new ClusterUnavailableException(
          "The event was not sent: earlier ones have filled the client's 32 MiB for "
              + timeout.toSeconds()
              + " s.",
          null);
    }
  }

  private synchronized void add(Parcel parcel) {
    if (closed) {
      room.release(parcel.bytes());
      throw new IllegalStateException("The client is closed.");
    }
    waiting.add(parcel);
    thread =
        thread == null
            ? Thread.ofPlatform().name("lahar-sender").daemon().start(this::run)
            : thread;
    notifyAll();
  }

  private void run() {
    for (List<Parcel> batch = nextBatch(); !batch.isEmpty(); batch = nextBatch()) {
      List<Optional<Throwable>> failures;
      try {
        failures = commit(batch);
      } catch (RuntimeException | Error e) {
        inDoubt =
            e instanceof OutcomeUnknownException unknown
                ? OptionalLong.of(unknown.transactionId())
                : inDoubt;
        failures = Collections.nCopies(batch.size(), Optional.of(e));
      }
      room.release(batch.stream().mapToInt(Parcel::bytes).sum());
      answer(batch.stream().map(Parcel::result).toList(), failures);
    }
  }

  /** Empty once it is closed and nothing is left. */
  private synchronized List<Parcel> nextBatch() {
    while (waiting.isEmpty() && !closed) {
      try {
        wait();
      } catch (InterruptedException _) {
        // Only a close ends the thread.
      }
    }
    List<Parcel> batch = new ArrayList<>();
    for (int bytes = 0;
        !waiting.isEmpty() && bytes < MOST_BYTES_PER_TRANSACTION;
        bytes += batch.getLast().bytes()) {
      batch.add(waiting.remove());
    }
    return batch;
  }

  /** Returns for each event why it was refused, if it was. */
  private List<Optional<Throwable>> commit(List<Parcel> batch) {
    // If it committed after this one had begun, its events could come second.
    inDoubt.ifPresent(id -> {
      var _ = transactions.host().invalidate(id);
    });
    inDoubt = OptionalLong.empty();
    return transactions.run(tx -> {
      EventWriter events = new EventWriter(catalog, tx);
      List<Optional<Throwable>> refusals = new ArrayList<>();
      for (Parcel parcel : batch) {
        try {
          events.add(parcel.queue(), parcel.event(), parcel.payload());
          refusals.add(Optional.empty());
        } catch (RefusedException e) {
          tx.checkOpen();
          refusals.add(Optional.of(e));
        }
      }
      return refusals;
    });
  }

  // On a thread of its own, because what depends on a future may wait for a later send.
  private static void answer(
      List<CompletableFuture<Void>> results, List<Optional<Throwable>> failures) {
    Thread.startVirtualThread(() ->
        Streams.forEachPair(
            results.stream(),
            failures.stream(),
            (result, failure) ->
                failure.ifPresentOrElse(
                    result::completeExceptionally, () -> result.complete(null))));
  }

  private static int weightOf(Event<?> event, ByteBuffer payload) {
    long metadata =
        event.keys().values().stream().mapToLong(key -> key.length).sum()
            + event.headers().values().stream().mapToLong(String::length).sum()
            + Stream.of(event.type(), event.idempotencyKey())
                .flatMap(Optional::stream)
                .mapToLong(String::length)
                .sum();
    return (int) Math.min(MOST_HELD_BYTES, OVERHEAD_BYTES + payload.remaining() + metadata);
  }
}
