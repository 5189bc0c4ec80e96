package io.lahar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import io.lahar.client.GroupDescription;
import io.lahar.client.Handler;
import io.lahar.client.LaharClient;
import io.lahar.client.PartitionListener;
import io.lahar.client.QueueRef;
import io.lahar.client.Routing;
import io.lahar.client.Worker;
import io.lahar.it.support.Background;
import io.lahar.it.support.ClusterTest;
import io.lahar.it.support.Ledger;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.zookeeper.ZKUtil;
import org.junit.Test;

/** Workers of one group, each with a client and a ZooKeeper session of its own. */
public class MembershipTest extends ClusterTest {
  /** Notes every gain and loss. */
  private static final class Diary implements PartitionListener {
    final List<Integer> gained = new CopyOnWriteArrayList<>();
    final List<Integer> lost = new CopyOnWriteArrayList<>();

    @Override
    public void gained(Set<Integer> partitions) {
      gained.addAll(partitions);
    }

    @Override
    public void lost(Set<Integer> partitions) {
      lost.addAll(partitions);
    }
  }

  @Test
  public void joinsAndLeavesMoveAsFewPartitionsAsTheyCan() {
    QueueRef<String> queue = newQueue(Routing.spread().partitions(12));
    Diary first = new Diary();
    Diary second = new Diary();
    Worker a =
        closeLater(lahar.worker(queue, GROUP).name("a").listener(first).start((tx, batch) -> {}));
    awaitShares(List.of(a), 12);
    Worker b = connect().worker(queue, GROUP).name("b").listener(second).start((tx, batch) -> {});
    awaitShares(List.of(a, b), 6, 6);
    Worker c = connect().worker(queue, GROUP).name("c").threads(2).start((tx, batch) -> {});
    awaitShares(List.of(a, b, c), 3, 3, 6);
    assertThat(admin.describeGroup(queue, GROUP).partitions())
        .filteredOn(partition -> partition.holder().equals(Optional.of("b")))
        .extracting(GroupDescription.Partition::index)
        .hasSameElementsAs(b.partitions());

    c.close();
    awaitShares(List.of(a, b), 6, 6);
    assertThat(first.lost).hasSize(9);
    assertThat(second.lost).hasSize(3);
    b.close();
    assertThat(second.lost).containsExactlyInAnyOrderElementsOf(second.gained);
  }

  @Test
  public void aPartitionChangesHandsOnlyWhenItsBatchHasCommitted() throws Exception {
    QueueRef<String> queue = newQueue(Routing.spread().partitions(2));
    send(queue, numbers(0, 10));
    CountDownLatch release = new CountDownLatch(1);
    List<String> handled = new CopyOnWriteArrayList<>();
    Handler<String> slow =
        (tx, batch) -> {
          handled.addAll(batch.values());
          release.await();
        };
    Worker a = closeLater(lahar.worker(queue, GROUP).threads(2).start(slow));
    await().until(() -> handled.size() == 10);
    Worker b = connect().worker(queue, GROUP).threads(2).start(slow);
    await().during(Duration.ofSeconds(1)).until(() -> b.partitions().isEmpty());

    release.countDown();
    awaitShares(List.of(a, b), 1, 1);
    awaitDrained(queue);
    assertThat(handled).hasSize(10);
  }

  @Test
  public void aClosingWorkerHandsOverItsIdlePartitionsWhileABatchStillRuns() throws Exception {
    QueueRef<String> queue = newQueue(Routing.spread().partitions(4));
    send(queue, "event");
    CountDownLatch handling = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    Handler<String> slow =
        (tx, batch) -> {
          handling.countDown();
          release.await();
        };
    Worker closing =
        lahar.worker(queue, GROUP).threads(4).closeTimeout(Duration.ofMinutes(5)).start(slow);
    handling.await();
    CompletableFuture<Void> closed = CompletableFuture.runAsync(closing::close);
    awaitShares(List.of(closing, connect().worker(queue, GROUP).start(slow)), 1, 3);
    release.countDown();
    closed.join();
    assertThat(closing.finishedEvents()).isOne();
  }

