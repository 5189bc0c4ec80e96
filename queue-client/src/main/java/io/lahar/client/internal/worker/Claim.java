package io.lahar.client.internal.worker;

import com.google.common.base.Stopwatch;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.waiting.PartitionTake;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Partitions that one thread has to itself for one batch. */
final class Claim {
  private final long generation;
  private final List<HeldPartition> partitions;
  private final List<HeldPartition> reserved;
  private final Inquiry.Plan plan;
  private final boolean onlyOne;
  private final boolean mayWait;
  private final Stopwatch age = Stopwatch.createStarted();
  private final Thread thread = Thread.currentThread();
  private volatile boolean dismissed;
  private volatile Consumer<Throwable> onOverdue = _ -> {};
  private volatile OptionalLong transactionId = OptionalLong.empty();

  Claim(
      long generation,
      List<HeldPartition> partitions,
      List<HeldPartition> reserved,
      Inquiry.Plan plan,
      boolean onlyOne,
      long now) {
    this.reserved = reserved;
    this.generation = generation;
    this.partitions = partitions;
    this.plan = plan;
    this.onlyOne = onlyOne;
    mayWait = !plan.isProbe() && partitions.stream().allMatch(partition -> partition.mayWait(now));
  }

  long generation() {
    return generation;
  }

  List<HeldPartition> partitions() {
    return partitions;
  }

  /**
   * Its partitions and their twins in a co-located group, which no other thread may have meanwhile.
   */
  List<HeldPartition> reserved() {
    return reserved;
  }

  List<Integer> indexesIn(Group group) {
    return partitions.stream()
        .filter(partition -> partition.groupId() == group.id())
        .map(HeldPartition::index)
        .toList();
  }

  HeldPartition partitionOf(PartitionTake take) {
    return partitions.stream()
        .filter(partition ->
            partition.index() == take.partition()
                && partition.groupId() == take.room().group().id())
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

  /** After a dismissal the action stays, because it is yet to run. */
  synchronized void whenOverdue(Consumer<Throwable> action) {
    onOverdue = dismissed ? onOverdue : action;
  }

  void onOverdue(Throwable error) {
    onOverdue.accept(error);
  }

  boolean mayWait() {
    return mayWait;
  }

  synchronized Duration age() {
    return age.elapsed();
  }

  synchronized void restartClock() {
    age.reset().start();
  }

  OptionalLong transactionId() {
    return transactionId;
  }

  /** Marks it as having lost its partitions, and interrupts its thread. */
  synchronized void dismiss() {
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
