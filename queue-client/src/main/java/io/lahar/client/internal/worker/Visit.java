package io.lahar.client.internal.worker;

import java.time.Duration;
import java.util.Map;

/** How one thread's turn with some partitions ended. */
sealed interface Visit {
  /**
   * The batch committed, and finished so many events.
   *
   * @param caughtUp the partitions with nothing new left, and how long it is until a waiting event
   *     of each is due
   */
  record Committed(long transactionId, int events, Map<HeldPartition, Duration> caughtUp)
      implements Visit {}

  /** It was too early to deliver anything. */
  record Postponed() implements Visit {}

  record Conflicted() implements Visit {}

  /** The batch rolled back, and the next one is to be cut differently. */
  record Again() implements Visit {}

  /** The batch rolled back, through no event's fault. */
  record Failed() implements Visit {}
}