  @Test
  public void f12_aRangeGoesFromAStuckWorkerAndBackWithWorkInFlight() throws Exception {
    Ledger ledger = newLedger(1);
    ledger.send(lahar, 30, 10);
    CountDownLatch release = new CountDownLatch(1);
    AtomicInteger attempts = new AtomicInteger();
    Handler<String> stuckOnce =
        (tx, batch) -> {
          ledger.record(tx, batch);
          if (attempts.incrementAndGet() == 1) {
            Uninterruptibles.awaitUninterruptibly(release);
          }
        };
    Worker a =
        closeLater(
            lahar
                .worker(ledger.queue(), GROUP)
                .maxBatchTime(Duration.ofSeconds(2))
                .onError(error -> {})
                .start(stuckOnce));
    await().until(() -> attempts.get() == 1);

    Worker b = connect().worker(ledger.queue(), GROUP).stopAfter(100).start(ledger::record);
    b.awaitStop();
    assertThat(a.partitions()).isEmpty();
    release.countDown();
    await().until(() -> a.finishedEvents() == 200);
    ledger.assertExact(lahar);
  }

  @Test
  public void f13_partitionsThatStayKeepFlowingWhileOneWorkerRestartsAndOneIsSlow()
      throws Exception {
    Ledger ledger = newLedger(16);
    ledger.send(lahar, 1, 100);
    CountDownLatch release = new CountDownLatch(1);
    List<Diary> diaries = Stream.generate(Diary::new).limit(6).toList();
    List<Worker> steady =
        diaries.stream()
            .map(diary ->
                closeLater(
                    lahar.worker(ledger.queue(), GROUP).listener(diary).start(ledger::record)))
            .toList();
    Handler<String> slowHandler =
        (tx, batch) -> {
          release.await();
          ledger.record(tx, batch);
        };
    Worker slow = closeLater(lahar.worker(ledger.queue(), GROUP).start(slowHandler));
    List<Worker> seven = ImmutableList.<Worker>builder().addAll(steady).add(slow).build();
    await()
        .until(() ->
            seven.stream().allMatch(worker -> Set.of(2, 3).contains(worker.partitions().size()))
                && seven.stream().mapToInt(worker -> worker.partitions().size()).sum() == 16);
    List<Set<Integer>> before = Lists.newArrayList(Lists.transform(steady, Worker::partitions));
    diaries.forEach(diary -> diary.lost.clear());

    try (Background producer = new Background(() -> ledger.send(lahar, 1, 100))) {
      for (int restart = 0; restart < 5; restart++) {
        try (Worker restarting = lahar.worker(ledger.queue(), GROUP).start(ledger::record)) {
          for (Worker worker : steady) {
            long finished = worker.finishedEvents();
            await().until(() -> worker.finishedEvents() > finished);
          }
        }
      }
    }
    for (int i = 0; i < steady.size(); i++) {
      assertThat(Sets.difference(before.get(i), Set.copyOf(diaries.get(i).lost)))
          .hasSizeGreaterThanOrEqualTo(2);
    }
    release.countDown();
    awaitDrained(ledger.queue());
    ledger.assertExact(lahar);
  }

  @Test
  public void aGroupRecoversByItselfWhenItsNodesAreWiped() throws Exception {
    Ledger ledger = newLedger(6);
    List<Worker> workers =
        Stream.generate(() -> connect().worker(ledger.queue(), GROUP).start(ledger::record))
            .limit(3)
            .toList();
    try (Background producer = new Background(() -> ledger.send(lahar, 1, 20))) {
      for (int wipes = 0; wipes < 3; wipes++) {
        awaitShares(workers, 2, 2, 2);
        producer.awaitRounds(10);
        await()
            .ignoreExceptions()
            .untilAsserted(() ->
                ZKUtil.deleteNodeRecursively(cluster.hbase().getZooKeeperWatcher(), "/lahar"));
        await()
            .until(() ->
                admin.describeGroup(ledger.queue(), GROUP).partitions().stream()
                    .allMatch(p -> p.holder().isPresent()));
      }
    }
    awaitShares(workers, 2, 2, 2);
    awaitDrained(ledger.queue());
    ledger.assertExact(lahar);
  }

  @Test
  public void workersCanUseAnotherEnsembleOrRoot() throws Exception {
    QueueRef<String> queue = newOrderedQueue();
    String root = "/" + newName();
    ZKUtil.createWithParents(cluster.hbase().getZooKeeperWatcher(), root);
    LaharClient elsewhere =
        closeLater(
            LaharClient.builder(cluster.configuration())
                .zooKeeper(cluster.zooKeeper() + root)
                .connect());
    awaitShares(List.of(elsewhere.worker(queue, GROUP).start((tx, batch) -> {})), 1);
    assertThat(ZKUtil.listChildrenNoWatch(cluster.hbase().getZooKeeperWatcher(), root))
        .containsExactly("lahar");
  }

  private static void awaitShares(List<Worker> workers, Integer... shares) {
    await()
        .untilAsserted(() ->
            assertThat(workers)
                .extracting(worker -> worker.partitions().size())
                .containsExactly(shares));
  }
}
