package io.lahar.tx.internal;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** The pauses between the attempts at one piece of work: random, growing, and bounded in sum. */
public final class Backoff {
  private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(2);
  private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final long startNanos = System.nanoTime();
  private final long limitNanos;
  private long pauseNanos = FIRST_PAUSE_NANOS;

  public Backoff(Duration limit) {
    limitNanos = TimeUnit.NANOSECONDS.convert(limit);
  }

  /** Sleeps before the next attempt, or returns false at once if the time is used up. */
  public boolean pause() {
    long leftNanos = limitNanos - (System.nanoTime() - startNanos);
    if (leftNanos <= 0) {
      return false;
    }
    long nanos = Math.min(leftNanos, ThreadLocalRandom.current().nextLong(pauseNanos));
    pauseNanos = Math.min(2 * pauseNanos, LONGEST_PAUSE_NANOS);
    Uninterruptibles.sleepUninterruptibly(Duration.ofNanos(nanos));
    return true;
  }
}
