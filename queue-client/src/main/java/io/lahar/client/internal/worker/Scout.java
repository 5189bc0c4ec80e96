package io.lahar.client.internal.worker;

import com.google.common.collect.Comparators;
import io.lahar.client.internal.Services;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.internal.client.Activity;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/**
 * Asks the transaction host what has changed, so that a worker reads only partitions with new
 * events. An idle worker costs one small call for each round, however many partitions it holds.
 */
final class Scout {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(2);
  private static final Duration LONGEST_PAUSE = Duration.ofMillis(50);

  // While the queue is in use, every partition gets a look now and then. That finds events that
  // went
  // to an older layout, and moves idle cursors so that they do not hold back eviction.
  private static final long LEAST_SWEEP_NANOS = TimeUnit.SECONDS.toNanos(1);
  private static final long SWEEP_NANOS_PER_PARTITION = TimeUnit.MILLISECONDS.toNanos(5);

  // The host's word is only a hint, so an idle queue gets a rare look too.
  private static final int SWEEPS_PER_IDLE_LOOK = 30;

  private final Services services;
  private final Subscription subscription;
  private final Dispatcher dispatcher;
  private final Runnable onResize;
  private final Duration busyPause;
  private long catalogVersion = -1;
  private long generation;
  private long layoutId;
  private boolean queueInUse;
  private Duration pause = SHORTEST_PAUSE;

  Scout(
      Services services,
      Subscription subscription,
      Dispatcher dispatcher,
      Duration maxWait,
      Runnable onResize) {
    this.services = services;
    this.subscription = subscription;
    this.dispatcher = dispatcher;
    this.onResize = onResize;
    busyPause =
        Comparators.min(Comparators.max(maxWait.dividedBy(2), SHORTEST_PAUSE), LONGEST_PAUSE);
  }

  /**
   * Makes one round, and returns how long to pause before the next.
   *
   * @throws NotFoundException if the group has been dropped
   */
  Duration round() {
    long queueTopic = Topics.ofEvents(subscription.queueId());
    Set<Integer> held = dispatcher.partitions();
    Set<Integer> asked = queueInUse ? held : Set.of();
    Activity activity =
        services
            .transactions()
            .host()
            .activity(
                LongStream.concat(
                    LongStream.of(queueTopic), asked.stream().mapToLong(this::topicOf)));
    if (activity.catalogVersion() != catalogVersion) {
      long askedAbout = layoutId;
      readGroup();
      catalogVersion = activity.catalogVersion();
      if (layoutId != askedAbout) {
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
          long seenBy = partition.caughtUpBy().orElseThrow();
          boolean queueHasNews = activity.hasNewsFor(seenBy, queueTopic);
          queueInUse |= queueHasNews;
          partition.lookWithin(queueHasNews ? sweepNanos : SWEEPS_PER_IDLE_LOOK * sweepNanos);
          if (asked.contains(partition.index())
              && activity.hasNewsFor(seenBy, topicOf(partition.index()))) {
            partition.onNews();
            pause = busyPause;
          }
        });
    return queueInUse && !wasInUse ? Duration.ZERO : pause;
  }

  private void readGroup() {
    QueueState queue = services.catalog().current(subscription.queueName());
    Group group = subscription.groupIn(queue);
    layoutId = queue.layoutOf(group).id();
    dispatcher.setPaused(group.paused());
    if (group.generation() != generation) {
      generation = group.generation();
      onResize.run();
    }
  }

  private long topicOf(int partition) {
    return Topics.ofPartition(new StoredPartition(layoutId, partition));
  }
}
