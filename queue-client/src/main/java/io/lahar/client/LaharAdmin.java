package io.lahar.client;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.storage.catalog.QueueState;
import io.lahar.tx.AlreadyExistsException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.Outcome;
import io.lahar.tx.RefusedException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;

/**
 * Manages queues, groups and tables. It is thread-safe, and each change is one transaction. A call
 * that names a queue, group or table that does not exist throws {@link NotFoundException}.
 */
public interface LaharAdmin {
  int MAX_GROUPS_PER_QUEUE = QueueState.MAX_GROUPS;

  /** The most partitions that the groups of one queue may have together. */
  int MAX_PARTITIONS_PER_QUEUE = QueueState.MAX_PARTITIONS;

  /** How far back a new group looks for events that do not fit its routing. */
  Duration RECENT = Duration.ofMinutes(10);

  /**
   * Installs Lahar, or upgrades it while clients work on. It tries the jar on a scratch table
   * first, checks that every region has loaded it, and is safe to repeat.
   *
   * @param coprocessorJar a local {@code lahar-coprocessor.jar}
   * @param folder where to copy it, such as on HDFS; every server must be able to read it there
   */
  void install(Path coprocessorJar, URI folder);

  /** As {@link #install(Path, URI)}, where the coprocessor is on the servers' class path. */
  void install();

  /**
   * Drops Lahar's tables, with every queue.
   *
   * @throws RefusedException while a table is enabled for transactions
   */
  void uninstall();

  /**
   * Backs up the queues and the enabled tables as one transaction sees them, while clients work on.
   * A backup is a set of HBase snapshots, and its name is the cluster's to share.
   *
   * @throws AlreadyExistsException if there is a backup of that name, even an incomplete one
   */
  void backup(String name);

  /** The complete backups on the cluster, oldest first. */
  List<BackupSummary> listBackups();

  void deleteBackup(String name);

  /**
   * Makes this client's namespace from a backup. If the backup is of another namespace, each of the
   * user's tables is copied into this one: {@code shop:orders} becomes {@code copy:shop.orders}.
   *
   * @throws AlreadyExistsException if any of the tables exists; the message names them
   */
  void restore(String name);

  /**
   * As {@link #restore}, but it first drops the tables that exist, with all that they hold. Stop
   * the clients before. If it is cut off, call it again.
   */
  void restoreInPlace(String name);

  /** Checks ZooKeeper, the tables, the coprocessor, clocks, transactions and groups. */
  List<Finding> diagnose();

  /** The open transactions, oldest first. */
  List<TransactionSummary> listTransactions();

  /** Ends a transaction if it is open, so that it can never commit, and says how it stands. */
  Outcome invalidateTransaction(long id);

  /**
   * Creates a queue. Until it has a group, it keeps every event for the first one.
   *
   * @throws AlreadyExistsException if there is one of that name
   */
  void createQueue(QueueRef<?> queue);

  /** Creates a queue unless it exists. */
  void ensureQueue(QueueRef<?> queue);

  /** The names of the queues, in order. */
  List<String> listQueues();

  /** Counts the backlog of every group, and so takes longer the larger they are. */
  QueueDescription describeQueue(QueueRef<?> queue);

  /**
   * Has producers get a {@link QueueFullException} while any group has so many events left. The
   * cluster counts in the background, so a backlog can pass the limit by what arrives meanwhile.
   */
  void limitBacklog(QueueRef<?> queue, long events);

  void removeBacklogLimit(QueueRef<?> queue);

  /**
   * Keeps finished events, for a rewind or a new group, until so long after they were enqueued.
   * Zero, the default, keeps none.
   */
  void setRetention(QueueRef<?> queue, Duration time);

  /**
   * Discards every event that the queue keeps or that a group has not finished. Dead letters stay.
   */
  void purgeQueue(QueueRef<?> queue);

  /** The oldest events that the queue keeps, but for those whose delivery time has not come. */
  <T> List<ReceivedEvent<T>> peek(QueueRef<T> queue, BatchLimits limits);

  /** The events that a group would take next, even if it is paused. */
  <T> List<ReceivedEvent<T>> peek(QueueRef<T> queue, String group, BatchLimits limits);

  /**
   * Those of them that are in a time range, for a group that is routed by time. It does not read
   * the others.
   */
  <T> List<ReceivedEvent<T>> peek(
      QueueRef<T> queue, String group, TimeRange times, BatchLimits limits);

