package io.lahar.client.internal.worker;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.lahar.storage.waiting.Attempts;
import io.lahar.storage.waiting.Pending;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Tells a bad event from an outage of what a worker's handler needs. Thread-safe.
 *
 * <p>Failures of many keys with no success between them are an outage. The first few cannot be told
 * from bad events, so an event with no attempt left dies only when another has succeeded since, or
 * nothing else fails.
 *
 * <p>An event that was set aside before a success, and fails after it, is taken to be bad. So is
 * one that was enqueued before a probe succeeded, unless the events that had failed succeed too.
 * But a stray success in an outage looks the same, so each vouches for only so many.
 *
 * <p>Moments are transaction ids, which order them without a clock.
 */
final class OutageWatch {
  static final int KEYS_IN_AN_OUTAGE = 8;

  private static final Duration QUIET = Duration.ofSeconds(1);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);
  private static final int MOST_DOUBLINGS = 8;
  private static final int VOUCHED_PER_SUCCESS = 256;

  /** What to do with an event that has no attempt left. */
  enum Sentence {
    BURY,
    WAIT,
    TRY_AGAIN
  }

  private final Consumer<Throwable> onOutage;
  private final Runnable onRecovery;
  private final Set<Object> failingKeys = new HashSet<>();
  private final Stopwatch sinceDoubt = Stopwatch.createStarted();
  private final Stopwatch sinceProbe = Stopwatch.createStarted();
  private int failedProbes;
  private long vouchers;
  private int handlersRunning;
  private long lastSuccess;
  private long lastOutageEnd;
  // What failed before this moment did so in an outage, or unseen by this worker.
  private long trustedFrom = Long.MAX_VALUE;
  // When an event last succeeded that had failed in an outage, which shows that it was one.
  private long lastRecovery;

  OutageWatch(Consumer<Throwable> onOutage, Runnable onRecovery) {
    this.onOutage = onOutage;
    this.onRecovery = onRecovery;
  }

  synchronized boolean isOutage() {
    return failingKeys.size() >= KEYS_IN_AN_OUTAGE;
  }

  synchronized Duration untilNextProbe() {
    return Comparators.min(FIRST_PAUSE.multipliedBy(1L << failedProbes), LONGEST_PAUSE)
        .minus(sinceProbe.elapsed());
  }

  /** How many events the next probe passes, so that it soon gets beyond a run of bad ones. */
  synchronized int stride() {
    return 1 << failedProbes;
  }

  synchronized void onHandlerStart(long moment) {
    handlersRunning++;
    trustedFrom = trustedFrom == Long.MAX_VALUE ? moment : trustedFrom;
  }

  synchronized void onHandlerEnd() {
    handlersRunning--;
  }

  /** A batch failed, and the event to blame is yet to be found. */
  synchronized void onDoubt() {
    sinceDoubt.reset().start();
  }

  /** So many events have succeeded. The record is of one that had failed before, if any had. */
  void onSuccess(int events, Attempts before, long moment) {
    if (noteSuccess(events, before, moment)) {
      onRecovery.run();
    }
  }

  /** Returns the event's record after a failure that is surely its handler's. */
  Attempts onFailure(Pending before, Object key, long moment, Throwable error) {
    Attempts after;
    boolean begins;
    synchronized (this) {
      boolean wasOutage = isOutage();
      after =
          noteFailure(before, key)
              .setAside(moment)
              .with(Attempts.Trait.FAILED)
              .without(Attempts.Trait.CRASHED);
      begins = isOutage() && !wasOutage;
    }
    if (begins) {
      onOutage.accept(error);
    }
    return after;
  }

  synchronized Sentence sentence(Attempts spent) {
    if (isOutage() || spent.setAsideAt() < trustedFrom) {
      return Sentence.TRY_AGAIN;
    }
    boolean quiet = handlersRunning == 0 && sinceDoubt.elapsed().compareTo(QUIET) >= 0;
    return lastSuccess > spent.setAsideAt() || quiet ? Sentence.BURY : Sentence.WAIT;
  }

  private synchronized boolean noteSuccess(int events, Attempts before, long moment) {
    vouchers += (long) events * VOUCHED_PER_SUCCESS;
    boolean wasOutage = isOutage();
    if (wasOutage) {
      trustedFrom = moment;
      lastOutageEnd = moment;
    }
    lastSuccess = Math.max(lastSuccess, moment);
    if (before.has(Attempts.Trait.FAILED) && before.setAsideAt() < trustedFrom) {
      lastRecovery = lastSuccess;
    }
    failingKeys.clear();
    failedProbes = 0;
    return wasOutage;
  }

  private Attempts noteFailure(Pending event, Object key) {
    Attempts before = event.attempts();
    if (isOutage()) {
      failedProbes = Math.min(failedProbes + 1, MOST_DOUBLINGS);
    } else if (before.has(Attempts.Trait.OWN_FAULT)) {
      return before.plusOne();
    } else if (vouchers > 0 && isVouchedAgainst(event)) {
      vouchers--;
      return before.plusOne().with(Attempts.Trait.OWN_FAULT);
    }
    if (!isOutage()) {
      failingKeys.add(key);
    }
    onDoubt();
    sinceProbe.reset().start();
    vouchers = isOutage() ? 0 : vouchers;
    return isOutage() ? before : before.plusOne();
  }

  private boolean isVouchedAgainst(Pending event) {
    long setAsideAt = event.attempts().setAsideAt();
    boolean wasFalseAlarm = lastRecovery < lastOutageEnd;
    return (lastRecovery < setAsideAt && setAsideAt < lastSuccess)
        || (wasFalseAlarm && event.event().id().writer() < lastOutageEnd);
  }
}
