package io.lahar.client;

import io.lahar.tx.LimitExceededException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.TransactionalTable;
import org.apache.hadoop.hbase.TableName;
import org.apache.tephra.TransactionAware;

/**
 * Takes events, changes tables and adds events, all of which take effect together or not at all.
 *
 * <p>It sees the events and rows that were committed when it began. It is for one thread at a time.
 */
public interface Transaction {
  /** The id to pass to {@link LaharClient#outcome}. */
  long id();

  /**
   * Opens one of the user's tables.
   *
   * @throws RefusedException unless the table is {@linkplain LaharAdmin#enableTable enabled}
   */
  TransactionalTable table(TableName name);

  /**
   * Adds an event to a queue. Nobody can take it before the commit, not even this transaction. An
   * event that is refused leaves the transaction as it was.
   *
   * @throws MissingKeyException if the event lacks a key that a group of the queue routes on
   * @throws BadKeyException if a key's value does not fit such a group's routing
   * @throws LateEventException if such a group has expired the event's time bucket
   * @throws QueueFullException if the queue's backlog is at its limit
   * @throws LimitExceededException if it is over {@link Event#MAX_PAYLOAD_BYTES} or {@link
   *     Event#MAX_METADATA_BYTES}
   */
  <T> void enqueue(QueueRef<T> queue, Event<T> event);

  /**
   * Takes the group's next events, from any of its partitions. The commit finishes all that are not
   * {@linkplain Delivery marked}; after a rollback they are delivered again. The batch is empty if
   * nothing is due or the group is paused. It can also be empty after thousands of events that all
   * have to wait, or a step of a large fan-out; the commit then moves the group past those.
   *
   * <p>Transactions that take from one group at once conflict, and only one commits. To work in
   * parallel, or to wait for events, use a {@link Worker}.
   */
  <T> Batch<T> take(QueueRef<T> queue, String group, BatchLimits limits);

  default <T> Batch<T> take(QueueRef<T> queue, String group) {
    return take(queue, group, BatchLimits.DEFAULT);
  }

  /**
   * Takes only events of a time range, from a group that is routed by time, and does not read the
   * others. Those stay for later takes.
   */
  <T> Batch<T> take(QueueRef<T> queue, String group, TimeRange times, BatchLimits limits);

  /**
   * Has the queue's {@linkplain Routing#graph graph} groups deliver an object's events to a
   * subscriber too. Doing it again changes nothing.
   *
   * <p>An event goes to those who are subscribed when its fan-out reaches them. So it surely goes
   * to one who is subscribed from its commit until it is delivered, and never twice to anyone.
   */
  void subscribe(QueueRef<?> queue, String subscriber, String object);

  /** Ends a subscription, if there is one. No event that is committed from then on goes to it. */
  void unsubscribe(QueueRef<?> queue, String subscriber, String object);

  /**
   * Runs an action once this transaction has committed, on the committing thread. It does not run
   * if the process dies first or the outcome is unknown, and what it throws is only logged.
   */
  void afterCommit(Runnable action);

  /**
   * Has another Tephra-aware store commit and roll back with this transaction. If one of its writes
   * may still land, its {@code rollbackTx} must return false, so that the write stays hidden.
   */
  void join(TransactionAware participant);
}
