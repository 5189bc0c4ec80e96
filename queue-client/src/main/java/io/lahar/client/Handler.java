package io.lahar.client;

/** Handles a worker's batches, on several threads at once if the worker has several. */
public interface Handler<T> {
  /**
   * Returning commits the transaction, and finishes every event of the batch that is not
   * {@linkplain Delivery marked}. Throwing rolls it back, and the worker then finds the event to
   * retry. Only what is done through the transaction happens exactly once.
   *
   * @param batch never empty
   */
  void handle(Transaction tx, Batch<T> batch) throws Exception;
}
