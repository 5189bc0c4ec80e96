package io.lahar.torture.cluster;

import com.google.common.base.Stopwatch;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Waits for a broken cluster to do something. */
public final class Patience {
  private static final Duration LIMIT = Duration.ofMinutes(5);
  private static final long PAUSE_MILLIS = 100;

  private Patience() {}

  /** Asks until the condition holds. A failure to answer counts as a no. */
  public static void require(String what, Callable<Boolean> condition) throws InterruptedException {
    Stopwatch waited = Stopwatch.createStarted();
    Exception last = null;
    while (waited.elapsed().compareTo(LIMIT) < 0) {
      try {
        if (condition.call()) {
          return;
        }
      } catch (Exception e) {
        last = e;
      }
      Thread.sleep(PAUSE_MILLIS);
    }
    throw new Exhausted("It took over " + LIMIT.toMinutes() + " minutes until " + what + ".", last);
  }

  /** Something never happened. */
  public static final class Exhausted extends RuntimeException {
    Exhausted(String message, @Nullable Exception lastFailure) {
      super(message, lastFailure);
    }
  }
}
