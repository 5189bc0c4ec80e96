package io.lahar.client;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.ImmutableSortedSet;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.client.internal.Checks;
import io.lahar.client.internal.Policies;
import io.lahar.client.internal.Services;
import io.lahar.client.internal.jdbc.JdbcSink;
import io.lahar.client.internal.worker.AtMostOnce;
import io.lahar.client.internal.worker.Processor;
import io.lahar.client.internal.worker.RunningWorker;
import io.lahar.client.internal.worker.Source;
import io.lahar.client.internal.worker.WorkerSettings;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.RefusedException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Threads that hand a group's events to a {@link Handler}, one transaction for each batch.
 *
 * <p><b>Sharing.</b> Workers in any number of processes share the group's partitions, in proportion
 * to their threads. A partition is in one batch at a time, so threads beyond the number of
 * partitions stay idle.
 *
 * <p><b>Failures.</b> When the handler throws, the worker runs smaller batches until one event
 * fails alone. That event is retried as the group's {@link RetryPolicy} says, and in the end
 * becomes a dead letter; other keys flow. When many keys fail and none succeeds, the worker backs
 * off as a whole and uses no attempts. It outlasts an outage of the cluster too. It stops by itself
 * only when its group is dropped, or the handler throws an {@link Error} or a {@link
 * StopWorkerException}.
 *
 * <p><b>Crashes.</b> When a process dies, its batches roll back and its partitions move once its
 * ZooKeeper session ends. An event that keeps killing its process is found and retried like any
 * other. On SIGTERM a worker closes itself.
 */
public interface Worker extends AutoCloseable {
  /** The partitions that it holds now. */
  Set<Integer> partitions();

  /** How many events its batches have committed. */
  long finishedEvents();

  /**
   * As {@link LaharAdmin#isDrained}, for the groups, regions or times that it serves, whoever holds
   * their partitions.
   *
   * @throws RefusedException if the groups have changed so that it cannot serve all of that
   */
  boolean isDrained();

  /**
   * Waits until the worker has stopped, and says whether it did so in time. If an error stopped it,
   * this throws that error.
   */
  boolean awaitStop(Duration timeout) throws InterruptedException;

  /** As {@link #awaitStop(Duration)}, for as long as it takes. */
  default void awaitStop() throws InterruptedException {
    var _ = awaitStop(ChronoUnit.FOREVER.getDuration());
  }

  /**
   * Lets the running batches end, and hands the partitions over. Batches that outlast {@link
   * Builder#closeTimeout} roll back. Called from a handler or a listener, it does not wait.
   */
  @Override
  void close();

  /** The settings of a worker. */
  final class Builder<T> {
    public static final int MAX_THREADS = 4_096;
    public static final Duration DEFAULT_MAX_WAIT = Duration.ofMillis(25);
    public static final Duration DEFAULT_CLOSE_TIMEOUT = Duration.ofSeconds(20);

    private final Services services;
    private final QueueRef<T> queue;
    private final String group;
    private @Nullable String name;
    private int threads = 1;
    private BatchLimits limits = BatchLimits.DEFAULT;
    private Duration maxWait = DEFAULT_MAX_WAIT;
    private Duration maxBatchTime;
    private Duration closeTimeout = DEFAULT_CLOSE_TIMEOUT;
    private long stopAfter = Long.MAX_VALUE;
    private UnaryOperator<RetryPolicy> retries = UnaryOperator.identity();
    private Set<String> regions = Set.of();
    private @Nullable TimeRange times;
    private PartitionListener listener = new PartitionListener() {};
    private @Nullable Consumer<Throwable> onError;

    Builder(Services services, QueueRef<T> queue, String group) {
      this.services = services;
      this.queue = queue;
      this.group = group;
      maxBatchTime = services.cluster().settings().maxTransactionTime();
    }

    /** What a group's description calls this worker; the process id and host unless set. */
    @CanIgnoreReturnValue
    public Builder<T> name(String value) {
      name = Checks.label("A worker's name", value);
      return this;
    }

    /** How many batches run at once; one unless set. */
    @CanIgnoreReturnValue
    public Builder<T> threads(int count) {
      threads = Checks.inRange("A worker's threads", count, MAX_THREADS);
      return this;
    }

    @CanIgnoreReturnValue
    public Builder<T> limits(BatchLimits value) {
      limits = value;
      return this;
    }

    /**
     * How long a batch may wait to fill, counted from its partition's last batch. So a busy
     * partition gives large batches, and an event on a quiet one does not wait.
     */
    @CanIgnoreReturnValue
    public Builder<T> maxWait(Duration value) {
      maxWait = value.isZero() ? value : Checks.positive("The longest wait", value);
      return this;
    }

    /**
     * How long a batch may run; the client's longest time of a transaction unless set. Past it the
     * batch cannot commit, its thread is interrupted and loses its partitions, and later batches
     * are smaller.
     */
    @CanIgnoreReturnValue
    public Builder<T> maxBatchTime(Duration value) {
      maxBatchTime = Checks.positive("The longest time of a batch", value);
      return this;
    }

