package io.lahar.tx.internal.client;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.common.primitives.Ints;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.lahar.tx.internal.protocol.Reply;
import io.lahar.tx.internal.protocol.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Begins transactions, and renews their leases until they end or reach their time limit. */
final class LeaseKeeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LeaseKeeper.class);
  private static final int RENEWALS_PER_LEASE = 6;

  private record Term(Stopwatch age, Duration limit) {
    Duration left() {
      return limit.minus(age.elapsed());
    }
  }

  private final HostClient host;
  private final Duration lease;
  private final Map<Long, Term> open = new ConcurrentHashMap<>();
  private final ScheduledExecutorService timer =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setNameFormat("lahar-leases").setDaemon(true).build());

  LeaseKeeper(HostClient host, Duration lease) {
    this.host = host;
    this.lease = lease;
    long periodNanos = lease.dividedBy(RENEWALS_PER_LEASE).toNanos();
    var unused =
        timer.scheduleWithFixedDelay(this::renew, periodNanos, periodNanos, TimeUnit.NANOSECONDS);
  }

  /**
   * A transaction is {@code pinned} from the start if foreign stores may write in it unannounced.
   */
  Reply.Begun begin(Duration limit, boolean pinned) {
    long token = ThreadLocalRandom.current().nextLong();
    Reply.Begun begun =
        host.send(new Request.Begin(token, leaseMillis(limit), pinned), Reply.Begun.class);
    open.put(begun.id(), new Term(Stopwatch.createStarted(), limit));
    return begun;
  }

  /** Stops renewing. If the transaction is still open, the host ends it within a lease. */
  void release(long id) {
    open.remove(id);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private void renew() {
    open.values().removeIf(term -> term.left().isNegative());
    List<Request> renewals = new ArrayList<>();
    open.forEach((id, term) -> renewals.add(new Request.Renew(id, leaseMillis(term.left()))));
    try {
      if (!renewals.isEmpty()) {
        host.sendOnce(renewals);
      }
    } catch (RuntimeException e) {
      LOG.debug("Could not renew {} leases; the next round tries again", renewals.size(), e);
    }
  }

  private int leaseMillis(Duration left) {
    return Ints.saturatedCast(Math.max(0, Comparators.min(lease, left).toMillis()));
  }
}
