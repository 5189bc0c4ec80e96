package io.lahar.tx;

import java.time.Duration;

/** How a transaction stands. */
public enum Outcome {
  /** It has not ended. If its client is gone, it will end when its lease runs out. */
  OPEN,
  COMMITTED,
  /** It was rolled back, or it expired. It will never commit. */
  NOT_COMMITTED,
  /** It ended more than {@link #WINDOW} ago, or the id was never issued. */
  TOO_OLD_TO_KNOW;

  /** The least time for which an outcome is kept after its transaction ends. */
  public static final Duration WINDOW = Duration.ofHours(24);
}
