package io.lahar.benchmarks;

import io.lahar.client.Event;
import io.lahar.client.Routing;
import io.lahar.client.Worker;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The bulk workload in each routing. Each iteration runs them all in turn on one server, and
 * reports their rates and those over the entity routing's.
 */
@Warmup(iterations = 1)
@Measurement(iterations = 3)
public class RoutingBenchmark extends SingleShots {

  private static final int EVENT_BYTES = 1024;
  private static final int SUBSCRIBERS_PER_OBJECT = 10;
  private static final int REGIONS = 64;
  private static final String KEY = LaharSystem.KEY;

  /** The entity routing comes first. */
  enum Variant {
    ENTITY,
    RANGES,
    TENANT,
    REGION,
    COORDINATES,
    GRAPH,
    TIME,
    TIME_IN_TEXT
  }

  @Setup
  public void start() throws IOException {
    startWith(QueueSystem.PARTITIONS);
  }

  @Benchmark
  public void route() throws InterruptedException {
    double entity = 0;
    for (Variant variant : Variant.values()) {
      lahar.replaceQueue(routingOf(variant), (event, key) -> withKeys(variant, event, key));
      int deliveries = variant == Variant.GRAPH ? 1 + subscribe() : 1;
      Tally consumed = new Tally();
      try (Worker _ =
              lahar
                  .worker(BulkLoad.CONSUMERS)
                  .start(LaharSystem.counting(consumed, event -> Payloads.nameOf(event.value())));
          BulkLoad load = new BulkLoad(lahar, new Payloads(EVENT_BYTES), deliveries, consumed)) {
        double rate = load.measureRate();
        entity = variant == Variant.ENTITY ? rate : entity;
        Gauges.set(variant.name(), rate, "deliveries/s");
        Gauges.set(variant.name() + " to entity", rate / entity, "times");
      }
    }
  }

  @TearDown
  public void tearDown() {
    stop();
  }

  private static Routing routingOf(Variant variant) {
    return switch (variant) {
      case ENTITY -> Routing.hash(KEY);
      case RANGES ->
          Routing.numberRanges(KEY)
              .boundsFrom(IntStream.range(0, Payloads.KEYS).mapToObj(Integer::toString).toList());
      case TENANT -> Routing.tenant(KEY);
      case REGION ->
          Routing.region(
              KEY,
              IntStream.range(0, REGIONS)
                  .boxed()
                  .collect(
                      Collectors.toMap(
                          String::valueOf, region -> region % QueueSystem.PARTITIONS)));
      case COORDINATES -> Routing.coordinates("lat", "lon");
      case GRAPH -> Routing.graph(KEY);
      case TIME -> Routing.time(Duration.ofMinutes(1));
      case TIME_IN_TEXT -> Routing.time(KEY, Duration.ofMinutes(1));
    };
  }

  private static Event<byte[]> withKeys(Variant variant, Event<byte[]> event, int key) {
    return switch (variant) {
      case ENTITY, RANGES, TENANT, GRAPH -> event.key(KEY, key);
      case REGION -> event.key(KEY, key % REGIONS);
      case COORDINATES ->
          event
              .key("lat", Math.floorDiv(key, 100) * 1.8 - 89.1)
              .key("lon", key % 100 * 3.6 - 178.2);
      case TIME -> event.eventTime(Instant.now());
      case TIME_IN_TEXT -> event.key(KEY, Instant.now().toString());
    };
  }

  /** Returns how many subscribers each object has. */
  private int subscribe() {
    Random random = new Random(1_234_567);
    lahar
        .client()
        .inTransaction(tx -> {
          for (int object = 0; object < Payloads.KEYS; object++) {
            for (int subscriber :
                random.ints(0, Payloads.KEYS).distinct().limit(SUBSCRIBERS_PER_OBJECT).toArray()) {
              tx.subscribe(
                  LaharSystem.QUEUE, Integer.toString(subscriber), Integer.toString(object));
            }
          }
        });
    return SUBSCRIBERS_PER_OBJECT;
  }
}
