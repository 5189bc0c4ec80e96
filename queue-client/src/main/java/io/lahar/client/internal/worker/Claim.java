package io.lahar.client.internal.worker;

import java.util.List;
import java.util.OptionalLong;

/** Partitions that one thread has to itself for one batch. */
final class Claim {
  private final long generation;
  private final List<HeldPartition> partitions;
  private final int maxEvents;
  private final boolean mayWait;
  private final long startedAt;
  private final Thread thread = Thread.currentThread();
  private volatile boolean dismissed;
  private volatile OptionalLong transactionId = OptionalLong.empty();

  Claim(long generation, List<HeldPartition> partitions, int maxEvents, long now) {
    this.generation = generation;
    this.partitions = partitions;
    this.maxEvents = maxEvents;
    mayWait = partitions.stream().allMatch(partition -> partition.mayWait(now));
    startedAt = now;
  }

  long generation() {
    return generation;
  }

  List<HeldPartition> partitions() {
    return partitions;
  }

  List<Integer> indexes() {
    return partitions.stream().map(HeldPartition::index).toList();
  }

  int maxEvents() {
    return maxEvents;
  }

  boolean mayWait() {
    return mayWait;
  }

  long startedAt() {
    return startedAt;
  }

  OptionalLong transactionId() {
    return transactionId;
  }

  /** Marks it as having lost its partitions, and interrupts its thread. */
  void dismiss() {
    dismissed = true;
    thread.interrupt();
  }

  boolean isDismissed() {
    return dismissed;
  }

  void runIn(long id) {
    transactionId = OptionalLong.of(id);
  }
}
