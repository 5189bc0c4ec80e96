package io.lahar.torture;

import io.lahar.client.LaharClient;
import io.lahar.client.RoutingAdmin;
import io.lahar.client.Transaction;
import io.lahar.torture.check.Entry;
import io.lahar.torture.check.History;
import io.lahar.torture.check.Notice;
import io.lahar.torture.client.Bank;
import io.lahar.torture.client.ClientProcess;
import io.lahar.torture.client.FlakyNetwork;
import io.lahar.torture.cluster.Node;
import io.lahar.torture.cluster.Patience;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/** Causes faults, in an order and with victims that its seed chooses. */
final class Saboteur {
  private static final int MOST_PARTITIONS = 12;
  private static final int MOST_ISOLATED = 3;

  private final Rig rig;
  private final Random random;
  private final List<Fault> kinds;
  private final Failovers failovers;
  private final RegionFaults regions;
  private final List<Fault> deck = new ArrayList<>();

  Saboteur(Rig rig, long seed, List<Fault> kinds, Failovers failovers) {
    this.rig = rig;
    this.kinds = kinds;
    this.failovers = failovers;
    random = new Random(seed);
    regions = new RegionFaults(rig, new Random(seed));
  }

  /** Deals from a shuffled deck, so that each kind comes once before any comes again. */
  Fault next() {
    if (deck.isEmpty()) {
      deck.addAll(kinds);
      Collections.shuffle(deck, random);
    }
    return deck.remove(0);
  }

  /** Throws if the fault could not be caused, as when HBase will not split a region just now. */
  void cause(Fault fault) throws Exception {
    switch (fault) {
      case KILL_SERVER -> anyOf(rig.cluster.servers()).kill();
      case KILL_HOST -> failovers.timeKillOf(host());
      case KILL_MASTER -> rig.cluster.master().kill();
      case KILL_CLIENT -> anyOf(rig.clients).kill();
      case FREEZE_SERVER -> anyOf(rig.cluster.servers()).freezeFor(seconds(10, 18));
      case FREEZE_HOST -> host().freezeFor(seconds(10, 18));
      case STALL_SERVER -> anyOf(rig.cluster.servers()).freezeFor(seconds(1, 4));
      case FREEZE_MASTER -> rig.cluster.master().freezeFor(seconds(2, 10));
      case FREEZE_CLIENT -> anyOf(rig.clients).freezeFor(ClientProcess.LEASE.plus(seconds(1, 6)));
      case RESTART_ZOOKEEPER -> rig.cluster.zooKeeper().kill();
      case EXPIRE_SESSIONS ->
          rig.cluster.zooKeeper().tell(Long.toString(ClientProcess.SESSION_TIMEOUT.toMillis()));
      case LOSE_CALLS -> trouble(FlakyNetwork.Trouble.LOSE);
      case DELAY_CALLS -> trouble(FlakyNetwork.Trouble.DELAY);
      case REPEAT_CALLS -> trouble(FlakyNetwork.Trouble.REPEAT);
      case SPLIT -> regions.split();
      case MERGE -> regions.merge();
      case MOVE -> regions.move();
      case FLUSH -> regions.flush();
      case COMPACT -> regions.compact();
      case RESIZE -> resize();
      case REBALANCE -> rebalance();
      case ISOLATE -> isolate();
      case PAUSE -> pause();
      case REWIND -> rewind();
    }
  }

  private Node host() throws IOException {
    return rig.cluster.nodeOf(rig.host());
  }

  /** It lasts into the faults that follow. */
  private void trouble(FlakyNetwork.Trouble trouble) throws IOException {
    String command = FlakyNetwork.command(trouble, seconds(5, 15));
    for (Node client : rig.clients) {
      client.tell(command);
    }
  }

  private void resize() {
    for (Bank.Stage stage : Bank.Stage.values()) {
      int partitions =
          switch (stage) {
            case BY_PLACE -> 1 + random.nextInt(Notice.REGIONS);
            case BY_TENANT -> MOST_ISOLATED + 2 + random.nextInt(MOST_PARTITIONS / 2);
            default -> 1 + random.nextInt(MOST_PARTITIONS);
          };
      rig.lahar.admin().resizeGroup(stage.queue(), stage.group(), partitions);
    }
  }

  private void rebalance() {
    for (Bank.Stage stage : Bank.Stage.values()) {
      routingOf(stage).rebalance();
    }
  }

  private void isolate() throws InterruptedException {
    RoutingAdmin tenants = routingOf(Bank.Stage.BY_TENANT);
    String tenant = Integer.toString(Notice.HEAVY_TENANT);
    try {
      tenants.pause(tenant);
      tenants.isolate(tenant);
      Thread.sleep(seconds(1, 3).toMillis());
      tenants.isolate(tenant, "account", 1 + random.nextInt(MOST_ISOLATED));
      if (random.nextBoolean()) {
        tenants.rejoin(tenant);
      }
    } finally {
      Patience.require(
          "a tenant resumes",
          () -> {
            tenants.resume(tenant);
            return true;
          });
    }
  }

  private RoutingAdmin routingOf(Bank.Stage stage) {
    return rig.lahar.admin().routing(stage.queue(), stage.group());
  }

  private void pause() throws InterruptedException {
    Bank.Stage stage = anyOf(List.of(Bank.Stage.values()));
    try {
      rig.lahar.admin().pauseGroup(stage.queue(), stage.group());
      Thread.sleep(seconds(1, 5).toMillis());
    } finally {
      Patience.require(
          "a group resumes",
          () -> {
            rig.lahar.admin().resumeGroup(stage.queue(), stage.group());
            return true;
          });
    }
  }

  private void rewind() throws IOException {
    History history = new History(Bank.LIVE.historyIn(rig.folder));
    long before = rig.lahar.callInTransaction(Transaction::id);
    // If it fails, its commit may yet land for as long as its transaction lives.
    long[] bounds = {before + 2 * LaharClient.Builder.DEFAULT_MAX_TRANSACTION_TIME.toNanos(), 0};
    try {
      rig.lahar
          .admin()
          .rewindGroup(Bank.Stage.WITNESS.queue(), Bank.Stage.WITNESS.group(), Instant.MIN);
      bounds = new long[] {rig.lahar.callInTransaction(Transaction::id), 1};
    } finally {
      history.add(new Entry(Entry.Kind.REWIND, before, bounds, new long[0]));
    }
  }

  private Duration seconds(int least, int most) {
    return Duration.ofMillis(random.nextInt(least * 1_000, most * 1_000));
  }

  private <T> T anyOf(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
