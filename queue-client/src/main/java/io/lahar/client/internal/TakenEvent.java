package io.lahar.client.internal;

import static com.google.common.base.Preconditions.checkState;

import io.lahar.client.Codec;
import io.lahar.client.Delivery;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.waiting.Attempts;
import io.lahar.storage.waiting.Fate;
import io.lahar.storage.waiting.PartitionTake;
import io.lahar.storage.waiting.Pending;
import io.lahar.tx.internal.client.OpenTransaction;
import java.time.Duration;
import java.util.Optional;

/** A delivery, and its place in the transaction that took it. */
public final class TakenEvent<T> extends StoredView<T> implements Delivery<T> {
  private final OpenTransaction tx;
  private final PartitionTake take;
  private final int index;
  private final Pending pending;
  private boolean handedOut;
  private boolean undecodable;

  TakenEvent(
      OpenTransaction tx,
      PartitionTake take,
      int index,
      Pending pending,
      Codec<? extends T> codec) {
    super(pending.event(), take.room().group().partitioning().rule(), codec);
    this.tx = tx;
    this.take = take;
    this.index = index;
    this.pending = pending;
  }

  @Override
  public T value() {
    undecodable = true;
    T value = super.value();
    undecodable = false;
    return value;
  }

  @Override
  public String deliveryId() {
    return pending.deliveryId();
  }

  @Override
  public int attempt() {
    return pending.attempts().plusOne().count();
  }

  @Override
  public int partition() {
    return take.partition();
  }

  @Override
  public void retry(Duration delay) {
    retryAt(tx.now().plus(Checks.delay("A retry's delay", delay)).toEpochMilli());
  }

  public void retryAt(long dueMillis) {
    mark(
        Fate.waits(
            pending,
            dueMillis,
            pending
                .attempts()
                .plusOne()
                .without(Attempts.Trait.SPENT)
                .without(Attempts.Trait.CRASHED)));
  }

  @Override
  public void fail(String reason) {
    mark(Fate.dies(pending, pending.attempts().plusOne().withError(reason)));
  }

  @Override
  public String toString() {
    return super.toString() + " in partition " + partition();
  }

  public Pending pending() {
    return pending;
  }

  public PartitionTake take() {
    return take;
  }

  /** Its place among the events that were taken from its partition. */
  public int index() {
    return index;
  }

  /** The key among whose events it has an order, if any. */
  public Optional<Point> orderKey() {
    return Optional.ofNullable(take.room().keyOf(pending));
  }

  public Group group() {
    return take.room().group();
  }

  public void decide(Fate fate) {
    take.fates().decide(index, fate);
  }

  public Optional<Fate> fate() {
    return take.fates().of(index);
  }

  /** Whether the commit is going to finish it. */
  public boolean finishes() {
    return take.fates().finishes(index);
  }

  public boolean isUndecodable() {
    return undecodable;
  }

  boolean isHeldBack() {
    return take.fates().isHeldBack(index);
  }

  boolean wasHandedOut() {
    return handedOut;
  }

  void onHandedOut() {
    handedOut = true;
  }

  /** Whether it may have had its effect although it has to wait. */
  boolean isOutOfOrder() {
    return handedOut && isHeldBack() && fate().isEmpty();
  }

  private void mark(Fate fate) {
    checkState(
        tx.isOpen(),
        "Event %s cannot be marked: it is of a batch whose transaction has ended.",
        id());
    checkState(fate().isEmpty(), "Event %s is marked already.", id());
    decide(fate);
  }
}
