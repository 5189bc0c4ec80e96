package io.lahar.it;

import static com.google.common.base.Preconditions.checkState;

import io.lahar.client.Codec;
import io.lahar.client.LaharClient;
import io.lahar.client.PartitionListener;
import io.lahar.client.QueueRef;
import io.lahar.client.Worker;
import io.lahar.it.support.Ledger;
import io.lahar.it.support.TestCluster;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.util.EnvironmentEdgeManager;

/** The other process of {@link ProcessTest}: a worker or a resize. It prints what happens to it. */
public final class GroupProcess {
  static final Duration SESSION_TIMEOUT = Duration.ofSeconds(4);

  private GroupProcess() {}

  /** Takes ZooKeeper, the queue, the group, and then {@code work TABLE} or {@code resize N}. */
  public static void main(String[] arguments) throws Exception {
    LaharClient lahar =
        LaharClient.builder(TestCluster.clientSettings(arguments[0]))
            .sessionTimeout(SESSION_TIMEOUT)
            .lease(Duration.ofSeconds(15))
            .connect();
    QueueRef<String> queue = QueueRef.of(arguments[1], Codec.text());
    if (arguments[3].equals("resize")) {
      lahar.admin().resizeGroup(queue, arguments[2], Integer.parseInt(arguments[4]));
    } else {
      work(lahar.worker(queue, arguments[2]), new Ledger(queue, TableName.valueOf(arguments[4])));
    }
  }

  // The first batch waits for a line on standard input.
  private static void work(Worker.Builder<String> worker, Ledger ledger)
      throws InterruptedException {
    long skewMillis = TimeUnit.MINUTES.toMillis(5);
    EnvironmentEdgeManager.injectEdge(() -> System.currentTimeMillis() + skewMillis);
    AtomicBoolean first = new AtomicBoolean(true);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("terminating")));
    worker
        .name("child")
        .listener(
            new PartitionListener() {
              @Override
              public void gained(Set<Integer> partitions) {
                System.out.println("gained " + partitions);
              }

              @Override
              public void lost(Set<Integer> partitions) {
                System.out.println("lost " + partitions);
              }
            })
        .start((tx, batch) -> {
          ledger.record(tx, batch);
          System.out.println("handling " + tx.id());
          if (first.getAndSet(false)) {
            checkState(System.in.read() >= 0);
          }
        })
        .awaitStop();
  }
}
