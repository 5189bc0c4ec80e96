package io.lahar.benchmarks;

import java.io.IOException;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Events a second from 64 threads that each send one and wait for its commit, while consumers keep
 * up.
 */
@State(Scope.Benchmark)
@Fork(1)
@Threads(64)
@Warmup(iterations = 4, time = 10)
@Measurement(iterations = 3, time = 5)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public class SendBenchmark {
  private final Payloads payloads = new Payloads(SingleShots.SMALL_EVENT_BYTES);
  private final Tally produced = new Tally();
  private final Tally consumed = new Tally();
  private Server server;
  private LaharSystem lahar;

  @Setup
  public void start() throws IOException {
    server = new Server();
    lahar = new LaharSystem(server, QueueSystem.PARTITIONS);
    lahar.consume(BulkLoad.CONSUMERS, consumed);
  }

  @Benchmark
  public void send() {
    byte[] payload = payloads.next();
    lahar.client().send(LaharSystem.QUEUE, lahar.eventOf(payload)).join();
    produced.add(1, Payloads.nameOf(payload));
  }

  @TearDown
  public void checkAndStop() throws InterruptedException {
    try (Server _ = server;
        LaharSystem _ = lahar) {
      consumed.awaitSameAs(produced);
    }
  }
}
