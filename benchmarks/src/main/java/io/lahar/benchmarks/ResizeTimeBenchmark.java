package io.lahar.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.lahar.client.LaharAdmin;
import java.io.IOException;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** How long a resize takes, between 4 and 8 partitions, on a small and a large backlog. */
@Warmup(iterations = 60)
@Measurement(iterations = 20)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
public class ResizeTimeBenchmark extends SingleShots {
  private static final int WARM_UP_EVENTS = 5_000_000;

  @Param({"1000", "5000000"})
  public int backlog;

  private int resizes;

  /** Both sizes write as much in all, so that neither meets a colder server. */
  @Setup
  public void fill() throws IOException {
    startWith(4);
    Payloads payloads = new Payloads(SMALL_EVENT_BYTES);
    lahar.fill(payloads, Math.max(0, WARM_UP_EVENTS - backlog));
    LaharAdmin admin = lahar.client().admin();
    admin.dropQueue(LaharSystem.QUEUE);
    lahar.createQueue(4);
    lahar.fill(payloads, backlog);
  }

  @Benchmark
  public void resizeOnBacklog() {
    resize(resizes++ % 2 == 0 ? 8 : 4);
  }

  @TearDown
  public void checkAndStop() {
    long left =
        lahar.client().admin().describeGroup(LaharSystem.QUEUE, LaharSystem.GROUP).backlog();
    stop();
    checkState(left == backlog, "The backlog has changed to %s.", left);
  }
}
