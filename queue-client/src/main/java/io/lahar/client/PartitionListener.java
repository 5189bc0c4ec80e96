package io.lahar.client;

import java.util.Set;

/**
 * Hears which partitions a worker holds. Calls come one at a time, and hold up handovers, so they
 * should be quick. At a resize every partition is lost before any new one is gained.
 */
public interface PartitionListener {
  /** Comes before the first batch from these partitions. */
  default void gained(Set<Integer> partitions) {}

  /**
   * Comes after the last batch from these partitions, and before another worker gets them. But a
   * worker that was stuck, frozen or cut off hears of it late, maybe while a batch is still
   * running.
   */
  default void lost(Set<Integer> partitions) {}
}
