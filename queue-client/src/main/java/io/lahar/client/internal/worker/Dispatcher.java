package io.lahar.client.internal.worker;

import com.google.common.base.Stopwatch;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import com.google.common.primitives.Ints;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands the partitions that a worker holds to its threads, each as it falls due. Thread-safe. */
final class Dispatcher {
  private static final int MAX_PARTITIONS_PER_BATCH = 64;

  private final WorkerSettings settings;
  private final Runnable onChange;
  private final Stopwatch clock = Stopwatch.createStarted();
  private final Map<Integer, HeldPartition> held = new HashMap<>();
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
  Dispatcher(WorkerSettings settings, Runnable onChange) {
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
      Optional<HeldPartition> next = free().min(Comparator.comparingLong(HeldPartition::dueAt));
      long dueAt = paused || budget <= 0 || next.isEmpty() ? Long.MAX_VALUE : next.get().dueAt();
      if (dueAt <= now) {
        return claimFrom(next.orElseThrow(), budget, now);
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
    gained.forEach(index -> held.put(index, new HeldPartition(index, now, settings.maxWait())));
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

  /** Takes the partitions away from batches that have outlived their time, and returns those. */
  synchronized List<Claim> dismissOverdue() {
    long startedBefore = now() - settings.maxBatchTime().toNanos();
    List<Claim> overdue =
        running.stream()
            .filter(claim -> claim.startedAt() < startedBefore && !claim.isDismissed())
            .toList();
    for (Claim claim : overdue) {
      claim.dismiss();
      release(claim, new Visit.Failed(claim.maxEvents()));
      onChange.run();
      notifyAll();
    }
    return overdue;
  }

  synchronized void stop() {
    stopped = true;
    onChange.run();
    notifyAll();
  }

  synchronized List<Claim> running() {
    return List.copyOf(running);
  }

  private Claim claimFrom(HeldPartition first, long budget, long now) {
    int share =
        Ints.constrainToRange(held.size() / settings.threads(), 1, MAX_PARTITIONS_PER_BATCH);
    List<HeldPartition> chosen =
        first.goesAlone()
            ? List.of(first)
            : free()
                .filter(partition -> partition.dueAt() <= now && !partition.goesAlone())
                .sorted(Comparator.comparingLong(HeldPartition::dueAt))
                .limit(share)
                .toList();
    int maxEvents =
        chosen.stream()
            .mapToInt(HeldPartition::maxEvents)
            .reduce(settings.limits().maxEvents(), Math::min);
    Claim claim = new Claim(generation, chosen, (int) Math.min(maxEvents, budget), now);
    chosen.forEach(HeldPartition::onClaimed);
    busy.addAll(chosen);
    running.add(claim);
    return claim;
  }

  private void release(Claim claim, Visit visit) {
    long now = now();
    for (HeldPartition partition : claim.partitions()) {
      busy.remove(partition);
      if (visit instanceof Visit.Committed committed) {
        partition.onCommitted(now, committed);
      } else if (visit instanceof Visit.Failed failed) {
        partition.onFailure(now, failed.events());
      } else if (visit instanceof Visit.Conflicted) {
        partition.onConflict(now);
      } else {
        partition.onPostponed(now);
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
