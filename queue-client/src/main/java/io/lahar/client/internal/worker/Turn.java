package io.lahar.client.internal.worker;

import com.google.common.collect.Streams;
import io.lahar.client.BatchLimits;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;

/** One batch, from its take to its commit, or to what its failure teaches. */
final class Turn<T> implements Processor.Context<T> {
  // The transaction's time errs on the late side, and a look that comes early is wasted.
  private static final Duration CLOCK_MARGIN = Duration.ofMillis(2);

  private final BatchRunner<T> runner;
  private final Claim claim;
  private final OpenTransaction tx;
  private final ClientTransaction handlersTx;
  private final GroupReader reader;
  private final Sentencer sentencer;
  private final CrashGuard guard;
  private List<TakenEvent<T>> taken = List.of();
  private TakenBatch<T> shown = new TakenBatch<>(List.of());
  private boolean successesNoted;

  Turn(BatchRunner<T> runner, Claim claim, OpenTransaction tx, QueueState queue, Group group) {
    this.runner = runner;
    this.claim = claim;
    this.tx = tx;
    handlersTx = new ClientTransaction(runner.services, tx);
    reader = handlersTx.readerOf(queue, group);
    sentencer = new Sentencer(tx, runner.settings.retries().apply(group.retries()), runner.outages);
    guard = new CrashGuard(runner.services.transactions(), reader, claim);
  }

  @Override
  public Transaction tx() {
    return handlersTx;
  }

  @Override
  public GroupReader reader() {
    return reader;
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
    GroupReader.Taken<T> take =
        reader.take(claim.indexes(), limits, plan.dueByMillis(), runner.codec);
    taken = take.batch().events();
    if (claim.mayWait() && !take.full() && !taken.isEmpty()) {
      return new Visit.Postponed();
    }
    boolean guarded = runner.processor.redelivers() && !plan.isProbe();
    if (guarded && !guard.admits(taken)) {
      return new Visit.Again();
    }
    shown = new TakenBatch<>(choose(plan, guarded));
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
      withdrawNotes();
      throw e;
    }
    if (!(visit instanceof Visit.Committed)) {
      withdrawNotes();
    }
    return visit;
  }

  /** Settles the events whose fates are known, and returns the rest. */
  private List<TakenEvent<T>> choose(Inquiry.Plan plan, boolean guarded) {
    boolean mayBeCulprit = guarded && taken.size() == 1;
    for (TakenEvent<T> event : taken) {
      Fate known = plan.fates().isEmpty() ? null : plan.fates().get(nameOf(event));
      if (known != null) {
        event.decide(known);
      } else if (mayBeCulprit && guard.isCulprit(event)) {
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
        taken.stream()
            .filter(event -> event.take().keyOf(event.place()).map(keys::add).orElse(true))
            .toList();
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
      repeat(e.event().take(), e.event().place(), claim.plan().fates());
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
    for (PartitionTake take : reader.takes()) {
      Inquiry inquiry = claim.partition(take.partition()).inquiry();
      if (suspect.isEmpty() && !take.taken().isEmpty()) {
        inquiry.onFailure(take.taken().size(), OptionalInt.empty(), takenByMillis());
      } else if (suspect.isPresent() && suspect.get().take().equals(take)) {
        inquiry.onFailure(
            take.taken().size(), OptionalInt.of(suspect.get().place()), takenByMillis());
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
      claim.partition(event.partition()).inquiry().onConviction(fates, takenByMillis());
    }
  }

  private void repeat(PartitionTake take, int events, Map<String, Fate> fates) {
    claim
        .partition(take.partition())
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
    Map<Integer, Duration> caughtUp = new HashMap<>();
    for (PartitionTake take : reader.takes()) {
      HeldPartition held = claim.partition(take.partition());
      long nextDueMillis = take.progress().aside().nextDueMillis();
      boolean reached = take.progress().hasReached(tx.snapshot());
      held.inquiry().onCommitted(take.taken().size());
      held.probation().onCommitted(take.taken(), reached && take.taken().isEmpty());
      if (reached) {
        caughtUp.put(
            take.partition(),
            Duration.ofMillis(nextDueMillis - tx.now().toEpochMilli()).plus(CLOCK_MARGIN));
      }
    }
    return new Visit.Committed(tx.id(), finished.size(), caughtUp);
  }

  // A note that stays only makes the next holder careful.
  private void withdrawNotes() {
    try {
      guard.withdrawNotes();
    } catch (LaharException e) {
      runner.report(e);
    }
  }

  private long takenByMillis() {
    return Math.min(claim.plan().dueByMillis(), reader.room().nowMillis());
  }

  /** With the attempt, so that a fate is not applied to a later delivery. */
  private static String nameOf(TakenEvent<?> event) {
    return event.deliveryId() + "/" + event.attempt();
  }
}
