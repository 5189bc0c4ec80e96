package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.Event;
import io.lahar.client.LaharClient;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.embedded.EmbeddedCluster;
import io.lahar.it.support.Background;
import io.lahar.it.support.Child;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.Outcome;
import io.lahar.tx.OutcomeUnknownException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** {@code scripts/lahar serve} and {@code demo}, as processes. */
public class ServeTest {
  private static final List<QueueRef<String>> QUEUES =
      List.of(QueueRef.of("left", Codec.text()), QueueRef.of("right", Codec.text()));
  private static final String GROUP = "group";
  private static final int EVENTS_PER_QUEUE = 20;

  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  /** Also T5: Tephra's own log lost commits in this case. */
  @Test
  public void t5_everyAcknowledgedTransactionSurvivesKillsWhole() throws Exception {
    Path data = folder.newFolder("data folder").toPath();
    Set<String> acknowledged = ConcurrentHashMap.newKeySet();
    Set<String> refused = ConcurrentHashMap.newKeySet();
    Map<Long, String> inDoubt = new ConcurrentHashMap<>();
    for (int kills = 0; kills < 2; kills++) {
      try (Child server = serve(data);
          LaharClient lahar =
              LaharClient.builder(EmbeddedCluster.find(data).orElseThrow())
                  .timeout(Duration.ofSeconds(3))
                  .connect()) {
        for (QueueRef<String> queue : QUEUES) {
          lahar.admin().ensureQueue(queue);
          lahar.admin().ensureGroup(queue, GROUP, Routing.spread());
        }
        Background.Step produce =
            () -> {
              String name = UUID.randomUUID().toString();
              try {
                lahar.inTransaction(tx ->
                    QUEUES.forEach(queue ->
                        Collections.nCopies(EVENTS_PER_QUEUE, name)
                            .forEach(value -> tx.enqueue(queue, Event.of(value)))));
                acknowledged.add(name);
              } catch (OutcomeUnknownException e) {
                inDoubt.put(e.transactionId(), name);
              } catch (ClusterUnavailableException e) {
                refused.add(name);
              }
            };
        try (Background first = new Background(produce);
            Background second = new Background(produce);
            Background third = new Background(produce)) {
          first.awaitRounds(100);
          server.kill();
        }
      }
    }

    try (Child server = serve(data);
        LaharClient lahar = LaharClient.connect(EmbeddedCluster.find(data).orElseThrow())) {
      inDoubt.forEach((id, name) ->
          (lahar.outcome(id) == Outcome.COMMITTED ? acknowledged : refused).add(name));
      for (QueueRef<String> queue : QUEUES) {
        Multiset<String> got =
            HashMultiset.create(
                lahar.callInTransaction(
                    tx -> tx.take(queue, GROUP, BatchLimits.ofEvents(1_000_000)).values()));
        assertThat(got.elementSet()).hasSizeGreaterThanOrEqualTo(200).isEqualTo(acknowledged);
        assertThat(got.entrySet())
            .allMatch(transaction -> transaction.getCount() == EVENTS_PER_QUEUE);
      }
      assertThat(refused.size() + inDoubt.size())
          .as("transactions that a kill cut off")
          .isPositive();
    }
  }

  @Test
  public void aServerRefusesASecondAndItsClientsOutlastARestart() throws Exception {
    Path data = folder.getRoot().toPath();
    try (Child first = serve(data);
        Child second = new Child(Child.lahar(data, "serve"));
        LaharClient lahar = LaharClient.connect(EmbeddedCluster.find(data).orElseThrow())) {
      assertThat(first.process().info().command().orElseThrow()).endsWith("java");
      assertThat(second.awaitExit()).isOne();
      assertThat(second.errors()).contains("already running");
      lahar.admin().createQueue(QUEUES.get(0));

      first.signal("TERM");
      assertThat(first.awaitExit()).isEqualTo(143);
      assertThat(first.errors()).isEmpty();
      assertThat(EmbeddedCluster.find(data)).isEmpty();
      try (Child restarted = serve(data)) {
        assertThat(lahar.admin().listQueues()).containsExactly("left");
      }
    }
  }

  @Test
  public void aProducerWithNoLocaleReadsUtf8AndSaysOnASignalWhatItCommitted() throws Exception {
    Path data = folder.getRoot().toPath();
    QueueRef<String> queue = QUEUES.get(0);
    try (Child server = serve(data);
        LaharClient lahar = LaharClient.connect(EmbeddedCluster.find(data).orElseThrow())) {
      lahar.admin().createQueue(queue);
      lahar.admin().createGroup(queue, GROUP, Routing.hash("clé"));
      // The shell makes the argument, because this JVM may have no locale either.
      ProcessBuilder command = Child.lahar(data, "produce", queue.name());
      command
          .command()
          .addAll(0, List.of("sh", "-c", "exec \"$0\" \"$@\" --key \"$(printf 'cl\\303\\251')\""));
      command.environment().put("LC_ALL", "C");
      try (Child producer = new Child(command)) {
        producer.send("{\"clé\":1}");
        await().atMost(Duration.ofMinutes(1)).until(() -> !lahar.admin().isDrained(queue, GROUP));
        producer.signal("TERM");
        assertThat(producer.awaitExit()).isEqualTo(143);
        assertThat(producer.errors())
            .isEqualTo("lahar: A signal stopped the command. 1 event was committed before it.\n");
      }
    }
  }

  @Test
  public void theDemoCountsALogExactly() throws Exception {
    List<String> lines = new ArrayList<>(List.of("\uFEFFa title", ""));
    for (int i = 0; i < 6_000; i++) {
      lines.add(
          "192.0.2."
              + i % 100
              + " - - [01/Jan/2027:00:00:00 +0000] \"GET /"
              + (i % 6 < 3 ? "" : "å" + i % 2)
              + "?q="
              + i
              + " HTTP/1.1\" 200 1\r");
    }
    Path log = Files.write(folder.newFile().toPath(), lines);
    try (Child demo =
        new Child(
            Child.lahar(folder.getRoot().toPath().resolve("unused"), "demo", log, "--json"))) {
      demo.assertSucceeds();
      assertThat(demo.lines())
          .containsExactly(
              "{\"hits\":6000,\"rejected\":1,\"visitors\":100,\"pages\":{\"/\":3000,\"/å1\":2000,\"/å0\":1000}}");
      assertThat(demo.errors())
          .contains("Rejected line 1: a title", "Resized")
          .doesNotContain("WARN", "\tat ");
    }
    assertThat(folder.getRoot().list()).hasSize(1);
  }

  private static Child serve(Path data) throws IOException {
    Child server = new Child(Child.lahar(data, "serve"));
    try {
      server.awaitLine("ready");
      return server;
    } catch (AssertionError | RuntimeException e) {
      server.close();
      throw e;
    }
  }
}
