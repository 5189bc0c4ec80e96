package io.lahar.client;

/** Handles the batches that a worker takes from two queues at once. */
public interface PairHandler<T, U> {
  /**
   * As {@link Handler#handle}. The batches are from the same partitions, and one of them may be
   * empty.
   */
  void handle(Transaction tx, Batch<T> first, Batch<U> second) throws Exception;
}
