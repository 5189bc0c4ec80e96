package io.lahar.it;

import static com.google.common.base.Preconditions.checkState;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ImmutableList;
import io.lahar.client.Codec;
import io.lahar.client.DeadLetter;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.client.RetryPolicy;
import io.lahar.client.Routing;
import io.lahar.it.support.Child;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.TestCluster;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;
import org.junit.Test;

/** F21: events that throw, that cannot be decoded, and that kill the process. */
public class PoisonTest extends ClusterTest {
  private static final int KILLED = 9;

  @Test
  public void f21_threeBadEventsDieAndTheRestSucceed() throws Exception {
    QueueRef<String> queue = newQueue(Routing.hash("key").partitions(2));
    TableName table = newTable();
    admin.setRetryPolicy(
        queue, GROUP, RetryPolicy.DEFAULT.withMaxAttempts(2).withBackoff(Duration.ofMillis(10)));
    Map<Integer, byte[]> bad =
        Map.of(100, Bytes.toBytes("throws"), 200, new byte[] {-1}, 30, Bytes.toBytes("kills"));
    lahar.inTransaction(tx ->
        IntStream.range(0, 500)
            .forEach(i ->
                tx.enqueue(
                    QueueRef.of(queue.name(), Codec.bytes()),
                    Event.of(bad.getOrDefault(i, Bytes.toBytes("good" + i))).key("key", i % 50))));

    int deaths = 0;
    while (!admin.isDrained(queue, GROUP)) {
      try (Child worker =
          new Child(Child.java(PoisonTest.class, cluster.zooKeeper(), queue.name(), table))) {
        await().until(() -> !worker.process().isAlive() || admin.isDrained(queue, GROUP));
        if (!worker.process().isAlive()) {
          assertThat(worker.awaitExit()).as(worker.errors()).isEqualTo(KILLED);
          assertThat(++deaths)
              .as("two attempts, and at most two crashes to find the event")
              .isLessThanOrEqualTo(4);
        }
      }
    }

    lahar.inTransaction(tx ->
        assertThat(ImmutableList.copyOf(tx.table(table).scan(new Scan())))
            .hasSize(497)
            .allMatch(row -> Bytes.toLong(row.value()) == 1));
    assertThat(lahar.deadLetters(queue, GROUP).stream())
        .allMatch(letter -> letter.attempts() == 2)
        .map(DeadLetter::error)
        .satisfiesExactly(
            error -> assertThat(error).contains("process died"),
            error -> assertThat(error).contains("planned"),
            error -> assertThat(error).contains("Cannot decode"));
  }

  /** The worker's process. It takes ZooKeeper, the queue and the table. */
  public static void main(String[] arguments) throws InterruptedException {
    LaharClient lahar =
        LaharClient.builder(TestCluster.clientSettings(arguments[0]))
            .sessionTimeout(Duration.ofSeconds(4))
            .connect();
    lahar
        .worker(QueueRef.of(arguments[1], Codec.text()), GROUP)
        .threads(2)
        .onError(_ -> {})
        .start((tx, batch) -> {
          for (Delivery<String> delivery : batch) {
            checkState(!delivery.value().equals("throws"), "planned");
            if (delivery.value().equals("kills")) {
              Runtime.getRuntime().halt(KILLED);
            }
            tx.table(TableName.valueOf(arguments[2]))
                .increment(Bytes.toBytes(delivery.value()), FAMILY, COLUMN, 1);
          }
        })
        .awaitStop();
  }
}
