package io.lahar.storage.catalog;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;

/** What a group does with an event that fails. */
public record RetryRule(int maxAttempts, long backoffMillis, LaterEvents laterEvents) {
  /** A second, doubled each time up to an hour: about eight hours in all. */
  public static final RetryRule DEFAULT = new RetryRule(20, 1_000, LaterEvents.WAIT);

  private static final long LONGEST_BACKOFF_MILLIS = 3_600_000;
  private static final double MOST_JITTER = 0.25;

  /** What the later events of its key do. The order is part of the stored format. */
  public enum LaterEvents {
    WAIT,
    OVERTAKE,
    HOLD
  }

  /** The pause after so many failed attempts. The jitter is from 0 to 1. */
  public long pauseMillis(int attempts, double jitter) {
    double doubled = Math.scalb((double) backoffMillis, attempts - 1);
    return (long)
        (Math.min(doubled, (double) Math.max(backoffMillis, LONGEST_BACKOFF_MILLIS))
            * (1 + MOST_JITTER * jitter));
  }

  @SuppressWarnings("EnumOrdinal")
  void writeTo(Encoder out) {
    out.number(maxAttempts).number(backoffMillis).number(laterEvents.ordinal());
  }

  static RetryRule readFrom(Decoder in) {
    return new RetryRule(
        in.numberUpTo(Integer.MAX_VALUE), in.number(), in.oneOf(LaterEvents.values()));
  }
}
