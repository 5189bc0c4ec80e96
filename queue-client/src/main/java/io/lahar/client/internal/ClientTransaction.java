package io.lahar.client.internal;

import io.lahar.client.Batch;
import io.lahar.client.BatchLimits;
import io.lahar.client.Codec;
import io.lahar.client.Event;
import io.lahar.client.ManualTransaction;
import io.lahar.client.QueueRef;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.tx.TransactionalTable;
import io.lahar.tx.internal.client.OpenTransaction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.hadoop.hbase.TableName;
import org.apache.tephra.TransactionAware;

/** Adds queues to a transaction. */
public final class ClientTransaction implements ManualTransaction {
  private final Services services;
  private final OpenTransaction tx;
  private final EventWriter events;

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
    services.userTables().checkEnabled(name);
    return tx.table(name);
  }

  @Override
  public <T> void enqueue(QueueRef<T> queue, Event<T> event) {
    tx.checkOpen();
    events.add(queue, event);
  }

  @Override
  public <T> Batch<T> take(QueueRef<T> queue, String groupName, BatchLimits limits) {
    tx.checkOpen();
    QueueState state = services.catalog().queue(tx, queue.name());
    Group group = state.group(Checks.groupName(groupName));
    if (group.paused()) {
      return new Batch<>(List.of());
    }
    // Starting anywhere keeps a busy partition from starving the others.
    List<Integer> partitions = new ArrayList<>(group.partitioning().all());
    Collections.rotate(partitions, ThreadLocalRandom.current().nextInt(partitions.size()));
    return take(state, group, partitions, limits, queue.codec()).batch();
  }

  /** Takes from the given partitions. The queue must be as this transaction sees it. */
  public <T> GroupReader.Taken<T> take(
      QueueState queue, Group group, List<Integer> partitions, BatchLimits limits, Codec<T> codec) {
    events.exemptFromLimit(queue.name());
    return new GroupReader(services.events(), tx, queue, group).take(partitions, limits, codec);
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
}
