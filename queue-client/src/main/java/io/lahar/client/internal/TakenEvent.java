package io.lahar.client.internal;

import static com.google.common.base.Preconditions.checkState;

import io.lahar.client.Codec;
import io.lahar.client.Delivery;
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
  private final int place;
  private final Pending pending;
  private boolean handedOut;
  private boolean undecodable;

  TakenEvent(OpenTransaction tx, PartitionTake take, int place, Pending pending, Codec<T> codec) {
    super(pending.event(), codec);
    this.tx = tx;
    this.take = take;
    this.place = place;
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
  public int place() {
    return place;
  }

  public void decide(Fate fate) {
    take.decide(place, fate);
  }

  public Optional<Fate> fate() {
    return take.fateOf(place);
  }

  /** Whether the commit is going to finish it. */
  public boolean finishes() {
    return take.finishes(place);
  }

  public boolean isUndecodable() {
    return undecodable;
  }

  boolean isHeldBack() {
    return take.isHeldBack(place);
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
