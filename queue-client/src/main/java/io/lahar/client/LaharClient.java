package io.lahar.client;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.client.internal.Checks;
import io.lahar.client.internal.ClientTransaction;
import io.lahar.client.internal.Services;
import io.lahar.client.internal.admin.Administrator;
import io.lahar.client.internal.admin.DeadLetterDesk;
import io.lahar.coordinator.Coordinator;
import io.lahar.tx.ClusterUnavailableException;
import io.lahar.tx.LaharException;
import io.lahar.tx.Outcome;
import io.lahar.tx.OutcomeUnknownException;
import io.lahar.tx.internal.Namespace;
import io.lahar.tx.internal.client.ClientSettings;
import io.lahar.tx.internal.client.Cluster;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.zookeeper.ZKConfig;
import org.apache.tephra.TransactionSystemClient;
import org.jspecify.annotations.Nullable;

/**
 * A connection to Lahar, which makes everything else. It is thread-safe: make one, and share it.
 *
 * <pre>{@code
 * try (LaharClient lahar = LaharClient.connect(hbaseConfiguration)) {
 *   lahar.inTransaction(tx -> {
 *     tx.table(ORDERS).put(toPut(order));
 *     tx.enqueue(orders, Event.of(order).key("customer", order.customerId()));
 *   });
 * }
 * }</pre>
 *
 * <p>Errors are {@link LaharException}s, sorted by what to do next. A mistake in the calling code,
 * such as an ill-formed name or the use of a closed client, gives an {@link
 * IllegalArgumentException} or an {@link IllegalStateException}.
 */
public final class LaharClient implements AutoCloseable {
  /** The body of a transaction. It may run more than once, so it should have no other effects. */
  public interface Work<X extends Exception> {
    void run(Transaction tx) throws X;
  }

  /** The body of a transaction that has a result. It too may run more than once. */
  public interface Query<R extends @Nullable Object, X extends Exception> {
    R run(Transaction tx) throws X;
  }

  private final Services services;

  private LaharClient(Services services) {
    this.services = services;
  }

  /** Connects with the default settings to the cluster that an HBase configuration names. */
  public static LaharClient connect(Configuration hbase) {
    return builder(hbase).connect();
  }

  public static Builder builder(Configuration hbase) {
    return new Builder(hbase);
  }

  /**
   * Runs the work in a transaction and commits it. If the work throws, the transaction rolls back
   * and the exception passes on. After a conflict the work runs again, until the client's timeout.
   *
   * @throws OutcomeUnknownException if the commit got no answer; the work is not run again
   */
  public <X extends Exception> void inTransaction(Work<X> work) throws X {
    callInTransaction(tx -> {
      work.run(tx);
      return true;
    });
  }

  /** As {@link #inTransaction}, and returns what the attempt that committed returned. */
  @CanIgnoreReturnValue
  public <R extends @Nullable Object, X extends Exception> R callInTransaction(Query<R, X> work)
      throws X {
    return services.transactions().run(tx -> work.run(new ClientTransaction(services, tx)));
  }

  /**
   * Enqueues an event with no transaction of the caller's. Concurrent sends share one, and events
   * commit in the order of the calls.
   *
   * <p>The call waits while 32 MiB of earlier events are not yet committed, up to the client's
   * timeout.
   *
   * @return completes once the event is durable. It fails as {@link Transaction#enqueue} would,
   *     which harms no other event, or as a commit would. Later events are sent all the same.
   */
  public <T> CompletableFuture<Void> send(QueueRef<T> queue, Event<T> event) {
    return services.sender().send(queue, event);
  }

  /** Begins a transaction that the caller commits, and retries if need be. */
  public ManualTransaction begin() {
    return new ClientTransaction(services, services.transactions().begin());
  }

  /** As {@link #begin()}, with its own limit in place of {@link Builder#maxTransactionTime}. */
  public ManualTransaction begin(Duration timeLimit) {
    return new ClientTransaction(
        services, services.transactions().begin(Checks.positive("The time limit", timeLimit)));
  }

