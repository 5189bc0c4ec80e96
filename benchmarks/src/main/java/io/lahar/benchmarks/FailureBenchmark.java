package io.lahar.benchmarks;

import static com.google.common.base.Preconditions.checkState;

import io.lahar.client.Delivery;
import io.lahar.client.Worker;
import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The bulk workload in each way of delivery, with and without failures. Each iteration runs them
 * all in turn on one server, and reports their rates.
 */
@Warmup(iterations = 2)
@Measurement(iterations = 3)
public class FailureBenchmark extends SingleShots {
  private static final int EVENT_BYTES = 1024;
  private static final int ONE_FAILS_IN = 1_000;

  /** A failing event throws on its first attempt, and is retried after the default back-off. */
  enum Variant {
    EXACTLY_ONCE,
    AT_LEAST_ONCE,
    AT_MOST_ONCE,
    EXACTLY_ONCE_FAILING,
    AT_LEAST_ONCE_FAILING
  }

  @Setup
  public void start() throws IOException {
    startWith(QueueSystem.PARTITIONS);
  }

  @Benchmark
  public void deliver() throws InterruptedException {
    for (Variant variant : Variant.values()) {
      Tally consumed = new Tally();
      try (Worker _ = start(variant, consumed);
          BulkLoad load = new BulkLoad(lahar, EVENT_BYTES, consumed)) {
        Gauges.set(variant.name(), load.measureRate(), "events/s");
      }
    }
  }

  @TearDown
  public void tearDown() {
    stop();
  }

  private Worker start(Variant variant, Tally consumed) {
    Worker.Builder<byte[]> worker = lahar.worker(BulkLoad.CONSUMERS).onError(_ -> {});
    return switch (variant) {
      case EXACTLY_ONCE -> worker.start(LaharSystem.counting(consumed, FailureBenchmark::nameOf));
      case EXACTLY_ONCE_FAILING ->
          worker.start(LaharSystem.counting(consumed, FailureBenchmark::nameUnlessFailing));
      case AT_LEAST_ONCE -> worker.startAtLeastOnce(event -> consumed.add(1, nameOf(event)));
      case AT_LEAST_ONCE_FAILING ->
          worker.startAtLeastOnce(event -> consumed.add(1, nameUnlessFailing(event)));
      case AT_MOST_ONCE -> worker.startAtMostOnce(event -> consumed.add(1, nameOf(event)));
    };
  }

  private static long nameOf(Delivery<byte[]> event) {
    return Payloads.nameOf(event.value());
  }

  // By the name's high bits, so that every key has its failures.
  private static long nameUnlessFailing(Delivery<byte[]> event) {
    long name = nameOf(event);
    checkState(
        event.attempt() > 1 || (name >>> Integer.SIZE) % ONE_FAILS_IN != 0,
        "This event was made to fail.");
    return name;
  }
}