  /** An object's subscribers, in no order. They are read a page at a time. */
  Stream<String> subscribers(QueueRef<?> queue, String object);

  /**
   * Drops a queue with its groups, its triggers, its subscriptions and its events. Its workers stop
   * with an error.
   */
  void dropQueue(QueueRef<?> queue);

  /**
   * Creates a group, which gets every event of the queue from the oldest one kept.
   *
   * @throws AlreadyExistsException if the queue has a group of that name
   * @throws MissingKeyException if a {@linkplain #RECENT recent} event that is still stored lacks
   *     the routing's key, unless {@linkplain GroupOption#FORCE forced}
   * @throws BadKeyException likewise, if its value does not fit
   */
  void createGroup(QueueRef<?> queue, String group, Routing routing, GroupOption... options);

  /**
   * Creates a group unless it exists. One that exists keeps its size and its bounds, whatever the
   * routing asks for.
   *
   * @throws RefusedException if it exists and routes differently
   */
  void ensureGroup(QueueRef<?> queue, String group, Routing routing, GroupOption... options);

  /** The queue's groups, in the order of their names. */
  List<GroupSummary> listGroups(QueueRef<?> queue);

  /** Counts the backlog without fetching payloads. It takes longer the larger the backlog is. */
  GroupDescription describeGroup(QueueRef<?> queue, String group);

  /**
   * Whether the group has finished every event that was committed before this call. Events that are
   * not due yet, are a paused tenant's, or are held by a dead letter do not count; retries do.
   */
  boolean isDrained(QueueRef<?> queue, String group);

  /** Rebalances a group, and manages its tenants, regions or time buckets. */
  RoutingAdmin routing(QueueRef<?> queue, String group);

  /**
   * Drops a group, so that its backlog is no longer kept for it. Its workers stop with an error.
   */
  void dropGroup(QueueRef<?> queue, String group);

  /**
   * Changes the number of a group's partitions, live and in key order. The backlog is shared out
   * too. Producers and other groups go on meanwhile. The partitions become equal, but for isolated
   * tenants; ranges of values and mapped regions are cut by their load.
   *
   * <p>The group's workers first end the batches that they have begun. One that needs over five
   * seconds for that cannot commit, and its events are delivered again.
   *
   * @return how many partitions the group had just before
   */
  @CanIgnoreReturnValue
  int resizeGroup(QueueRef<?> queue, String group, int partitions);

  /** Lets no new batch start until {@link #resumeGroup}. It lasts across resizes and restarts. */
  void pauseGroup(QueueRef<?> queue, String group);

  void resumeGroup(QueueRef<?> queue, String group);

  /** It applies from the next failure on. */
  void setRetryPolicy(QueueRef<?> queue, String group, RetryPolicy policy);

  /**
   * Has a group go on from the events that were enqueued at a time, which replays or skips. Older
   * events that wait for a retry or a delivery time go on waiting.
   *
   * @param time {@link Instant#MIN} for the oldest event that is kept
   * @return when the kept events start, if that is after the time and the group went there instead
   */
  @CanIgnoreReturnValue
  Optional<Instant> rewindGroup(QueueRef<?> queue, String group, Instant time);

  /** How many unfinished events {@link #rewindGroup} would skip now. */
  long countSkippedBy(QueueRef<?> queue, String group, Instant time);

  /** Has a group skip every event that it has not finished, and those that wait too. */
  void skipToEnd(QueueRef<?> queue, String group);

  /**
   * Has every transaction that begins from now on enqueue its changes to the table.
   *
   * @throws RefusedException if the table is not enabled, or a group of the queue routes on a key
   *     that the trigger does not set
   */
  void createTrigger(Trigger trigger);

  void dropTrigger(TableName table, QueueRef<?> queue);

  List<Trigger> listTriggers();

  /**
   * Lets transactions use one of the user's tables. Its regions reopen, and its rows stay readable.
   * From then on it refuses plain HBase writes, and plain reads see only what is committed. Call it
   * again after adding a column family.
   */
  void enableTable(TableName table);

  /**
   * Makes a table plain again, with its committed data. It stops transactional writes, waits for
   * the transactions that are open, and rewrites the table by a major compaction. If it is cut off,
   * call it again.
   */
  void disableTable(TableName table);

  /** The tables that are enabled for transactions. */
  List<TableName> listTables();
}
