package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.lahar.client.Batch;
import io.lahar.client.BatchLimits;
import io.lahar.client.DeadLetter;
import io.lahar.client.Delivery;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.client.RetryPolicy;
import io.lahar.client.Routing;
import io.lahar.client.StopWorkerException;
import io.lahar.client.Worker;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.Database;
import io.lahar.it.support.Rpc;
import io.lahar.tx.internal.Namespace;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.Before;
import org.junit.ClassRule;
import org.junit.Test;

/**
 * A handler's work takes effect once in an SQL database, whatever happens between the two commits.
 */
public class JdbcSinkTest extends ClusterTest {
  @ClassRule public static final Database DATABASE = new Database();

  private final String table = newName();
  private final List<Throwable> errors = new CopyOnWriteArrayList<>();
  private final QueueRef<String> queue = newQueue(Routing.hash("key").partitions(1));

  @Before
  public void createTable() throws SQLException {
    DATABASE.execute("CREATE TABLE " + table + " (place SERIAL, payload VARCHAR(20))");
  }

  @Test
  public void aCrashBetweenTheCommitsASmallerBatchAndAResizeDoubleNothing() throws Exception {
    sendKeyed(numbers(0, 100));
    LaharClient doomed = connectImpatient();
    network.cutBefore(Rpc.writingTo(Namespace.DEFAULT.cursors()));
    try (Worker _ =
        doomed
            .worker(queue, GROUP)
            .onError(errors::add)
            .startJdbc(
                DATABASE.source(),
                (database, batch) -> {
                  insert(database, batch);
                  batch.deliveries().getFirst().fail("rejected");
                })) {
      await().until(() -> applied().size() == 100 && !errors.isEmpty());
    }
    network.heal();
    assertThat(admin.describeGroup(queue, GROUP).backlog()).isEqualTo(100);

    admin.resizeGroup(queue, GROUP, 3);
    sendKeyed(numbers(100, 120));
    drainInBatchesOf(7);
    assertThat(applied()).containsExactlyInAnyOrderElementsOf(numbers(0, 120));
    assertThat(lahar.deadLetters(queue, GROUP).stream().map(DeadLetter::error))
        .containsExactly("rejected");
    assertThat(recordedIds()).isEmpty();
  }

  @Test
  public void aWorkerThatWakesAfterItsBatchWasFinishedAndForgottenAppliesNothing()
      throws Exception {
    sendKeyed(numbers(0, 10));
    CountDownLatch frozen = new CountDownLatch(1);
    CompletableFuture<Void> thaw = new CompletableFuture<>();
    Worker late =
        closeLater(
            lahar
                .worker(queue, GROUP)
                .maxBatchTime(Duration.ofSeconds(1))
                .onError(errors::add)
                .startJdbc(
                    DATABASE.source(),
                    (database, batch) -> {
                      frozen.countDown();
                      thaw.join();
                      insert(database, batch);
                    }));
    frozen.await();
    try (Worker _ = connect().worker(queue, GROUP).startJdbc(DATABASE.source(), this::insert)) {
      awaitDrained(queue);
    }
    assertThat(recordedIds()).isEmpty();

    thaw.complete(null);
    late.close();
    assertThat(applied()).containsExactlyInAnyOrderElementsOf(numbers(0, 10));
  }

  @Test
  public void retriesApplyOnceAndReplaysAndRewindsApplyAgain() throws Exception {
    admin.setRetention(queue, Duration.ofDays(1));
    admin.setRetryPolicy(queue, GROUP, RetryPolicy.DEFAULT.withMaxAttempts(1));
    sendKeyed(List.of("retried", "too long for its column to hold", "good"));
    try (Worker _ =
        lahar
            .worker(queue, GROUP)
            .onError(errors::add)
            .startJdbc(
                DATABASE.source(),
                (database, batch) -> {
                  for (Delivery<String> event : batch) {
                    if (event.value().equals("retried") && event.attempt() == 1) {
                      event.retry(Duration.ZERO);
                    } else {
                      insert(database, Batch.of(List.of(event)));
                    }
                  }
                })) {
      awaitDrained(queue);
    }
    assertThat(applied()).containsExactlyInAnyOrder("retried", "good");

    DATABASE.execute("ALTER TABLE " + table + " ALTER COLUMN payload SET DATA TYPE VARCHAR(100)");
    assertThat(lahar.deadLetters(queue, GROUP).replayAll()).isOne();
    drainInBatchesOf(10);
    assertThat(applied()).hasSize(3);

    admin.rewindGroup(queue, GROUP, Instant.MIN);
    drainInBatchesOf(10);
    assertThat(applied()).hasSize(6);
  }

  @Test
  public void aHandlerCannotCommitByItself() throws Exception {
    sendKeyed(List.of("event"));
    Worker worker =
        lahar
            .worker(queue, GROUP)
            .onError(errors::add)
            .startJdbc(
                DATABASE.source(),
                (database, batch) -> {
                  insert(database, batch);
                  database.commit();
                });
    assertThatThrownBy(worker::awaitStop)
        .isInstanceOf(StopWorkerException.class)
        .hasMessageContaining("may not call commit");
    assertThat(applied()).isEmpty();
  }

  private void sendKeyed(List<String> values) {
    lahar.inTransaction(
        tx -> values.forEach(value -> tx.enqueue(queue, Event.of(value).key("key", value))));
  }

  private void drainInBatchesOf(int events) {
    try (Worker _ =
        lahar
            .worker(queue, GROUP)
            .limits(BatchLimits.ofEvents(events))
            .startJdbc(DATABASE.source(), this::insert)) {
      awaitDrained(queue);
    }
  }

  private void insert(Connection database, Batch<String> batch) throws SQLException {
    try (PreparedStatement insert =
        database.prepareStatement("INSERT INTO " + table + " (payload) VALUES (?)")) {
      for (String value : batch.values()) {
        insert.setString(1, value);
        insert.executeUpdate();
      }
    }
  }

  private List<String> applied() throws SQLException {
    return DATABASE.column("SELECT payload FROM " + table + " ORDER BY place");
  }

  private List<String> recordedIds() throws SQLException {
    return DATABASE.column(
        "SELECT delivery_id FROM lahar_applied WHERE group_id = "
            + storedState(queue).group(GROUP).id());
  }
}
