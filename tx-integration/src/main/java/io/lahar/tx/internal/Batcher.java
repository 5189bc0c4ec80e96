package io.lahar.tx.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.ToLongFunction;

/**
 * Lets concurrent callers share one slow step, such as an RPC or a log write.
 *
 * <p>A caller that finds the step idle runs it at once, on its own thread. Those that arrive
 * meanwhile wait, and one of them then runs it for all. One step runs at a time.
 */
public final class Batcher<Q, R> {
  /** Returns one result for each request, in the same order. */
  public interface Step<Q, R> {
    List<R> run(List<Q> requests) throws IOException;
  }

  private record Waiter<Q, R>(
      Q request, CompletableFuture<R> result, CompletableFuture<Void> woken) {}

  private final Step<Q, R> step;
  private final ToLongFunction<Q> weigher;
  private final long maxWeight;
  private final Deque<Waiter<Q, R>> waiting = new ArrayDeque<>();
  private boolean running;

  /** A batch stops growing once its requests weigh {@code maxWeight}. */
  public Batcher(Step<Q, R> step, ToLongFunction<Q> weigher, long maxWeight) {
    this.step = step;
    this.weigher = weigher;
    this.maxWeight = maxWeight;
  }

  /** Waits for the result. If the step fails, every request of its batch fails. */
  public R submit(Q request) throws IOException {
    Waiter<Q, R> self = new Waiter<>(request, new CompletableFuture<>(), new CompletableFuture<>());
    if (!enter(self)) {
      self.woken().join();
    }
    if (!self.result().isDone()) {
      runBatch();
    }
    try {
      return self.result().join();
    } catch (CompletionException e) {
      Throwable cause = requireNonNull(e.getCause());
      Throwables.throwIfInstanceOf(cause, IOException.class);
      Throwables.throwIfUnchecked(cause);
      throw e;
    }
  }

  /** Returns whether the caller is to run the step. */
  private synchronized boolean enter(Waiter<Q, R> waiter) {
    waiting.add(waiter);
    boolean idle = !running;
    running = true;
    return idle;
  }

  // Only the first in line gets here, so its own request is always in the batch.
  private void runBatch() {
    List<Waiter<Q, R>> batch = takeBatch();
    try {
      List<R> results = step.run(batch.stream().map(Waiter::request).toList());
      for (int i = 0; i < batch.size(); i++) {
        batch.get(i).result().complete(results.get(i));
      }
    } catch (Throwable e) {
      batch.forEach(waiter -> waiter.result().completeExceptionally(e));
    }
    passTurn();
    batch.forEach(waiter -> waiter.woken().complete(null));
  }

  private synchronized List<Waiter<Q, R>> takeBatch() {
    List<Waiter<Q, R>> batch = new ArrayList<>();
    for (long weight = 0; weight < maxWeight && !waiting.isEmpty(); ) {
      Waiter<Q, R> next = waiting.remove();
      weight += weigher.applyAsLong(next.request());
      batch.add(next);
    }
    return batch;
  }

  private synchronized void passTurn() {
    Waiter<Q, R> next = waiting.peek();
    if (next == null) {
      running = false;
    } else {
      next.woken().complete(null);
    }
  }
}
