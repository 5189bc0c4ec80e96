package io.lahar.client;

import java.time.Duration;

/**
 * An event as a group receives it. The commit finishes it, unless it is marked with {@link #retry}
 * or {@link #fail}.
 *
 * <p>A mark can make later events of the same key wait, as the group's {@link RetryPolicy} says.
 * The batch then leaves those out from there on, so mark events as you iterate. If it has already
 * handed one out, the transaction cannot commit unless that one is marked too. A worker then rolls
 * back, and runs a batch that ends before it.
 */
public interface Delivery<T> extends ReceivedEvent<T> {
  /**
   * The id for an outside system to deduplicate on. It is the same in each retry, and new after a
   * replay or a rewind.
   */
  String deliveryId();

  /** One more than the attempts that the event has used. */
  int attempt();

  /** The group's partition that it came from, counted from zero. */
  int partition();

  /**
   * Has the event come again after the delay, once this transaction has committed. That uses an
   * attempt, but never makes a dead letter.
   *
   * @throws IllegalStateException if it is marked already, or its transaction has ended
   */
  void retry(Duration delay);

  /**
   * Makes the event a dead letter, once this transaction has committed.
   *
   * @throws IllegalStateException if it is marked already, or its transaction has ended
   */
  void fail(String reason);
}
