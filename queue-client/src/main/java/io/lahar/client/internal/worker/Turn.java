package io.lahar.client.internal.worker;

import com.google.common.collect.Streams;
import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.Transaction;
import io.lahar.client.internal.ClientTransaction;
import io.lahar.client.internal.GroupReader;
import io.lahar.client.internal.TakenBatch;
import io.lahar.client.internal.TakenEvent;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.waiting.Attempts;
import io.lahar.storage.waiting.Fate;
import io.lahar.storage.waiting.PartitionTake;
import io.lahar.tx.LaharException;
import io.lahar.tx.internal.client.OpenTransaction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;

/** One batch, from its take to its commit, or to what its failure teaches. */
final class Turn<T> implements Processor.Context<T> {
  // The transaction's time errs on the late side, and a look that comes early is wasted.
  private static final Duration CLOCK_MARGIN = Duration.ofMillis(2);

  /** One of the worker's groups, as the batch's transaction sees it. */
  record Feed<T>(QueueState queue, Group group, Codec<? extends T> codec) {}

  private final BatchRunner<T> runner;
  private final Claim claim;
  private final OpenTransaction tx;
  private final ClientTransaction handlersTx;
  private final List<Feed<T>> feeds;
  private final Sentencer sentencer;
  private final List<PartitionTake> takes = new ArrayList<>();
  private final List<TakenEvent<T>> taken = new ArrayList<>();
  private TakenBatch<T> shown = new TakenBatch<>(List.of());
  private boolean successesNoted;

  Turn(BatchRunner<T> runner, Claim claim, OpenTransaction tx, List<Feed<T>> feeds) {
    this.feeds = feeds;
    this.runner = runner;
    this.claim = claim;
    this.tx = tx;
    handlersTx = new ClientTransaction(runner.services, tx);
    sentencer = new Sentencer(tx, runner.settings.retries(), runner.outages);
  }

  @Override
  public Transaction tx() {
    return handlersTx;
  }

  @Override
  public GroupReader reader() {
    return readerOf(feeds.getFirst());
  }

  @Override
  public void onSuccess(TakenEvent<T> event) {
    successesNoted = true;
    if (event.finishes()) {
      noteSuccess(1, event);
    }
  }

  @Override
  public void onFailure(TakenEvent<T> event, Exception error) throws Exception {
    if (Blame.of(error) != Blame.EVENT || claim.isDismissed()) {
      throw error;
    }
    successesNoted = true;
    runner.report(error);
    event.decide(sentencer.afterFailure(event, error));
    if (runner.outages.isOutage()) {
      putOff(shown.events().subList(shown.events().indexOf(event), shown.events().size()));
    }
  }

  @Override
  public boolean startNextEvent() {
    claim.restartClock();
    return !claim.isDismissed();
  }

  int eventsShown() {
    return shown.events().size();
  }

  /** Throws what is no event's fault. */
  Visit play(BatchLimits limits) throws Exception {
    Inquiry.Plan plan = claim.plan();
    boolean full = take(limits);
    if (claim.mayWait() && !full && !taken.isEmpty()) {
      return new Visit.Postponed();
    }
    CrashGuard guard = new CrashGuard(runner.services.transactions(), claim, takes);
    boolean guarded = runner.processor.redelivers() && !plan.isProbe();
    if (guarded && !guard.admits(taken)) {
      return new Visit.Again();
    }
    shown =
        new TakenBatch<>(
            choose(plan, event -> guarded && taken.size() == 1 && guard.isCulprit(event)));
    if (shown.events().isEmpty()) {
      return runner.commit(tx) ? committed() : new Visit.Conflicted();
    }
    if (guarded) {
      guard.leaveNotes(shown.events());
    }
    Visit visit;
    try {
      visit = handle();
    } catch (Exception e) {
      withdrawNotes(guard);
      throw e;
    }
    if (!(visit instanceof Visit.Committed)) {
      withdrawNotes(guard);
    }
    return visit;
  }

  /** Shares the limits among the groups, and returns whether any stopped short of what it has. */
  private boolean take(BatchLimits limits) {
    List<Feed<T>> claimed =
        new ArrayList<>(
            feeds.stream().filter(feed -> !claim.indexesIn(feed.group()).isEmpty()).toList());
    // With room for one event only, the same group must not always get it.
    if (limits.maxEvents() < claimed.size()) {
      Collections.shuffle(claimed, ThreadLocalRandom.current());
    }
    boolean full = false;
    for (int i = 0; i < claimed.size() && taken.size() < limits.maxEvents(); i++) {
      Feed<T> feed = claimed.get(i);
      BatchLimits share =
          new BatchLimits(
              Math.ceilDiv(limits.maxEvents() - taken.size(), claimed.size() - i),
              Math.ceilDiv(limits.maxBytes(), claimed.size()));
      GroupReader reader = readerOf(feed);
      GroupReader.Taken<T> some =
          reader.take(
              claim.indexesIn(feed.group()),
              runner.remit.points(),
              share,
              claim.plan().dueByMillis(),
              feed.codec());
      taken.addAll(some.batch().events());
      takes.addAll(reader.takes());
      full |= some.full();
    }
    return full;
  }

  private GroupReader readerOf(Feed<T> feed) {
    return handlersTx.readerOf(feed.queue(), feed.group());
  }

