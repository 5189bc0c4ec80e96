package io.lahar.client.internal.worker;

import com.google.common.math.LongMath;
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

  private final long groupId;
  private final int index;
  private final long maxWaitNanos;
  private long lookedAt;
  private long deliveredAt;
  private long dueAt;
  private OptionalLong caughtUpBy = OptionalLong.empty();
  private boolean behind;
  private int setbacks;
  private final Inquiry inquiry = new Inquiry();
  private final Probation probation = new Probation();

  HeldPartition(long groupId, int index, long now, Duration maxWait) {
    this.groupId = groupId;
    this.index = index;
    maxWaitNanos = maxWait.toNanos();
    lookedAt = now;
    deliveredAt = now;
    dueAt = nextCheck();
  }

  long groupId() {
    return groupId;
  }

  int index() {
    return index;
  }

  long dueAt() {
    return dueAt;
  }

  Inquiry inquiry() {
    return inquiry;
  }

  Probation probation() {
    return probation;
  }

  /** Whether it can fill a batch by itself, or might spoil one for others. */
  boolean goesAlone() {
    return behind || setbacks > 0 || isUnderSuspicion();
  }

  boolean isUnderSuspicion() {
    return inquiry.isSearching() || probation.suspects() > 0;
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
    dueAt = Math.min(dueAt, nextCheck());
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
    Duration untilDue = visit.caughtUp().get(this);
    behind = untilDue == null;
    caughtUpBy = behind ? OptionalLong.empty() : OptionalLong.of(visit.transactionId());
    // A look before the next check would only find a batch that may still wait.
    dueAt =
        untilDue == null || !untilDue.isPositive()
            ? now
            : Math.max(
                nextCheck(), LongMath.saturatedAdd(now, TimeUnit.NANOSECONDS.convert(untilDue)));
    setbacks = 0;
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

  void onFailure(long now) {
    backOff(now, LONGEST_PAUSE_AFTER_ERROR_NANOS);
  }

  void onAgain(long now) {
    behind = true;
    dueAt = now;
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
