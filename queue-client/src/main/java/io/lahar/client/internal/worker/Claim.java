package io.lahar.client.internal.worker;

import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Partitions that one thread has to itself for one batch. */
final class Claim {
  private final long generation;
  private final List<HeldPartition> partitions;
  private final Inquiry.Plan plan;
  private final boolean onlyOne;
  private final boolean mayWait;
  private final long startedAt;
  private final Thread thread = Thread.currentThread();
  private volatile boolean dismissed;
  private volatile Consumer<Throwable> onOverdue = _ -> {};
  private volatile OptionalLong transactionId = OptionalLong.empty();

  Claim(
      long generation,
      List<HeldPartition> partitions,
      Inquiry.Plan plan,
      boolean onlyOne,
      long now) {
    this.generation = generation;
    this.partitions = partitions;
    this.plan = plan;
    this.onlyOne = onlyOne;
    mayWait = !plan.isProbe() && partitions.stream().allMatch(partition -> partition.mayWait(now));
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

  HeldPartition partition(int index) {
    return partitions.stream()
        .filter(partition -> partition.index() == index)
        .findAny()
        .orElseThrow();
  }

  Inquiry.Plan plan() {
    return plan;
  }

  int maxEvents() {
    return plan.maxEvents();
  }

  /** Whether the worker runs no other batch while this one lasts. */
  boolean isOnlyOne() {
    return onlyOne;
  }

  void whenOverdue(Consumer<Throwable> action) {
    onOverdue = action;
  }

  void onOverdue(Throwable error) {
    onOverdue.accept(error);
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
