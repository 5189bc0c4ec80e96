package io.lahar.benchmarks;

import java.io.IOException;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** What the benchmarks of groups share: a server, and Lahar with one group on it. */
@State(Scope.Benchmark)
@Fork(1)
@BenchmarkMode(Mode.SingleShotTime)
@SuppressWarnings("NullAway.Init") // JMH fills the fields.
public abstract class SingleShots {
  static final int SMALL_EVENT_BYTES = 100;

  private Server server;
  LaharSystem lahar;

  final void startWith(int partitions) throws IOException {
    server = new Server();
    lahar = new LaharSystem(server, partitions);
  }

  final void stop() {
    lahar.close();
    server.close();
  }

  final void resize(int partitions) {
    lahar.client().admin().resizeGroup(LaharSystem.QUEUE, LaharSystem.GROUP, partitions);
  }
}
