package io.lahar.tx.internal.host;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.lahar.tx.internal.protocol.Reply;
import io.lahar.tx.internal.protocol.Request;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The open transactions, and until when each may stay open.
 *
 * <p>Deadlines are not journaled: a host that has just loaded gives every open transaction time for
 * its client to find the new host and renew.
 */
final class Leases {
  static final int GRACE_MILLIS = 30_000;

  private static final long SWEEP_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
  private static final long MAX_REMEMBERED_IDS = 1_000_000;

  private static final class Lease {
    final String owner;
    final long token;
    long deadlineNanos;
    boolean doomed;

    Lease(String owner, long token, long deadlineNanos) {
      this.owner = owner;
      this.token = token;
      this.deadlineNanos = deadlineNanos;
    }
  }

  private final Ticker ticker;
  private final TreeMap<Long, Lease> open = new TreeMap<>();

  // Bounded by weight, because each reply lists the others that are open. A repeated begin that is
  // no longer remembered starts a transaction that nobody uses, and that one expires.
  private final Cache<Long, Reply.Begun> replies =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(MAX_REMEMBERED_IDS)
          .weigher((Long token, Reply.Begun begun) -> 1 + begun.snapshot().inProgress().size())
          .build();
  private long lastSweepNanos;

  Leases(Ticker ticker, Map<Long, String> recoveredOwners) {
    this.ticker = ticker;
    lastSweepNanos = ticker.read();
    recoveredOwners.forEach(
        (id, owner) -> open.put(id, new Lease(owner, 0, deadlineIn(GRACE_MILLIS))));
  }

  void grant(String owner, Request.Begin request, Reply.Begun begun) {
    open.put(begun.id(), new Lease(owner, request.token(), deadlineIn(request.leaseMillis())));
    replies.put(request.token(), begun);
  }

  /** The reply that an earlier begin with this token got, if its transaction is still open. */
  Reply.@Nullable Begun begunWith(long token) {
    return replies.getIfPresent(token);
  }

  void renew(long id, int millis) {
    Lease lease = open.get(id);
    if (lease != null) {
      lease.deadlineNanos = deadlineIn(millis);
    }
  }

  void release(long id) {
    replies.invalidate(requireNonNull(open.remove(id)).token);
  }

  /** Marks a transaction whose commit was refused, so that no repeat of it can pass. */
  void doom(long id) {
    requireNonNull(open.get(id)).doomed = true;
  }

  boolean isDoomed(long id) {
    return requireNonNull(open.get(id)).doomed;
  }

  String ownerOf(long id) {
    return requireNonNull(open.get(id)).owner;
  }

  boolean isOpen(long id) {
    return open.containsKey(id);
  }

  int count() {
    return open.size();
  }

  /** The id of the oldest open transaction, or the greatest long if none is open. */
  long oldest() {
    return open.isEmpty() ? Long.MAX_VALUE : open.firstKey();
  }

  /** The transactions that are past their deadline. It looks at most ten times a second. */
  List<Long> expired() {
    long now = ticker.read();
    if (now - lastSweepNanos < SWEEP_INTERVAL_NANOS) {
      return List.of();
    }
    lastSweepNanos = now;
    return open.entrySet().stream()
        .filter(lease -> now - lease.getValue().deadlineNanos > 0)
        .map(Map.Entry::getKey)
        .toList();
  }

  private long deadlineIn(int millis) {
    return ticker.read() + TimeUnit.MILLISECONDS.toNanos(millis);
  }
}
