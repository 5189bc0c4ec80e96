package io.lahar.benchmarks;

import java.io.IOException;
import java.util.List;

/** A queue under test, with one group that is routed by key. */
interface QueueSystem extends AutoCloseable {
  int PARTITIONS = 16;

  /** Enqueues the payloads in one transaction. Thread-safe. */
  void produce(List<byte[]> payloads) throws Exception;

  /** Starts consumers, which add each batch to the tally once it has committed. */
  void consume(int consumers, Tally consumed);

  @Override
  void close() throws IOException;
}
