package io.lahar.client.internal.worker;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands the partitions that a worker holds to its threads, each as it falls due. Thread-safe. */
final class Dispatcher {
  private static final int MAX_PARTITIONS_PER_BATCH = 64;

  private final Remit remit;
  private final WorkerSettings settings;
  private final OutageWatch outages;
  private final Runnable onChange;
  private final Stopwatch clock = Stopwatch.createStarted();

  // An index has one partition of each of the worker's groups.
  private final ListMultimap<Integer, HeldPartition> held = ArrayListMultimap.create();
  private final Set<HeldPartition> busy = new HashSet<>();
  private final Set<Claim> running = new HashSet<>();

  private Set<Integer> leaving = Set.of();
  private long generation;
  private long finishedEvents;
  private boolean paused;
  private boolean stopped;

  /**
   * {@code onChange} hears when the capacity changes, or a partition that is leaving falls idle.
   */
  Dispatcher(Remit remit, WorkerSettings settings, OutageWatch outages, Runnable onChange) {
    this.remit = remit;
    this.outages = outages;
    this.settings = settings;
    this.onChange = onChange;
  }

  /** Waits for work. Returns null once the worker is to stop. */
  synchronized @Nullable Claim claim() {
    while (!stopped && finishedEvents < settings.stopAfter()) {
      long now = now();
      long budget =
          settings.stopAfter()
              - finishedEvents
              - running.stream().mapToLong(Claim::maxEvents).sum();
      boolean probing = outages.isOutage();
      boolean oneAtATime =
          probing
              || held.values().stream().anyMatch(partition -> partition.probation().suspects() > 0);
      boolean taken =
          running.stream()
              .anyMatch(other -> !other.isDismissed() && (oneAtATime || other.isOnlyOne()));
      long nextProbe = probing ? now + outages.untilNextProbe().toNanos() : Long.MIN_VALUE;
      ToLongFunction<HeldPartition> turn =
          partition ->
              partition.inquiry().hasFatesToRecord()
                  ? partition.dueAt()
                  : Math.max(partition.dueAt(), nextProbe);
      Optional<HeldPartition> next =
          free().min(Comparator.comparingLong(turn).thenComparingLong(HeldPartition::dueAt));
      long dueAt =
          paused || taken || budget <= 0 || next.isEmpty()
              ? Long.MAX_VALUE
              : turn.applyAsLong(next.get());
      if (dueAt <= now) {
        HeldPartition first = next.orElseThrow();
        boolean onlyOne = oneAtATime || settings.threads() == 1;
        return probing
            ? start(List.of(first), first.inquiry().probe(outages.stride()), onlyOne, now)
            : claimFrom(first, budget, onlyOne, now);
      }
      awaitChange(dueAt - now);
    }
    return null;
  }

  synchronized void finish(Claim claim, Visit visit) {
    running.remove(claim);
    if (visit instanceof Visit.Committed committed) {
      finishedEvents += committed.events();
    }
    // A dismissal or the handler may have left the thread interrupted.
    var _ = Thread.interrupted();
    if (claim.isDismissed()) {
      onChange.run();
    } else {
      release(claim, visit);
    }
    notifyAll();
  }

  /** Drops all but the given partitions. Of those leaving, it keeps the ones in a batch. */
  synchronized Set<Integer> retain(long newGeneration, Set<Integer> kept, Set<Integer> newLeaving) {
    Set<Integer> before = partitions();
    leaving = Set.copyOf(newLeaving);
    held.values()
        .removeIf(partition ->
            newGeneration != generation
                || !(kept.contains(partition.index())
                    || (leaving.contains(partition.index()) && busy.contains(partition))));
    generation = newGeneration;
    notifyAll();
    return ImmutableSortedSet.copyOf(Sets.difference(before, held.keySet()));
  }

  synchronized void add(Set<Integer> gained) {
    long now = now();
    for (Subscription subscription : remit.subscriptions()) {
      gained.forEach(index ->
          held.put(
              index, new HeldPartition(subscription.groupId(), index, now, settings.maxWait())));
    }
    notifyAll();
  }

  synchronized Set<Integer> partitions() {
    return ImmutableSortedSet.copyOf(held.keySet());
  }