  /** Says how a transaction stands, such as one whose commit had an unknown outcome. */
  public Outcome outcome(long transactionId) {
    return services.transactions().host().outcome(transactionId);
  }

  /** Prepares a worker, which hands the group's events to a handler. */
  public <T> Worker.Builder<T> worker(QueueRef<T> queue, String group) {
    return new Worker.Builder<>(services, queue, Checks.groupName(group));
  }

  /** The events that a group has given up on. */
  public <T> DeadLetters<T> deadLetters(QueueRef<T> queue, String group) {
    return new DeadLetterDesk<>(services, queue, Checks.groupName(group));
  }

  public LaharAdmin admin() {
    return new Administrator(services);
  }

  /**
   * Lahar's transactions behind Tephra's own interface, for code that is written against it. That
   * has no way to report an unknown outcome, so a commit through it waits for the host however long
   * that takes, and so does closing this client meanwhile.
   */
  public TransactionSystemClient tephra() {
    return services.transactions().asTephraClient();
  }

  /**
   * Closes the workers, waits for the events that were sent, and closes the connection.
   * Transactions that are still open will expire.
   */
  @Override
  public void close() {
    services.close();
  }

  /** The settings of a client. */
  public static final class Builder {
    public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);
    public static final Duration DEFAULT_LEASE = Duration.ofSeconds(30);
    public static final Duration DEFAULT_MAX_TRANSACTION_TIME = Duration.ofMinutes(5);
    public static final Duration DEFAULT_SESSION_TIMEOUT = Duration.ofSeconds(10);

    private final Configuration hbase;
    private Namespace namespace = Namespace.DEFAULT;
    private Duration timeout = DEFAULT_TIMEOUT;
    private Duration lease = DEFAULT_LEASE;
    private Duration maxTransactionTime = DEFAULT_MAX_TRANSACTION_TIME;
    private Duration sessionTimeout = DEFAULT_SESSION_TIMEOUT;
    private String ensemble;

    private Builder(Configuration hbase) {
      this.hbase = hbase;
      ensemble = ZKConfig.getZKQuorumServersString(hbase);
    }

    /** The HBase namespace that Lahar is installed in; {@code lahar} unless set. */
    @CanIgnoreReturnValue
    public Builder namespace(String name) {
      namespace = new Namespace(name);
      return this;
    }

    /** How long one call keeps trying, through conflicts or while the cluster is out of reach. */
    @CanIgnoreReturnValue
    public Builder timeout(Duration value) {
      timeout = Checks.positive("The timeout", value);
      return this;
    }

    /** How long a transaction stays open after this client has died or lost touch. */
    @CanIgnoreReturnValue
    public Builder lease(Duration value) {
      lease = Checks.positive("The lease", value);
      return this;
    }

    /** How long a transaction may stay open while this client lives. */
    @CanIgnoreReturnValue
    public Builder maxTransactionTime(Duration value) {
      maxTransactionTime = Checks.positive("The longest time of a transaction", value);
      return this;
    }

    /** Where workers share out partitions, as {@code host:port,...}; HBase's own unless set. */
    @CanIgnoreReturnValue
    public Builder zooKeeper(String connectString) {
      ensemble = connectString;
      return this;
    }

    /** How long after this client dies its workers' partitions move. ZooKeeper may bound it. */
    @CanIgnoreReturnValue
    public Builder sessionTimeout(Duration value) {
      sessionTimeout = Checks.positive("The session timeout", value);
      return this;
    }

    /**
     * Connects.
     *
     * @throws ClusterUnavailableException if HBase does not answer within ten seconds
     */
    public LaharClient connect() {
      ClientSettings settings =
          new ClientSettings(
              namespace, timeout, lease, maxTransactionTime, HConstants.PRIORITY_UNSET);
      Coordinator coordinator = new Coordinator(ensemble, namespace, sessionTimeout, hbase);
      return new LaharClient(new Services(Cluster.connect(hbase, settings), coordinator));
    }
  }
}
