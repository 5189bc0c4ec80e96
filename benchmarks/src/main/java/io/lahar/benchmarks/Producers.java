package io.lahar.benchmarks;

import com.google.common.util.concurrent.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Threads that repeat a step until they are closed. Closing throws what a step threw. */
final class Producers implements AutoCloseable {
  /** One transaction, with any wait before it. */
  interface Step {
    void run() throws Exception;
  }

  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Future<?>> loops = new ArrayList<>();
  private volatile boolean closed;

  Producers(int count, Step step) {
    for (int i = 0; i < count; i++) {
      loops.add(
          threads.submit(() -> {
            while (!closed) {
              step.run();
            }
            return true;
          }));
    }
  }

  @Override
  public void close() {
    closed = true;
    threads.shutdown();
    loops.forEach(Futures::getUnchecked);
  }
}