  synchronized int capacity() {
    return stopped
        ? 0
        : settings.threads() - (int) running.stream().filter(Claim::isDismissed).count();
  }

  synchronized long finishedEvents() {
    return finishedEvents;
  }

  synchronized void setPaused(boolean value) {
    paused = value;
    notifyAll();
  }

  /** Lets the caller reschedule the partitions that have caught up, in the given generation. */
  synchronized void forEachCaughtUp(long ofGeneration, Consumer<HeldPartition> action) {
    boolean sooner = false;
    for (HeldPartition partition : held.values()) {
      if (ofGeneration == generation && partition.caughtUpBy().isPresent()) {
        long dueAt = partition.dueAt();
        action.accept(partition);
        sooner |= partition.dueAt() < dueAt;
      }
    }
    if (sooner) {
      notifyAll();
    }
  }

  /** Dismisses the batches that have outlived their time, and returns those. */
  synchronized List<Claim> dismissOverdue() {

    List<Claim> overdue =
        running.stream()
            .filter(
                claim -> claim.age().compareTo(settings.maxBatchTime()) > 0 && !claim.isDismissed())
            .toList();
    overdue.forEach(Claim::dismiss);
    return overdue;
  }

  synchronized void releaseDismissed(Claim claim) {
    release(claim, new Visit.Failed());
    onChange.run();
    notifyAll();
  }

  synchronized void stop() {
    stopped = true;
    onChange.run();
    notifyAll();
  }

  synchronized List<Claim> running() {
    return List.copyOf(running);
  }

  private Claim claimFrom(HeldPartition first, long budget, boolean onlyOne, long now) {
    int share =
        Ints.constrainToRange(
            held.keySet().size() / settings.threads(), 1, MAX_PARTITIONS_PER_BATCH);
    List<HeldPartition> chosen =
        first.goesAlone()
            ? List.of(first)
            : free()
                .filter(partition -> partition.dueAt() <= now && !partition.goesAlone())
                .sorted(Comparator.comparingLong(HeldPartition::dueAt))
                .limit(share)
                .toList();
    int most =
        first.probation().suspects() > 0
            ? 1
            : (int) Math.min(settings.limits().maxEvents(), budget);
    List<HeldPartition> withTwins =
        first.isUnderSuspicion()
            ? chosen
            : twinsOf(chosen).stream().filter(partition -> !partition.isUnderSuspicion()).toList();
    return start(withTwins, first.inquiry().plan(most), onlyOne, now);
  }

  private Claim start(List<HeldPartition> chosen, Inquiry.Plan plan, boolean onlyOne, long now) {
    Claim claim = new Claim(generation, chosen, twinsOf(chosen), plan, onlyOne, now);
    chosen.forEach(HeldPartition::onClaimed);
    busy.addAll(claim.reserved());
    running.add(claim);
    return claim;
  }

  private List<HeldPartition> twinsOf(List<HeldPartition> partitions) {
    return partitions.stream()
        .flatMap(partition -> held.get(partition.index()).stream())
        .distinct()
        .toList();
  }

  private void release(Claim claim, Visit visit) {
    claim.reserved().forEach(busy::remove);
    long now = now();
    for (HeldPartition partition : claim.partitions()) {
      switch (visit) {
        case Visit.Committed committed -> partition.onCommitted(now, committed);
        case Visit.Failed _ -> partition.onFailure(now);
        case Visit.Conflicted _ -> partition.onConflict(now);
        case Visit.Again _ -> partition.onAgain(now);
        case Visit.Postponed _ -> partition.onPostponed(now);
      }
      if (leaving.contains(partition.index())) {
        onChange.run();
      }
    }
  }

  private void awaitChange(long nanos) {
    try {
      TimeUnit.NANOSECONDS.timedWait(this, nanos);
    } catch (InterruptedException e) {
      // Only a stop ends the thread.
    }
  }

  private Stream<HeldPartition> free() {
    return held.values().stream().filter(p -> !busy.contains(p) && !leaving.contains(p.index()));
  }

  private long now() {
    return clock.elapsed(TimeUnit.NANOSECONDS);
  }
}
