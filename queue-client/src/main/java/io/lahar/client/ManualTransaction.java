package io.lahar.client;

import io.lahar.tx.OutcomeUnknownException;

/** A transaction that its owner ends. Closing it without a commit rolls it back. */
public interface ManualTransaction extends Transaction, AutoCloseable {
  /**
   * Returns once the transaction is durable.
   *
   * @throws OutcomeUnknownException if the cluster stayed out of reach; any other exception means
   *     that nothing was committed
   */
  void commit();

  /** Rolls back, unless the transaction has ended. It does not fail. */
  @Override
  void close();
}
