package io.lahar.it.support;

import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;

/** Repeats a step on another thread until it is closed. Closing throws what the step threw. */
public final class Background implements AutoCloseable {
  /** The step. */
  public interface Step {
    void run() throws Exception;
  }

  private final AtomicInteger rounds = new AtomicInteger();
  private final FutureTask<Void> loop;
  private volatile boolean closed;

  public Background(Step step) {
    loop =
        new FutureTask<>(() -> {
          while (!closed) {
            step.run();
            rounds.incrementAndGet();
          }
          return null;
        });
    new Thread(loop, "background").start();
  }

  /** Waits for so many more steps. */
  public void awaitRounds(int more) {
    int goal = rounds.get() + more;
    await().until(() -> rounds.get() >= goal || loop.isDone());
  }

  @Override
  public void close() throws ExecutionException {
    closed = true;
    Uninterruptibles.getUninterruptibly(loop);
  }
}
