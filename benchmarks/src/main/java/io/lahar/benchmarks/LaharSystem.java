package io.lahar.benchmarks;

import com.google.common.collect.ContiguousSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.Handler;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.Worker;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.ToLongFunction;

/** Lahar, through its public API. */
final class LaharSystem implements QueueSystem {
  static final QueueRef<byte[]> QUEUE = QueueRef.of("events", Codec.bytes());
  static final String GROUP = "group";
  static final String KEY = "key";
  private static final BatchLimits LIMITS = BatchLimits.ofEvents(2_000);
  private static final Duration MAX_WAIT = Duration.ofMillis(100);

  /** Gives an event the keys that the group routes on. */
  interface Keying {
    Event<byte[]> apply(Event<byte[]> event, int key);
  }

  private final LaharClient lahar;
  private Keying keying = (event, key) -> event.key(KEY, key);

  LaharSystem(Server server, int partitions) {
    lahar = LaharClient.connect(server.configuration());
    createQueue(partitions);
  }

  void createQueue(int partitions) {
    lahar.admin().createQueue(QUEUE);
    lahar.admin().createGroup(QUEUE, GROUP, Routing.hash(KEY).partitions(partitions));
  }

  /** Call it while nothing is produced. */
  void replaceQueue(Routing routing, Keying keys) {
    keying = keys;
    lahar.admin().dropQueue(QUEUE);
    lahar.admin().createQueue(QUEUE);
    lahar.admin().createGroup(QUEUE, GROUP, routing);
  }

  LaharClient client() {
    return lahar;
  }

  @Override
  public void produce(List<byte[]> payloads) {
    lahar.inTransaction(tx -> payloads.forEach(payload -> tx.enqueue(QUEUE, eventOf(payload))));
  }

  Event<byte[]> eventOf(byte[] payload) {
    return keying.apply(Event.of(payload), Payloads.keyOf(payload));
  }

  /** Commits a backlog, in large transactions. */
  void fill(Payloads payloads, int events) {
    for (List<Integer> batch : Iterables.partition(ContiguousSet.closedOpen(0, events), 10_000)) {
      produce(payloads.next(batch.size()));
    }
  }

  @Override
  public void consume(int consumers, Tally consumed) {
    var _ = worker(consumers).start(counting(consumed, event -> Payloads.nameOf(event.value())));
  }

  Worker.Builder<byte[]> worker(int threads) {
    return lahar.worker(QUEUE, GROUP).threads(threads).limits(LIMITS).maxWait(MAX_WAIT);
  }

  /** Adds each batch to the tally once it has committed. */
  static Handler<byte[]> counting(Tally consumed, ToLongFunction<Delivery<byte[]>> nameOf) {
    return (tx, batch) -> {
      LongSummaryStatistics names = Streams.stream(batch).mapToLong(nameOf).summaryStatistics();
      tx.afterCommit(() -> consumed.add(names.getCount(), names.getSum()));
    };
  }

  @Override
  public void close() {
    lahar.close();
  }
}
