package io.lahar.client.internal;

import io.lahar.client.Batch;
import io.lahar.client.BatchLimits;
import io.lahar.client.Event;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import io.lahar.client.TimeRange;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Triggers;
import io.lahar.storage.graph.SubscriptionEditor;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.tx.ConflictException;
import io.lahar.tx.TransactionalTable;
import io.lahar.tx.internal.client.OpenTransaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.TableName;
import org.apache.tephra.TransactionAware;
import org.jspecify.annotations.Nullable;

/** Adds queues to a transaction. */
public final class ClientTransaction implements ManualTransaction {
  private final Services services;
  private final OpenTransaction tx;
  private final EventWriter events;
  private final Set<TableName> opened = new HashSet<>();
  private final Map<Long, GroupReader> readers = new HashMap<>();

  private final Map<Long, SubscriptionEditor> subscriptions = new HashMap<>();

  public ClientTransaction(Services services, OpenTransaction tx) {
    this.services = services;
    this.tx = tx;
    events = new EventWriter(services.catalog(), tx);
  }

  @Override
  public long id() {
    return tx.id();
  }

  @Override
  public TransactionalTable table(TableName name) {
    tx.checkOpen();
    if (!opened.contains(name)) {
      services.userTables().checkEnabled(name);
      List<Triggers.Entry> triggers = services.catalog().triggersOf(tx, name);
      if (!triggers.isEmpty()) {
        tx.listen(name, new TableTrigger(name, tx.table(name), triggers, events));
      }
      opened.add(name);
    }
    return tx.table(name);
  }

  @Override
  public <T> void enqueue(QueueRef<T> queue, Event<T> event) {
    tx.checkOpen();
    events.add(queue, event);
  }

  @Override
  public <T> Batch<T> take(QueueRef<T> queue, String group, BatchLimits limits) {
    return takeWithin(queue, group, null, limits);
  }

  @Override
  public <T> Batch<T> take(QueueRef<T> queue, String group, TimeRange times, BatchLimits limits) {
    return takeWithin(queue, group, times, limits);
  }

  @Override
  public void subscribe(QueueRef<?> queue, String subscriber, String object) {
    setSubscribed(queue, subscriber, object, true);
  }

  @Override
  public void unsubscribe(QueueRef<?> queue, String subscriber, String object) {
    setSubscribed(queue, subscriber, object, false);
  }

  /** The queue must be as this transaction sees it. */
  public GroupReader readerOf(QueueState queue, Group group) {
    if (tx.id() < group.heldUntil()) {
      throw new ConflictException("Group '" + group.name() + "' is being changed.");
    }
    events.exemptFromLimit(queue.name());
    return readers.computeIfAbsent(
        group.id(),
        _ ->
            new GroupReader(
                services.events(), tx, queue, group, relays -> events.relay(queue, group, relays)));
  }

  @Override
  public void afterCommit(Runnable action) {
    tx.afterCommit(action);
  }

  @Override
  public void join(TransactionAware participant) {
    tx.join(participant);
  }

  @Override
  public void commit() {
    tx.commit();
  }

  @Override
  public void close() {
    tx.close();
  }

  private <T> Batch<T> takeWithin(
      QueueRef<T> queue, String groupName, @Nullable TimeRange times, BatchLimits limits) {
    tx.checkOpen();
    QueueState state = services.catalog().queue(tx, queue.name());
    Group group = state.group(Checks.groupName(groupName));
    KeySet points = StoredRouting.pointsOf(group, times);
    if (group.paused()) {
      return Batch.of(List.of());
    }
    // Starting anywhere keeps a busy partition from starving the others.
    List<Integer> partitions = new ArrayList<>(group.partitioning().all());
    Collections.rotate(partitions, ThreadLocalRandom.current().nextInt(partitions.size()));
    return readerOf(state, group)
        .<T>take(partitions, points, limits, Long.MAX_VALUE, queue.codec())
        .batch();
  }

  private void setSubscribed(
      QueueRef<?> queue, String subscriber, String object, boolean subscribed) {
    tx.checkOpen();
    Checks.name("A subscriber", subscriber);
    Checks.name("An object", object);
    SubscriptionEditor editor =
        subscriptions.computeIfAbsent(
            services.catalog().queue(tx, queue.name()).id(),
            queueId -> {
              SubscriptionEditor opened = new SubscriptionEditor(tx, queueId);
              tx.beforeCommit(opened::flush);
              return opened;
            });
    tx.failOnError(() -> editor.set(object, subscriber, subscribed));
  }
}
