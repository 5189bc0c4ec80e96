package io.lahar.benchmarks;

import io.lahar.client.Handler;
import io.lahar.client.Worker;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * How long a backlog that was written to 2 partitions takes to drain, with a handler that waits a
 * millisecond for each event and a consumer for each partition. The time includes the resize.
 */
@Warmup(iterations = 1)
@Measurement(iterations = 3)
public class ScaleOutBenchmark extends SingleShots {
  private static final int BACKLOG = 20_000;
  private static final int WARM_UP_ROUNDS = 40;

  @Param({"2", "8"})
  public int partitions;

  /**
   * A handler that waits would take many minutes to warm the JIT, so one that does not goes first.
   */
  @Setup
  public void start() throws IOException, InterruptedException {
    startWith(2);
    for (int round = 0; round < WARM_UP_ROUNDS; round++) {
      fill();
      resizeAndDrain(0);
    }
  }

  @Setup(Level.Iteration)
  public void fill() {
    lahar.client().admin().dropQueue(LaharSystem.QUEUE);
    lahar.createQueue(2);
    lahar.fill(new Payloads(SMALL_EVENT_BYTES), BACKLOG);
  }

  @Benchmark
  public void drainBacklog() throws InterruptedException {
    resizeAndDrain(1);
  }

  private void resizeAndDrain(int millisPerEvent) throws InterruptedException {
    resize(partitions);
    Tally consumed = new Tally();
    Handler<byte[]> slow =
        (tx, batch) -> {
          for (int i = 0; i < batch.size(); i++) {
            Thread.sleep(millisPerEvent);
          }
          tx.afterCommit(() -> consumed.add(batch.values()));
        };
    try (Worker worker =
        lahar
            .client()
            .worker(LaharSystem.QUEUE, LaharSystem.GROUP)
            .threads(partitions)
            .start(slow)) {
      consumed.awaitCount(BACKLOG);
    }
  }

  @TearDown
  public void tearDown() {
    stop();
  }
}
