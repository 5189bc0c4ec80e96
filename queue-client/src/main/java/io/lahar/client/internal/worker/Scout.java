package io.lahar.client.internal.worker;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.lahar.client.internal.Services;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.client.Activity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * Asks the transaction host what has changed, so that a worker reads only partitions with new
 * events. An idle worker costs one small call for each round, however many partitions it holds.
 */
final class Scout {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(2);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(50);

  // While the queue is in use, every partition gets a look now and then. That finds events in an
  // older layout, and moves idle cursors so that they do not hold back eviction.
  private static final long LEAST_SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long SWEEP_NANOS_PER_PARTITION = TimeUnit.MILLISECONDS.toNanos(5);

  // The host's word is only a hint, so an idle queue gets a rare look too.
  private static final int SWEEPS_PER_IDLE_LOOK = 30;

  /** Where one group's events are announced. */
  private record Feed(long queueTopic, long layoutId, long generation) {}

  private final Services services;
  private final Remit remit;
  private final Dispatcher dispatcher;
  private final Runnable onResize;
  private final Consumer<Throwable> onError;
  private final Duration busyPause;
  private long catalogVersion = -1;
  private long generation;
  private Map<Long, Feed> feedsByGroup = Map.of();
  private boolean queueInUse;
  private boolean faulty;
  private Duration pause = SHORTEST_PAUSE;

  Scout(
      Services services,
      Remit remit,
      Dispatcher dispatcher,
      Duration maxWait,
      Runnable onResize,
      Consumer<Throwable> onError) {
    this.services = services;
    this.remit = remit;
    this.dispatcher = dispatcher;
    this.onResize = onResize;
    this.onError = onError;
    busyPause =
        Comparators.min(Comparators.max(maxWait.dividedBy(2), SHORTEST_PAUSE), LONGEST_PAUSE);
  }

  /**
   * Makes one round, and returns how long to pause before the next.
   *
   * @throws NotFoundException if a group has been dropped
   */
  Duration round() {
    Set<Integer> held = dispatcher.partitions();
    Set<Integer> asked = queueInUse ? held : Set.of();
    Activity activity =
        services
            .transactions()
            .host()
            .activity(
                feedsByGroup.values().stream()
                    .flatMapToLong(feed ->
                        LongStream.concat(
                            LongStream.of(feed.queueTopic()),
                            asked.stream()
                                .mapToLong(
                                    partition -> Topics.ofPartition(feed.layoutId(), partition)))));
    if (activity.catalogVersion() != catalogVersion) {
      Map<Long, Feed> askedAbout = feedsByGroup;
      readGroups();
      catalogVersion = activity.catalogVersion();
      if (!feedsByGroup.equals(askedAbout)) {
        // A second group that was rewound has events of which no commit tells.
        dispatcher.forEachCaughtUp(generation, HeldPartition::onNews);
        return Duration.ZERO;
      }
    }
    long sweepNanos = Math.max(LEAST_SWEEP_NANOS, held.size() * SWEEP_NANOS_PER_PARTITION);
    boolean wasInUse = queueInUse;
    queueInUse = false;
    pause = Comparators.min(pause.plus(SHORTEST_PAUSE), LONGEST_PAUSE);
    dispatcher.forEachCaughtUp(
        generation,
        partition -> {
          Feed feed = requireNonNull(feedsByGroup.get(partition.groupId()));
          long seenBy = partition.caughtUpBy().orElseThrow();
          boolean queueHasNews = activity.hasNewsFor(seenBy, feed.queueTopic());
          queueInUse |= queueHasNews;
          partition.lookWithin(queueHasNews ? sweepNanos : SWEEPS_PER_IDLE_LOOK * sweepNanos);
          if (asked.contains(partition.index())
              && activity.hasNewsFor(
                  seenBy, Topics.ofPartition(feed.layoutId(), partition.index()))) {
            partition.onNews();
            pause = busyPause;
          }
        });
    return queueInUse && !wasInUse ? Duration.ZERO : pause;
  }

  private void readGroups() {
    List<Group> groups = new ArrayList<>();
    Map<Long, Feed> feeds = new HashMap<>();
    for (Subscription subscription : remit.subscriptions()) {
      QueueState queue = subscription.queueIn(services.catalog());
      Group group = subscription.groupIn(queue);
      groups.add(group);
      feeds.put(
          group.id(),
          new Feed(Topics.ofEvents(queue.id()), queue.layoutOf(group).id(), group.generation()));
    }
    feedsByGroup = feeds;
    dispatcher.setPaused(!Remit.mayTakeFrom(groups));
    Optional<RefusedException> fault = remit.faultOf(groups);
    fault.filter(_ -> !faulty).ifPresent(onError);
    faulty = fault.isPresent();
    if (groups.getFirst().generation() != generation) {
      generation = groups.getFirst().generation();
      onResize.run();
    }
  }
}
