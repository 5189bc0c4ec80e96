package io.lahar.benchmarks;

import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Events a second that are both produced and consumed, by 3 producers and 10 consumers. */
@State(Scope.Benchmark)
@Fork(1)
@Warmup(iterations = 7, time = 10)
@Measurement(iterations = 5, time = 10)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class BulkBenchmark {

  private static final int STEP = 1_000;

  @Param({"lahar", "baseline"})
  public String system;

  @Param("1024")
  public int eventBytes;

  private final Tally consumed = new Tally();
  private Server server;
  private QueueSystem queue;
  private BulkLoad load;
  private long goal;

  @Setup
  public void start() throws IOException {
    server = new Server();
    queue =
        system.equals("lahar")
            ? new LaharSystem(server, QueueSystem.PARTITIONS)
            : new BaselineSystem(server);
    queue.consume(BulkLoad.CONSUMERS, consumed);
    load = new BulkLoad(queue, eventBytes, consumed);
  }

  /** What was consumed between iterations counts for neither. */
  @Setup(Level.Iteration)
  public void startCounting() {
    goal = consumed.count();
  }

  @Benchmark
  @OperationsPerInvocation(STEP)
  public void bulk() throws InterruptedException {
    goal += STEP;
    consumed.awaitCount(goal);
  }

  @TearDown(Level.Iteration)
  public void measureDisk() {
    Gauges.set("disk", server.diskBytes() / 1e6, "MB");
  }

  @TearDown
  public void checkAndStop() throws IOException, InterruptedException {
    try (Server stopped = server;
        QueueSystem closed = queue) {
      load.close();
    }
  }
}
