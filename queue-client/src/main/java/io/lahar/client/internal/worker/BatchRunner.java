package io.lahar.client.internal.worker;

import com.google.common.base.Stopwatch;
import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.Handler;
import io.lahar.client.internal.ClientTransaction;
import io.lahar.client.internal.GroupReader;
import io.lahar.client.internal.Services;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.ConflictException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.Outcome;
import io.lahar.tx.OutcomeUnknownException;
import io.lahar.tx.internal.client.OpenTransaction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one batch in one transaction. Thread-safe. */
final class BatchRunner<T> {
  private static final Logger LOG = LoggerFactory.getLogger(BatchRunner.class);

  private final Services services;
  private final Subscription subscription;
  private final WorkerSettings settings;
  private final Codec<T> codec;
  private final Handler<T> handler;
  private final Consumer<Throwable> onError;
  private final BatchSizer sizer;

  BatchRunner(
      Services services,
      Subscription subscription,
      WorkerSettings settings,
      Codec<T> codec,
      Handler<T> handler,
      Consumer<Throwable> onError) {
    this.services = services;
    this.subscription = subscription;
    this.settings = settings;
    this.codec = codec;
    this.handler = handler;
    this.onError = onError;
    sizer = new BatchSizer(settings.limits().maxEvents(), settings.maxBatchTime());
  }

  Visit run(Claim claim) {
    Stopwatch took = Stopwatch.createStarted();
    int events = 0;
    try (OpenTransaction tx = services.transactions().begin(settings.maxBatchTime())) {
      claim.runIn(tx.id());
      ClientTransaction handlers = new ClientTransaction(services, tx);
      GroupReader.Taken<T> taken = take(tx, handlers, claim);
      if (taken == null) {
        return new Visit.Postponed();
      }
      events = taken.batch().size();
      if (events > 0) {
        handler.handle(handlers, taken.batch());
      }
      return commit(tx)
          ? new Visit.Committed(tx.id(), events, taken.caughtUp())
          : new Visit.Conflicted();
    } catch (ConflictException e) {
      LOG.debug("A batch of {} conflicted, and will run again", subscription, e);
      return new Visit.Conflicted();
    } catch (Exception e) {
      // An overdue batch has been reported as such, and its interruption is no news.
      if (!claim.isDismissed()) {
        onError.accept(e);
      }
      return new Visit.Failed(events);
    } finally {
      sizer.record(events, took.elapsed());
    }
  }

  /** Returns null if it is not the time to deliver. The scout deals with changes to the group. */
  private GroupReader.@Nullable Taken<T> take(
      OpenTransaction tx, ClientTransaction taker, Claim claim) {
    QueueState queue;
    Group group;
    try {
      queue = services.catalog().queue(tx, subscription.queueName());
      group = subscription.groupIn(queue);
    } catch (NotFoundException e) {
      return null;
    }
    if (group.paused() || group.generation() != claim.generation()) {
      return null;
    }
    BatchLimits limits =
        settings.limits().withMaxEvents(Math.min(claim.maxEvents(), sizer.maxEvents()));
    GroupReader.Taken<T> taken = taker.take(queue, group, claim.indexes(), limits, codec);
    return claim.mayWait() && !taken.full() && !taken.batch().isEmpty() ? null : taken;
  }

  /** Returns whether it committed. The events do not come again while that is unknown. */
  private boolean commit(OpenTransaction tx) {
    try {
      tx.commit();
      return true;
    } catch (OutcomeUnknownException unknown) {
      onError.accept(unknown);
    }
    while (true) {
      try {
        return services.transactions().host().invalidate(tx.id()) == Outcome.COMMITTED;
      } catch (ClusterUnavailableException e) {
        onError.accept(e);
      }
    }
  }
}
