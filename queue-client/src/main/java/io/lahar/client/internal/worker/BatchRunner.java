package io.lahar.client.internal.worker;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.lahar.client.internal.Services;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.Outcome;
import io.lahar.tx.OutcomeUnknownException;
import io.lahar.tx.internal.client.OpenTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one batch in one transaction. Thread-safe. */
final class BatchRunner<T> {
  private static final Logger LOG = LoggerFactory.getLogger(BatchRunner.class);

  final Services services;
  final WorkerSettings settings;
  private final List<Source<T>> sources;
  final Processor<T> processor;
  final OutageWatch outages;
  final Remit remit;
  private final Consumer<Throwable> onError;
  private final BatchSizer sizer;

  BatchRunner(
      Services services,
      Remit remit,
      WorkerSettings settings,
      List<Source<T>> sources,
      Processor<T> processor,
      OutageWatch outages,
      Consumer<Throwable> onError) {
    this.services = services;
    this.remit = remit;
    this.settings = settings;
    this.sources = sources;
    this.processor = processor;
    this.outages = outages;
    this.onError = onError;
    sizer = new BatchSizer(settings.limits().maxEvents(), settings.maxBatchTime());
  }

  Visit run(Claim claim) {
    Stopwatch took = Stopwatch.createStarted();
    Turn<T> turn = null;
    try (OpenTransaction tx = services.transactions().begin(settings.maxBatchTime())) {
      claim.runIn(tx.id());
      turn = turnFor(claim, tx);
      int maxEvents =
          claim.plan().isProbe()
              ? claim.maxEvents()
              : Math.min(claim.maxEvents(), sizer.maxEvents());
      return turn == null
          ? new Visit.Postponed()
          : turn.play(settings.limits().withMaxEvents(maxEvents));
    } catch (Exception e) {
      if (Blame.of(e) == Blame.RIVAL) {
        LOG.debug("A batch of {} conflicted, and will run again", remit, e);
        return new Visit.Conflicted();
      }
      // An overdue batch has been reported as such, and its interruption is no news.
      if (!claim.isDismissed()) {
        report(e);
      }
      return new Visit.Failed();
    } finally {
      sizer.record(turn == null ? 0 : turn.eventsShown(), took.elapsed());
    }
  }

  void report(Throwable error) {
    onError.accept(error);
  }

  /** Returns whether it committed. The events do not come again while that is unknown. */
  boolean commit(OpenTransaction tx) {
    try {
      tx.commit();
      return true;
    } catch (OutcomeUnknownException unknown) {
      report(unknown);
    }
    while (true) {
      try {
        return services.transactions().host().invalidate(tx.id()) == Outcome.COMMITTED;
      } catch (ClusterUnavailableException e) {
        report(e);
      }
    }
  }

  /** Returns null if it is not the time to deliver. The scout deals with changes to the group. */
  private @Nullable Turn<T> turnFor(Claim claim, OpenTransaction tx) {
    List<Turn.Feed<T>> feeds = new ArrayList<>();
    try {
      Streams.forEachPair(
          remit.subscriptions().stream(),
          sources.stream(),
          (subscription, source) -> {
            QueueState queue = services.catalog().queue(tx, subscription.queueName());
            feeds.add(new Turn.Feed<>(queue, subscription.groupIn(queue), source.queue().codec()));
          });
    } catch (NotFoundException _) {
      return null;
    }
    List<Group> groups = Lists.transform(feeds, Turn.Feed::group);
    boolean ready =
        Remit.mayTakeFrom(groups) && groups.getFirst().generation() == claim.generation();
    return ready ? new Turn<>(this, claim, tx, feeds) : null;
  }
}
