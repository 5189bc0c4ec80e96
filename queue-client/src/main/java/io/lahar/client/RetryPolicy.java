package io.lahar.client;

import static java.util.Objects.requireNonNull;

import io.lahar.client.internal.Checks;
import io.lahar.client.internal.Policies;
import io.lahar.storage.catalog.RetryRule;
import java.time.Duration;

/**
 * What a group does with an event on which a handler throws.
 *
 * @param maxAttempts after so many it becomes a dead letter
 * @param backoff the first delay. Each is twice the last, up to an hour, and jitter adds up to a
 *     quarter.
 */
public record RetryPolicy(int maxAttempts, Duration backoff, LaterEvents laterEvents) {
  public static final int MOST_ATTEMPTS = 1_000_000;

  /** Twenty attempts from a second on, which span about eight hours. */
  public static final RetryPolicy DEFAULT = Policies.of(RetryRule.DEFAULT);

  /** What the later events of a failed event's key do. Other keys always flow. */
  public enum LaterEvents {
    /** They wait until it has succeeded or has become a dead letter. */
    WAIT,
    /** They go on, out of order. */
    OVERTAKE,
    /** They wait, and after a dead letter go on waiting until it is replayed or purged. */
    HOLD
  }

  public RetryPolicy {
    Checks.inRange("The most attempts", maxAttempts, MOST_ATTEMPTS);
    Checks.delay("The back-off", backoff);
    requireNonNull(laterEvents);
  }

  public RetryPolicy withMaxAttempts(int attempts) {
    return new RetryPolicy(attempts, backoff, laterEvents);
  }

  public RetryPolicy withBackoff(Duration first) {
    return new RetryPolicy(maxAttempts, first, laterEvents);
  }

  public RetryPolicy withLaterEvents(LaterEvents choice) {
    return new RetryPolicy(maxAttempts, backoff, choice);
  }
}
