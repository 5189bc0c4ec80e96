package io.lahar.torture;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.ImmutableMultiset;
import com.google.common.collect.Multiset;
import io.lahar.client.LaharClient;
import io.lahar.torture.check.Books;
import io.lahar.torture.check.Checker;
import io.lahar.torture.check.Entry;
import io.lahar.torture.check.History;
import io.lahar.torture.check.Violations;
import io.lahar.torture.client.Bank;
import io.lahar.torture.client.ClientProcess;
import io.lahar.torture.cluster.Node;
import io.lahar.torture.cluster.Patience;
import io.lahar.tx.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One torture run: faults for a while, then calm, and then the checks. */
final class Run {
  private static final int MOST_MILLIS_BETWEEN_FAULTS = 6_000;
  private static final long IDS_PER_MINUTE = 60_000L * 1_000_000;

  private final Rig rig;
  private final Plan plan;
  private final Violations violations;
  private final Consumer<String> say;
  private final Multiset<Fault> faults = EnumMultiset.create(Fault.class);
  private long events;
  private Duration longestStall = Duration.ZERO;

  Run(Rig rig, Plan plan, Violations violations, Consumer<String> say) {
    this.rig = rig;
    this.plan = plan;
    this.violations = violations;
    this.say = say;
  }

  Report perform() throws IOException, InterruptedException {
    try {
      BackupTrial backup = new BackupTrial(rig);
      torment(backup);
      Files.createFile(rig.folder.resolve(ClientProcess.CLOSING_FILE));
      say.accept("Made backup " + backup.awaitName() + ". Draining.");
      drain();
      check(backup);
    } catch (Patience.Exhausted e) {
      violations.add(
          Violations.Kind.NO_RECOVERY, e.getMessage() + " The last failure: " + e.getCause());
    }
    return new Report(events, ImmutableMultiset.copyOf(faults), violations.counts(), longestStall);
  }

  /** In the order of the stages, so that none is fed after it was found empty. */
  static void awaitDrained(LaharClient lahar) throws InterruptedException {
    for (Bank.Stage stage : Bank.Stage.values()) {
      Patience.require(
          "group " + stage.group() + " drains",
          () -> lahar.admin().describeGroup(stage.queue(), stage.group()).backlog() == 0);
    }
  }

  private void torment(BackupTrial backup) throws InterruptedException {
    Failovers failovers = new Failovers(rig, violations);
    Saboteur saboteur = new Saboteur(rig, plan.seed(), plan.faults(), failovers);
    Random random = new Random(plan.seed());
    awaitProgress();
    Stopwatch clock = Stopwatch.createStarted();
    boolean backedUp = false;
    try (Gauges gauges = new Gauges(rig, say)) {
      for (int dealt = 1;
          dealt <= plan.faults().size() || clock.elapsed().compareTo(plan.time()) < 0;
          dealt++) {
        cause(saboteur, saboteur.next());
        // Now and then a fault strikes while the cluster is still recovering from the last.
        if (random.nextInt(4) > 0) {
          awaitProgress();
          Thread.sleep(random.nextInt(MOST_MILLIS_BETWEEN_FAULTS));
        }
        if (!backedUp
            && 2 * dealt >= plan.faults().size()
            && clock.elapsed().multipliedBy(2).compareTo(plan.time()) >= 0) {
          backup.start();
          backedUp = true;
        }
      }
    }
    failovers.summary().ifPresent(say);
  }

  private void cause(Saboteur saboteur, Fault fault) {
    say.accept(fault.toString());
    try {
      saboteur.cause(fault);
      faults.add(fault);
    } catch (Exception e) {
      Throwables.throwIfInstanceOf(e, Patience.Exhausted.class);
      say.accept(fault + " is not counted: " + e.toString().lines().findFirst().orElse(""));
    }
  }

  /** Waits until a transaction that began after this call has credited an account. */
  private void awaitProgress() throws InterruptedException {
    AtomicLong since = new AtomicLong();
    Stopwatch waited = Stopwatch.createStarted();
    Patience.require(
        "money moves again",
        () ->
            rig.lahar.callInTransaction(tx -> {
              since.compareAndSet(0, tx.id());
              return Bank.LIVE.lastCredit(tx) > since.get();
            }));
    longestStall = Comparators.max(longestStall, waited.elapsed());
  }

  private void drain() throws InterruptedException {
    // First with the workers that went through the faults, since a restart would heal a stuck one.
    awaitDrained(rig.lahar);
    // An order that was under way may commit late, so the clients start afresh with none.

    rig.clients.forEach(Node::kill);
    Set<Long> open = new HashSet<>();
    Patience.require(
        "the dead clients' transactions end",
        () -> {
          rig.lahar.admin().listTransactions().forEach(tx -> open.add(tx.id()));
          return true;
        });
    for (long id : open) {
      Patience.require("transaction " + id + " ends", () -> rig.lahar.outcome(id) != Outcome.OPEN);
    }
    awaitDrained(rig.lahar);
    rig.clients.forEach(Node::stop);
  }

  private void check(BackupTrial backup) throws IOException, InterruptedException {
    List<Entry> history = History.readAll(Bank.LIVE.historyIn(rig.folder));
    history.addAll(outcomesNobodyHeard(history));
    Books books = Bank.LIVE.books(rig.connection);
    events = new Checker("the live bank", books, violations).check(history);
    say.accept("Transfers credited in each minute: " + creditsByMinute(history, books));
    say.accept("Restoring the backup.");
    backup.check(history, books, violations);
  }

  private List<Entry> outcomesNobodyHeard(List<Entry> history) {
    Set<Long> unheard = new HashSet<>();
    history.stream()
        .filter(entry -> entry.kind().isWork())
        .forEach(entry -> unheard.add(entry.id()));
    history.stream()
        .filter(entry -> !entry.kind().isWork())
        .forEach(entry -> unheard.remove(entry.id()));
    List<Entry> answers = new ArrayList<>();
    for (long id : unheard) {
      Outcome outcome = rig.lahar.outcome(id);
      if (outcome == Outcome.TOO_OLD_TO_KNOW) {
        violations.add(Violations.Kind.OUTCOME, "the host does not know how " + id + " ended.");
      } else {
        answers.add(Entry.outcome(id, outcome == Outcome.COMMITTED));
      }
    }
    return answers;
  }

  private static Collection<Long> creditsByMinute(List<Entry> history, Books books) {
    long start = Collections.min(books.receipts());
    return history.stream()
        .filter(entry -> entry.kind() == Entry.Kind.CREDIT && books.receipts().contains(entry.id()))
        .collect(
            Collectors.groupingBy(
                entry -> (entry.id() - start) / IDS_PER_MINUTE,
                TreeMap::new,
                Collectors.summingLong(entry -> entry.values().length)))
        .values();
  }
}