    /** How long closing waits for the batches that are running. */
    @CanIgnoreReturnValue
    public Builder<T> closeTimeout(Duration value) {
      closeTimeout = Checks.positive("The close timeout", value);
      return this;
    }

    /** Overrides the group's limit of attempts, for the failures that this worker meets. */
    @CanIgnoreReturnValue
    public Builder<T> maxAttempts(int attempts) {
      return changeRetries(policy -> policy.withMaxAttempts(attempts));
    }

    /** Overrides the group's first delay of a retry, for the failures that this worker meets. */
    @CanIgnoreReturnValue
    public Builder<T> backoff(Duration first) {
      return changeRetries(policy -> policy.withBackoff(first));
    }

    /** Stops the worker once it has finished exactly so many events. */
    @CanIgnoreReturnValue
    public Builder<T> stopAfter(long events) {
      checkArgument(events > 0, "The events to stop after must be 1 or more, not %s.", events);
      stopAfter = events;
      return this;
    }

    /**
     * Has it hold only the partitions of some regions, in a group with a {@linkplain
     * Routing#region(String, Map) map}. Regions that share a partition must be served together.
     */
    @CanIgnoreReturnValue
    public Builder<T> regions(Collection<String> only) {
      checkArgument(!only.isEmpty(), "A worker must serve at least one region.");
      regions = ImmutableSortedSet.copyOf(only);
      return this;
    }

    /**
     * Has it take only the events of a time range, in a group that is routed by time. A group
     * serves one range at a time: while it has workers with another, or with none, this one waits
     * and says so.
     */
    @CanIgnoreReturnValue
    public Builder<T> times(TimeRange only) {
      times = only;
      return this;
    }

    @CanIgnoreReturnValue
    public Builder<T> listener(PartitionListener value) {
      listener = value;
      return this;
    }

    /**
     * Hears of each failure but conflicts, on any of the worker's threads. Unless set, they are
     * logged.
     */
    @CanIgnoreReturnValue
    public Builder<T> onError(Consumer<Throwable> value) {
      onError = value;
      return this;
    }

    /**
     * Joins the group and starts the threads.
     *
     * @throws NotFoundException if there is no such queue or group
     */
    public Worker start(Handler<T> handler) {
      return run(_ -> Processor.exactlyOnce(handler));
    }

    /**
     * As {@link #start}, and takes from a co-located group in the same transactions. So a key's
     * events in both queues meet in one thread. The two share the limits of a batch.
     *
     * <p>While the groups' bounds differ, as between the resizes of the two, the worker waits and
     * says so. It also waits while the first group has workers of another kind. The second group
     * must have no workers of its own, and does not list this one as a holder.
     *
     * @throws RefusedException unless the groups are routed alike; their keys' names may differ
     */
    public <U> Worker startWith(
        QueueRef<U> otherQueue, String otherGroup, PairHandler<T, U> handler) {
      List<Source<Object>> sources =
          List.of(
              new Source<>(queue, group), new Source<>(otherQueue, Checks.groupName(otherGroup)));
      return RunningWorker.start(services, sources, settings(), _ -> Processor.paired(handler));
    }

    /**
     * As {@link #start}, for work in an SQL database, where it takes effect exactly once. The
     * worker keeps its progress in that database's table {@code lahar_applied}, which it creates if
     * need be.
     *
     * @param database should be a pool, since each batch takes a connection twice
     */
    public Worker startJdbc(DataSource database, JdbcHandler<T> handler) {
      JdbcSink<T> sink = new JdbcSink<>(services.transactions(), database, handler);
      return run(_ -> sink);
    }

    /**
     * As {@link #start}, for effects that cannot roll back. An event on which the handler throws is
     * retried, and the others are not handled again. If a batch cannot commit, as after a crash,
     * all of it is; {@link Delivery#deliveryId} tells.
     */
    public Worker startAtLeastOnce(EventHandler<T> handler) {
      return run(_ -> Processor.atLeastOnce(handler));
    }

    /**
     * As {@link #start}, for effects that must not happen twice. A batch commits before it is
     * handled, so a crash loses the rest of it, and an event on which the handler throws is only
     * reported.
     */
    public Worker startAtMostOnce(EventHandler<T> handler) {
      return run(errors -> new AtMostOnce<>(handler, errors));
    }

    private Worker run(Function<Consumer<Throwable>, Processor<T>> processor) {
      return RunningWorker.start(
          services, List.of(new Source<T>(queue, group)), settings(), processor);
    }

    private WorkerSettings settings() {
      UnaryOperator<RetryPolicy> overrides = retries;
      return new WorkerSettings(
          name == null ? ManagementFactory.getRuntimeMXBean().getName() : name,
          threads,
          limits,
          maxWait,
          maxBatchTime,
          closeTimeout,
          stopAfter,
          rule -> Policies.ruleOf(overrides.apply(Policies.of(rule))),
          regions,
          times,
          listener,
          onError);
    }

    @CanIgnoreReturnValue
    private Builder<T> changeRetries(UnaryOperator<RetryPolicy> change) {
      var _ = change.apply(RetryPolicy.DEFAULT);
      UnaryOperator<RetryPolicy> earlier = retries;
      retries = policy -> change.apply(earlier.apply(policy));
      return this;
    }
  }
}
