package io.lahar.benchmarks;

import com.google.common.primitives.Doubles;
import io.lahar.client.Event;
import io.lahar.client.Routing;
import io.lahar.client.Worker;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.distribution.ZipfDistribution;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Rebalances a group under a flow of Zipf keys, and reports the true share of its busiest partition
 * over the best possible.
 *
 * <p>That is the larger of an equal share and the hottest key's, which no bounds could beat.
 */
@Warmup(iterations = 0)
@Measurement(iterations = 3)
public class RebalanceBenchmark extends SingleShots {
  private static final List<Double> EXPONENTS = List.of(0.8, 0.9, 1.0, 1.2);

  @Setup
  public void start() throws IOException {
    startWith(QueueSystem.PARTITIONS);
  }

  @Benchmark
  public void rebalance() throws InterruptedException {
    for (double exponent : EXPONENTS) {
      // Each iteration has other keys, which hash to other places.
      String prefix = UUID.randomUUID().toString();
      ThreadLocal<ZipfDistribution> ranks =
          ThreadLocal.withInitial(() -> new ZipfDistribution(Payloads.KEYS, exponent));
      Routing even = Routing.hash(LaharSystem.KEY);
      lahar.replaceQueue(
          even, (event, _) -> event.key(LaharSystem.KEY, prefix + ranks.get().sample()));
      Tally consumed = new Tally();
      try (Worker _ =
              lahar
                  .worker(BulkLoad.CONSUMERS)
                  .start(LaharSystem.counting(consumed, event -> Payloads.nameOf(event.value())));
          BulkLoad load = new BulkLoad(lahar, new Payloads(SMALL_EVENT_BYTES), 1, consumed)) {
        var _ = load.measureRate();
        Routing levelled =
            lahar
                .client()
                .admin()
                .routing(LaharSystem.QUEUE, LaharSystem.GROUP)
                .rebalance()
                .routing();
        Gauges.set("zipf " + exponent + " before", busiestToBest(even, prefix, exponent), "times");
        Gauges.set(
            "zipf " + exponent + " after", busiestToBest(levelled, prefix, exponent), "times");
      }
    }
  }

  @TearDown
  public void tearDown() {
    stop();
  }

  private static double busiestToBest(Routing routing, String prefix, double exponent) {
    double[] weights = new double[routing.partitions()];
    for (int rank = 1; rank <= Payloads.KEYS; rank++) {
      weights[routing.partitionOf(Event.of("").key(LaharSystem.KEY, prefix + rank))] +=
          Math.pow(rank, -exponent);
    }
    return Doubles.max(weights) / Math.max(1, DoubleStream.of(weights).sum() / weights.length);
  }
}
