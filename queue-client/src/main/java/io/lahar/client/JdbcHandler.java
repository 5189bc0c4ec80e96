package io.lahar.client;

/** Handles a worker's batches in a transaction of an SQL database. */
public interface JdbcHandler<T> {
  /**
   * Returning commits the work on the connection, and throwing rolls it back. The handler may not
   * end that transaction itself.
   *
   * @param batch never empty, and with no event that has taken effect in the database before
   */
  void handle(java.sql.Connection database, Batch<T> batch) throws Exception;
}
