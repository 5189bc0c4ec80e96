package io.lahar.client.internal.worker;

import io.lahar.client.BatchLimits;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * A partition that a worker holds, and when it is next worth a look. Times are nanoseconds since
 * the worker started. Guarded by the {@link Dispatcher}.
 */
final class HeldPartition {
  /** While a batch waits to fill, this is how often it is checked. */
  static final long RECHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long LONGEST_PAUSE_AFTER_ERROR_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final int MOST_DOUBLINGS = 20;

  private final int index;
  private final long maxWaitNanos;
  private long lookedAt;
  private long deliveredAt;
  private long dueAt;
  private OptionalLong caughtUpBy = OptionalLong.empty();
  private boolean behind;
  private int setbacks;
  private int maxEvents = BatchLimits.MOST_EVENTS;

  HeldPartition(int index, long now, Duration maxWait) {
    this.index = index;
    maxWaitNanos = maxWait.toNanos();
    lookedAt = now;
    deliveredAt = now;
    dueAt = nextCheck();
  }

  int index() {
    return index;
  }

  long dueAt() {
    return dueAt;
  }

  int maxEvents() {
    return maxEvents;
  }

  /** Whether it can fill a batch by itself, or might spoil one for others. */
  boolean goesAlone() {
    return behind || setbacks > 0;
  }

  /** Whether a batch that is not full should wait for more. */
  boolean mayWait(long now) {
    return !goesAlone() && now < deliveredAt + maxWaitNanos;
  }

  /** The transaction that last found nothing left here, unless more has come since. */
  OptionalLong caughtUpBy() {
    return caughtUpBy;
  }

  /** Events were added to it. */
  void onNews() {
    caughtUpBy = OptionalLong.empty();
    dueAt = nextCheck();
  }

  void lookWithin(long nanosOfLastLook) {
    dueAt = Math.min(dueAt, lookedAt + nanosOfLastLook);
  }

  void onClaimed() {
    caughtUpBy = OptionalLong.empty();
  }

  void onCommitted(long now, Visit.Committed visit) {
    lookedAt = now;
    deliveredAt = visit.events() > 0 ? now : deliveredAt;
    behind = !visit.caughtUp().contains(index);
    caughtUpBy = behind ? OptionalLong.empty() : OptionalLong.of(visit.transactionId());
    dueAt = behind ? now : Long.MAX_VALUE;
    setbacks = 0;
    maxEvents = Math.min(2 * maxEvents, BatchLimits.MOST_EVENTS);
  }

  void onPostponed(long now) {
    lookedAt = now;
    dueAt =
        Math.max(
            now + FIRST_PAUSE_NANOS, Math.min(now + RECHECK_NANOS, deliveredAt + maxWaitNanos));
  }

  void onConflict(long now) {
    backOff(now, RECHECK_NANOS);
  }

  /** Smaller batches let the events before a bad one through. */
  void onFailure(long now, int events) {
    backOff(now, LONGEST_PAUSE_AFTER_ERROR_NANOS);
    if (events > 0) {
      maxEvents = Math.max(1, events / 2);
    }
  }

  private void backOff(long now, long longestNanos) {
    long pause = Math.min(FIRST_PAUSE_NANOS << setbacks, longestNanos);
    dueAt = now + ThreadLocalRandom.current().nextLong(pause / 2, pause);
    setbacks = Math.min(setbacks + 1, MOST_DOUBLINGS);
  }

  private long nextCheck() {
    return lookedAt + Math.min(maxWaitNanos, RECHECK_NANOS);
  }
}
