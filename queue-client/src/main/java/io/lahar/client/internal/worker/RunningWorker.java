package io.lahar.client.internal.worker;

import com.google.common.base.Stopwatch;
import com.google.common.base.Throwables;
import com.google.common.collect.Comparators;
import com.google.common.collect.Streams;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.client.OutageException;
import io.lahar.client.Worker;
import io.lahar.client.internal.Services;
import io.lahar.coordinator.Membership;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.tx.LaharException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.TransactionExpiredException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts a worker's threads, and stops them in order. */
public final class RunningWorker implements Worker {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);
  private static final Duration PAUSE_AFTER_ERROR = Duration.ofSeconds(1);

  private static final Duration TIME_TO_LEAVE = Duration.ofSeconds(5);

  private final Services services;
  private final Remit remit;
  private final WorkerSettings settings;
  private final OutageWatch outages;
  private final Dispatcher dispatcher;
  private final Tenancy tenancy;
  private final Membership membership;
  private final List<Thread> handlerThreads = new ArrayList<>();
  private final Thread shutdownHook = new Thread(this::closeAtExit, "lahar-shutdown");
  private final CountDownLatch stopRequested = new CountDownLatch(1);
  private final CountDownLatch stopped = new CountDownLatch(1);
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  // Set on the worker's own threads, which a close must not make wait for themselves.
  private final Set<Thread> ownThreads = ConcurrentHashMap.newKeySet();

  private RunningWorker(Services services, Remit remit, WorkerSettings settings) {
    this.services = services;
    this.remit = remit;
    this.settings = settings;
    outages =
        new OutageWatch(
            this::reportOutage,
            () -> LOG.warn("An event of {} has succeeded, so its worker goes on", remit));
    dispatcher = new Dispatcher(remit, settings, outages, this::refreshMembership);
    tenancy = new Tenancy(services.catalog(), remit, dispatcher, settings.listener(), this::report);
    membership =
        services
            .coordinator()
            .membership(remit.first().groupId(), settings.name(), remit.duty(), tenancy);
  }

  public static <T> Worker start(
      Services services,
      List<Source<T>> sources,
      WorkerSettings settings,
      Function<Consumer<Throwable>, Processor<T>> processor) {
    Remit remit = Remit.of(services.catalog(), sources, settings);
    RunningWorker worker = new RunningWorker(services, remit, settings);
    worker.startThreads(
        new BatchRunner<>(
            services,
            remit,
            settings,
            sources,
            processor.apply(worker::onBatchError),
            worker.outages,
            worker::onBatchError));
    return worker;
  }

  @Override
  public Set<Integer> partitions() {
    return dispatcher.partitions();
  }

  @Override
  public long finishedEvents() {
    return dispatcher.finishedEvents();
  }

  @Override
  public boolean isDrained() {
    return services
        .transactions()
        .run(tx -> {
          List<QueueState> queues =
              remit.subscriptions().stream()
                  .map(subscription -> new Catalog(tx).queue(subscription.queueName()))
                  .toList();
          List<Group> groups = remit.checkedGroupsIn(queues);
          return Streams.zip(
                  queues.stream(),
                  groups.stream(),
                  (queue, group) -> services.isDrained(tx, queue, group, remit.pointsIn(group)))
              .allMatch(Boolean::booleanValue);
        });
  }

  @Override
  public boolean awaitStop(Duration timeout) throws InterruptedException {
    if (!stopped.await(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)) {
      return false;
    }
    Throwable cause = failure.get();
    if (cause != null) {
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException("The worker of " + remit + " failed.", cause);
    }
    return true;
  }

  @Override
  public void close() {
    requestStop();
    if (!ownThreads.contains(Thread.currentThread()) && !Thread.holdsLock(tenancy)) {
      Uninterruptibles.awaitUninterruptibly(stopped);
    }
  }

  // The exit may have been called by a listener, for which the worker would wait for ever.
  private void closeAtExit() {
    requestStop();
    var _ =
        Uninterruptibles.awaitUninterruptibly(stopped, settings.closeTimeout().plus(TIME_TO_LEAVE));
  }

  private void startThreads(BatchRunner<?> runner) {
    Runtime.getRuntime().addShutdownHook(shutdownHook);
    try {
      membership.start();
    } catch (RuntimeException e) {
      removeShutdownHook();
      stopped.countDown();
      throw e;
    }
    services.workers().add(this);
    for (int i = 0; i < settings.threads(); i++) {
      handlerThreads.add(spawn("handler-" + i, () -> handleBatches(runner)));
    }
    spawn("scout", this::scout);
    spawn("supervisor", this::supervise);
  }

  @CanIgnoreReturnValue
  private Thread spawn(String role, Runnable task) {
    Thread thread = new Thread(task, "lahar-" + remit.first().groupName() + "-" + role);
    // Only the supervisor keeps the JVM alive, so that a stuck handler cannot after a close.
    thread.setDaemon(!role.equals("supervisor"));
    thread.setUncaughtExceptionHandler((_, error) -> fail(error));
    ownThreads.add(thread);
    thread.start();
    return thread;
  }

  private void handleBatches(BatchRunner<?> runner) {
    for (Claim claim = dispatcher.claim(); claim != null; claim = dispatcher.claim()) {
      dispatcher.finish(claim, runner.run(claim));
    }
    requestStop();
  }

  private void scout() {
    Scout scout =
        new Scout(
            services, remit, dispatcher, settings.maxWait(), membership::refresh, this::report);
    Duration pause = Duration.ZERO;
    while (!Uninterruptibles.awaitUninterruptibly(stopRequested, pause)) {
      try {
        pause = scout.round();
      } catch (LaharException e) {
        Throwables.throwIfInstanceOf(e, NotFoundException.class);
        report(e);
        pause = PAUSE_AFTER_ERROR;
      }
    }
  }

  private void supervise() {
    try {
      Duration interval =
          Comparators.min(settings.maxBatchTime().dividedBy(4), Duration.ofSeconds(1));
      while (!Uninterruptibles.awaitUninterruptibly(stopRequested, interval)) {
        for (Claim claim : dispatcher.dismissOverdue()) {
          TransactionExpiredException error =
              new TransactionExpiredException(
                  "A batch of "
                      + remit
                      + " has run for over "
                      + settings.maxBatchTime().toMillis()
                      + " ms. It cannot commit, and counts as failed.");
          rollBack(claim);
          claim.onOverdue(error);
          dispatcher.releaseDismissed(claim);
          report(error);
        }
      }
      endBatches();
    } finally {
      tenancy.end();
      membership.close();
      services.workers().remove(this);
      removeShutdownHook();
      stopped.countDown();
    }
  }

  private void endBatches() {
    Stopwatch waited = Stopwatch.createStarted();
    for (Thread thread : handlerThreads) {
      Uninterruptibles.joinUninterruptibly(thread, settings.closeTimeout().minus(waited.elapsed()));
    }
    dispatcher.running().forEach(this::rollBack);
    handlerThreads.forEach(Thread::interrupt);
  }

  // The handler's thread still has the transaction, so it is ended at the host.
  private void rollBack(Claim claim) {
    claim.transactionId().ifPresent(services.transactions().host()::tryToInvalidate);
  }

  private void refreshMembership() {
    membership.refresh();
  }

  private void requestStop() {
    dispatcher.stop();
    stopRequested.countDown();
  }

  private void onBatchError(Throwable error) {
    Blame.stopOf(error).ifPresentOrElse(this::fail, () -> report(error));
  }

  private void reportOutage(Throwable latest) {
    report(
        new OutageException(
            "Events of "
                + OutageWatch.KEYS_IN_AN_OUTAGE
                + " keys have failed in a row, which looks like an outage. The worker of "
                + remit
                + " backs off, and uses no attempts until an event succeeds.",
            latest));
  }

  private void fail(Throwable error) {
    if (stopped.getCount() > 0 && failure.compareAndSet(null, error)) {
      report(error);
    }
    requestStop();
  }

  private void report(Throwable error) {
    Consumer<Throwable> onError = settings.onError();
    try {
      if (stopped.getCount() == 0) {
        LOG.debug("A thread of {} failed after its worker had stopped", remit, error);
      } else if (onError == null) {
        LOG.warn("The worker of {} met an error", remit, error);
      } else {
        onError.accept(error);
      }
    } catch (RuntimeException e) {
      LOG.warn("The error listener of {} failed", remit, e);
    }
  }

  private void removeShutdownHook() {
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException e) {
      LOG.debug("The JVM is shutting down, so the hook stays", e);
    }
  }
}