  /** Settles the events whose fates are known, and returns the rest. */
  private List<TakenEvent<T>> choose(Inquiry.Plan plan, Predicate<TakenEvent<T>> isCulprit) {
    for (TakenEvent<T> event : taken) {
      Fate known = plan.fates().isEmpty() ? null : plan.fates().get(nameOf(event));
      if (known != null) {
        event.decide(known);
      } else if (isCulprit.test(event)) {
        event.decide(sentencer.afterCrash(event));
      } else if (event.finishes()) {
        sentencer.ifSpent(event.pending()).ifPresent(event::decide);
      }
    }
    if (plan.isProbe()) {
      Optional<TakenEvent<T>> probe = plan.fates().isEmpty() ? chooseProbe() : Optional.empty();
      putOff(taken.stream().filter(event -> !probe.equals(Optional.of(event))).toList());
    }
    return taken.stream().filter(TakenEvent::finishes).toList();
  }

  /** The furthest event that has not failed yet, or else any. It must be the first of its key. */
  private Optional<TakenEvent<T>> chooseProbe() {
    Set<Point> keys = new HashSet<>();
    List<TakenEvent<T>> firsts =
        taken.stream().filter(event -> event.orderKey().map(keys::add).orElse(true)).toList();
    return Streams.findLast(
            firsts.stream().filter(event -> !event.pending().attempts().has(Attempts.Trait.FAILED)))
        .or(() ->
            firsts.stream()
                .skip(ThreadLocalRandom.current().nextInt(Math.max(1, firsts.size())))
                .findFirst());
  }

  private void putOff(List<TakenEvent<T>> events) {
    events.stream()
        .filter(event -> event.fate().isEmpty())
        .forEach(event -> event.decide(sentencer.putOff(event)));
  }

  private Visit handle() throws Exception {
    if (runner.processor.redelivers()) {
      claim.whenOverdue(this::lookInto);
    }
    runner.outages.onHandlerStart(tx.id());
    try {
      runner.processor.process(this, shown);
      return runner.commit(tx) ? committed() : new Visit.Conflicted();
    } catch (TakenBatch.MarkedTooLate e) {
      repeat(e.event().take(), e.event().index(), claim.plan().fates());
      return new Visit.Again();
    } catch (Exception e) {
      if (Blame.of(e) != Blame.EVENT || claim.isDismissed()) {
        throw e;
      }
      runner.report(e);
      lookInto(e);
      return new Visit.Again();
    } finally {
      // The claim outlives this turn while its thread waits, and must not keep the batch in memory.
      claim.whenOverdue(_ -> {});
      runner.outages.onHandlerEnd();
    }
  }

  private void lookInto(Throwable error) {
    if (shown.events().size() == 1) {
      convict(shown.events().getFirst(), error);
      return;
    }
    runner.outages.onDoubt();
    Optional<TakenEvent<T>> suspect = shown.suspect();
    for (PartitionTake take : takes) {
      Inquiry inquiry = claim.partitionOf(take).inquiry();
      if (suspect.isEmpty() && !take.taken().isEmpty()) {
        inquiry.onFailure(take.taken().size(), OptionalInt.empty(), takenByMillis());
      } else if (suspect.isPresent() && suspect.get().take().equals(take)) {
        inquiry.onFailure(
            take.taken().size(), OptionalInt.of(suspect.get().index()), takenByMillis());
      }
    }
  }

  // The handler's writes must roll back, so another transaction records the failure.
  private void convict(TakenEvent<T> event, Throwable error) {

    Map<String, Fate> fates = new HashMap<>(claim.plan().fates());
    fates.put(nameOf(event), sentencer.afterFailure(event, error));
    // In a run of failures each is recorded at once, or none would ever be.
    if (claim.plan().isProbe() || taken.size() > 1) {
      repeat(event.take(), event.take().taken().size(), fates);
    } else {
      claim.partitionOf(event.take()).inquiry().onConviction(fates, takenByMillis());
    }
  }

  private void repeat(PartitionTake take, int events, Map<String, Fate> fates) {
    claim
        .partitionOf(take)
        .inquiry()
        .record(new Inquiry.Plan(events, takenByMillis(), claim.plan().isProbe(), fates));
  }

  private void noteSuccess(int events, TakenEvent<T> telling) {
    runner.outages.onSuccess(events, telling.pending().attempts(), sentencer.momentOf(telling));
  }

  private Visit committed() {
    List<TakenEvent<T>> finished = shown.events().stream().filter(TakenEvent::finishes).toList();
    if (!successesNoted && !finished.isEmpty()) {
      noteSuccess(
          finished.size(),
          finished.stream()
              .filter(event -> event.pending().attempts().has(Attempts.Trait.FAILED))
              .findFirst()
              .orElse(finished.getFirst()));
    }
    Map<HeldPartition, Duration> caughtUp = new HashMap<>();
    for (PartitionTake take : takes) {
      HeldPartition held = claim.partitionOf(take);
      long nextDueMillis = take.nextDueMillis();
      boolean reached = take.isCaughtUp();
      held.inquiry().onCommitted(take.taken().size());
      held.probation().onCommitted(take.taken(), reached && take.taken().isEmpty());
      if (reached) {
        caughtUp.put(
            held, Duration.ofMillis(nextDueMillis - tx.now().toEpochMilli()).plus(CLOCK_MARGIN));
      }
    }
    return new Visit.Committed(tx.id(), finished.size(), caughtUp);
  }

  // A note that stays only makes the next holder careful.
  private void withdrawNotes(CrashGuard guard) {
    try {
      guard.withdrawNotes();
    } catch (LaharException e) {
      runner.report(e);
    }
  }

  private long takenByMillis() {
    return Math.min(claim.plan().dueByMillis(), tx.beganMillis());
  }

  /** With the attempt, so that a fate is not applied to a later delivery. */
  private static String nameOf(TakenEvent<?> event) {
    return event.deliveryId() + "/" + event.attempt();
  }
}
