package io.lahar.client.internal.worker;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.lahar.storage.waiting.Attempts;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Tells a bad event from an outage of what a worker's handler needs. Thread-safe.
 *
 * <p>Failures of many keys with no success between them are an outage. The first few cannot be told
 * from bad events, so an event with no attempt left dies only when another has succeeded since, or
 * no more keys start to fail. Moments are transaction ids, which order them without a clock.
 */
final class OutageWatch {
  static final int KEYS_IN_AN_OUTAGE = 8;

  private static final Duration QUIET = Duration.ofSeconds(1);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(20);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(2);
  private static final int MOST_DOUBLINGS = 8;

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
  private int handlersRunning;
  private long lastSuccess;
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

  void onSuccess(Attempts before, long moment) {
    if (noteSuccess(before, moment)) {
      onRecovery.run();
    }
  }

  /** Returns the event's record after a failure that is surely its handler's. */
  Attempts onFailure(Attempts before, Object key, long moment, Throwable error) {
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

  private synchronized boolean noteSuccess(Attempts before, long moment) {
    boolean wasOutage = isOutage();
    trustedFrom = wasOutage ? moment : trustedFrom;
    lastSuccess = Math.max(lastSuccess, moment);
    if (before.has(Attempts.Trait.FAILED) && before.setAsideAt() < trustedFrom) {
      lastRecovery = lastSuccess;
    }
    failingKeys.clear();
    failedProbes = 0;
    return wasOutage;
  }

  private Attempts noteFailure(Attempts before, Object key) {
    if (isOutage()) {
      failedProbes = Math.min(failedProbes + 1, MOST_DOUBLINGS);
    } else if (before.has(Attempts.Trait.OWN_FAULT)
        || (lastRecovery < before.setAsideAt() && before.setAsideAt() < lastSuccess)) {
      return before.plusOne().with(Attempts.Trait.OWN_FAULT);
    } else if (failingKeys.add(key)) {
      onDoubt();
    }
    sinceProbe.reset().start();
    return isOutage() ? before : before.plusOne();
  }
}
