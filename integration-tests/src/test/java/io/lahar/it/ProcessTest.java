package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import io.lahar.cli.Main;
import io.lahar.client.Handler;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.Worker;
import io.lahar.it.support.Child;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.Ledger;
import io.lahar.tx.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.zookeeper.ZKUtil;
import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.TemporaryFolder;

/** Groups whose workers are real processes, which are frozen, terminated and killed. */
public class ProcessTest extends ClusterTest {
  @Rule public final TemporaryFolder folder = new TemporaryFolder();

  @Test
  public void f10_aFrozenWorkersCommitIsRefusedAndItWorksOnAfterwards() throws Exception {
    Ledger ledger = newLedger(1);
    Child frozen = startWorkerInItsFirstBatch(ledger);
    frozen.signal("STOP");
    try (Worker other = lahar.worker(ledger.queue(), GROUP).start(ledger::record)) {
      await().until(() -> other.finishedEvents() == 30);
      frozen.signal("CONT");
      frozen.send("go on");
      frozen.awaitLine("lost");
      await().until(() -> lahar.outcome(firstTransactionOf(frozen)) == Outcome.NOT_COMMITTED);
    }
    ledger.send(lahar, 3, 10);
    awaitDrained(ledger.queue());
    ledger.assertExact(lahar);
  }

  @Test
  public void aResizeWorksWithAFrozenWorker() throws Exception {
    Ledger ledger = newLedger(1);
    Child frozen = startWorkerInItsFirstBatch(ledger);
    frozen.signal("STOP");
    assertThat(admin.resizeGroup(ledger.queue(), GROUP, 4)).isOne();
    frozen.signal("CONT");
    frozen.send("go on");
    awaitDrained(ledger.queue());
    assertThat(lahar.outcome(firstTransactionOf(frozen))).isEqualTo(Outcome.NOT_COMMITTED);
    ledger.assertExact(lahar);
  }

  @Test
  public void f11_aPauseEndsWhenItsResizingProcessIsKilled() throws Exception {
    Ledger ledger = newLedger(2);
    ledger.send(lahar, 3, 10);
    CountDownLatch handling = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    Handler<String> held =
        (tx, batch) -> {
          handling.countDown();
          release.await();
          ledger.record(tx, batch);
        };
    closeLater(lahar.worker(ledger.queue(), GROUP).start(held));
    handling.await();
    Child resizer = start(ledger, "resize", 7);
    String node = "/lahar/lahar/" + storedState(ledger.queue()).group(GROUP).id();
    await()
        .until(() ->
            ZKUtil.listChildrenNoWatch(cluster.hbase().getZooKeeperWatcher(), node).stream()
                .anyMatch(child -> child.startsWith("pause")));
    resizer.kill();

    release.countDown();
    ledger.send(lahar, 3, 10);
    awaitDrained(ledger.queue());
    ledger.assertExact(lahar);
  }

  /** The child's HBase clock is five minutes ahead. Lahar's own client code reads no wall clock. */
  @Test
  public void f14_aSlowWorkerKeepsItsRangeAndFinishesItsBatchOnSigterm() throws Exception {
    Ledger ledger = newLedger(1);
    Child slow = startWorkerInItsFirstBatch(ledger);
    Worker other = closeLater(lahar.worker(ledger.queue(), GROUP).start(ledger::record));
    await()
        .during(GroupProcess.SESSION_TIMEOUT.multipliedBy(2))
        .until(() -> other.partitions().isEmpty());

    slow.signal("TERM");
    slow.awaitLine("terminating");
    slow.send("go on");
    assertThat(slow.awaitExit()).isEqualTo(143);
    assertThat(lahar.outcome(firstTransactionOf(slow))).isEqualTo(Outcome.COMMITTED);
    assertThat(slow.lines()).contains("lost [0]");
    ledger.send(lahar, 1, 10);
    await().until(() -> other.finishedEvents() == 10);
    ledger.assertExact(lahar);
  }

  @Test
  public void f14_aDeadWorkerLosesItsRange() throws Exception {
    Ledger ledger = newLedger(1);
    Child dead = startWorkerInItsFirstBatch(ledger);
    Worker other = closeLater(lahar.worker(ledger.queue(), GROUP).start(ledger::record));
    dead.kill();
    await().until(() -> other.finishedEvents() == 30);
    ledger.assertExact(lahar);
  }

  @Test
  public void f5_aHugeTransactionOnABacklogPassesThroughSmallHeaps() throws Exception {
    QueueRef<String> queue = newQueue(Routing.spread().partitions(2));
    for (int i = 0; i < 10; i++) {
      send(queue, Collections.nCopies(20_000, "backlog"));
    }
    Path input = folder.newFile().toPath();
    Files.write(
        input, Lists.transform(numbers(0, 200_000), number -> Strings.padEnd(number, 800, '.')));
    Path config = folder.newFolder().toPath();
    Configuration site = new Configuration(false);
    site.set(HConstants.ZOOKEEPER_QUORUM, cluster.zooKeeper());
    try (OutputStream out = Files.newOutputStream(config.resolve("hbase-site.xml"))) {
      site.writeXml(out);
    }

    closeLater(
            new Child(
                Child.java(
                    Main.class, "produce", queue.name(), input, "--atomic", "--config", config)))
        .assertSucceeds();
    Child consumer =
        closeLater(
            new Child(
                Child.java(
                    Main.class, "--config", config, "consume", queue.name(), GROUP, "--drain")));
    consumer.assertSucceeds();
    try (Stream<String> lines = Files.lines(consumer.outputFile())) {
      Multiset<String> got =
          lines.map(line -> line.replace(".", "")).collect(ImmutableMultiset.toImmutableMultiset());
      assertThat(List.of(got.size(), got.count("backlog"), got.elementSet().size()))
          .containsExactly(400_000, 200_000, 200_001);
    }
    admin.dropQueue(queue);
    cluster.compact(EVENTS);
  }

  private Child startWorkerInItsFirstBatch(Ledger ledger) throws IOException {
    ledger.send(lahar, 3, 10);
    Child worker = start(ledger, "work", ledger.table());
    worker.awaitLine("handling");
    return worker;
  }

  private Child start(Ledger ledger, String action, Object argument) throws IOException {
    return closeLater(
        new Child(
            Child.java(
                GroupProcess.class,
                cluster.zooKeeper(),
                ledger.queue().name(),
                GROUP,
                action,
                argument)));
  }

  private static long firstTransactionOf(Child worker) throws IOException {
    return worker.lines().stream()
        .filter(line -> line.startsWith("handling "))
        .mapToLong(line -> Long.parseLong(line.substring("handling ".length())))
        .findFirst()
        .orElseThrow();
  }
}
