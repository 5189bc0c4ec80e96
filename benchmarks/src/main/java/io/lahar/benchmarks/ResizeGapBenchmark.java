package io.lahar.benchmarks;

import com.google.common.util.concurrent.RateLimiter;
import io.lahar.client.Batch;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The longest time for which any key gets no delivery around a resize, while two workers handle
 * 50,000 events a second. Every transaction has every key.
 */
@Warmup(iterations = 20)
@Measurement(iterations = 20)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class ResizeGapBenchmark extends SingleShots {
  static final String GAP = "gap";
  private static final int KEYS = 250;
  private static final int EVENTS_PER_TRANSACTION = 500;
  private static final double TRANSACTIONS_PER_SECOND = 100;
  private static final List<Integer> SIZES = List.of(7, 2, 5, 4);

  private final AtomicLongArray lastDelivery = new AtomicLongArray(KEYS);
  private final LongAccumulator longestGap = new LongAccumulator(Math::max, 0);
  private Producers producers;
  private int resizes;

  @Setup
  public void startLoad() throws IOException {
    startWith(4);
    LaharClient client = lahar.client();
    for (int i = 0; i < 2; i++) {
      var _ =
          client
              .worker(LaharSystem.QUEUE, LaharSystem.GROUP)
              .threads(4)
              .start((tx, batch) -> note(batch));
    }
    Payloads payloads = new Payloads(SMALL_EVENT_BYTES);
    RateLimiter pace = RateLimiter.create(TRANSACTIONS_PER_SECOND);
    producers =
        new Producers(
            2,
            () -> {
              pace.acquire();
              client.inTransaction(tx -> {
                for (int i = 0; i < EVENTS_PER_TRANSACTION; i++) {
                  tx.enqueue(
                      LaharSystem.QUEUE, Event.of(payloads.next()).key(LaharSystem.KEY, i % KEYS));
                }
              });
            });
  }

  @Setup(Level.Iteration)
  public void letItRun() throws InterruptedException {
    Thread.sleep(Duration.ofSeconds(1).toMillis());
    longestGap.reset();
  }

  /** JMH times the call and the wait until every key flows again. */
  @Benchmark
  public void resizeUnderLoad() throws InterruptedException {
    resize(SIZES.get(resizes++ % SIZES.size()));
    long resized = System.nanoTime();
    while (IntStream.range(0, KEYS).anyMatch(key -> lastDelivery.get(key) - resized < 0)) {
      Thread.sleep(1);
    }
    Gauges.set(GAP, longestGap.get() / 1e6, "ms");
  }

  @TearDown
  public void stopLoad() {
    producers.close();
    stop();
  }

  private void note(Batch<byte[]> batch) {
    long now = System.nanoTime();
    for (Delivery<byte[]> event : batch) {
      int key = Integer.parseInt(event.key(LaharSystem.KEY).orElseThrow());
      longestGap.accumulate(now - lastDelivery.getAndSet(key, now));
    }
  }
}
