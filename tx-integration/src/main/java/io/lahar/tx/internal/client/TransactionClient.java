package io.lahar.tx.internal.client;

import com.google.common.base.Stopwatch;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.tx.ConflictException;
import io.lahar.tx.internal.Backoff;
import java.time.Duration;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.tephra.TransactionSystemClient;
import org.jspecify.annotations.Nullable;

/** Begins and runs transactions over one connection. Thread-safe. */
public final class TransactionClient implements AutoCloseable {
  /** Work that may run more than once, each time in a new transaction. */
  public interface Work<R extends @Nullable Object, X extends Exception> {
    R run(OpenTransaction tx) throws X;
  }

  private final Cluster cluster;
  private final HostClient host;
  private final LeaseKeeper leases;
  private final ReadWriteLock open = new ReentrantReadWriteLock();
  private final TephraClient tephra;

  public TransactionClient(Cluster cluster) {
    this.cluster = cluster;
    host = new HostClient(cluster);
    leases = new LeaseKeeper(host, cluster.settings().lease());
    tephra = new TephraClient(cluster, host, leases, open.readLock());
  }

  public Cluster cluster() {
    return cluster;
  }

  public HostClient host() {
    return host;
  }

  public TransactionSystemClient asTephraClient() {
    return tephra;
  }

  public OpenTransaction begin() {
    return begin(cluster.settings().maxTransactionTime());
  }

  public OpenTransaction begin(Duration limit) {
    Stopwatch age = Stopwatch.createStarted();
    return new OpenTransaction(
        cluster, host, leases, leases.begin(limit, /* pinned= */ false), age);
  }

  /** Runs the work and commits it. After a conflict it tries again, until the timeout. */
  @CanIgnoreReturnValue
  public <R extends @Nullable Object, X extends Exception> R run(Work<R, X> work) throws X {
    Backoff backoff = null;
    while (true) {
      OpenTransaction tx = begin();
      try (tx) {
        R result = work.run(tx);
        tx.commit();
        return result;
      } catch (ConflictException e) {
        // The time counts from the first conflict, so that slow work gets a second attempt too.
        backoff = backoff == null ? new Backoff(cluster.settings().timeout()) : backoff;
        if (tx.mayHaveCommitted() || Thread.currentThread().isInterrupted() || !backoff.pause()) {
          throw e;
        }
      }
    }
  }

  @Override
  public void close() {
    open.writeLock().lock();
    try {
      leases.close();
      cluster.close();
    } finally {
      open.writeLock().unlock();
    }
  }
}
