package io.lahar.client.internal.worker;

import java.util.Set;

/** How one thread's turn with some partitions ended. */
sealed interface Visit {
  /** The batch committed, and left nothing in the partitions that are {@code caughtUp}. */
  record Committed(long transactionId, int events, Set<Integer> caughtUp) implements Visit {}

  /** It was too early to deliver anything. */
  record Postponed() implements Visit {}

  record Conflicted() implements Visit {}

  /** The batch rolled back. It had no events if it failed before it had taken them. */
  record Failed(int events) implements Visit {}
}
