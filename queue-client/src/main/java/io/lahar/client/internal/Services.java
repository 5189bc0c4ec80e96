package io.lahar.client.internal;

import io.lahar.client.Worker;
import io.lahar.client.internal.admin.UserTables;
import io.lahar.coordinator.Coordinator;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.read.EventsTable;
import io.lahar.storage.waiting.Drainage;
import io.lahar.storage.waiting.WaitingRoom;
import io.lahar.tx.internal.client.Cluster;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What everything that one client makes has in common. */
public final class Services implements AutoCloseable {
  private final TransactionClient transactions;
  private final Coordinator coordinator;
  private final CatalogCache catalog;
  private final EventsTable events;
  private final UserTables userTables;
  private final Sender sender;
  private final Set<Worker> workers = ConcurrentHashMap.newKeySet();

  public Services(Cluster cluster, Coordinator coordinator) {
    this.coordinator = coordinator;
    transactions = new TransactionClient(cluster);
    catalog = new CatalogCache(transactions);
    events = new EventsTable(cluster);
    userTables = new UserTables(transactions);
    sender = new Sender(transactions, catalog);
  }

  public TransactionClient transactions() {
    return transactions;
  }

  public Cluster cluster() {
    return transactions.cluster();
  }

  public Coordinator coordinator() {
    cluster().checkOpen();
    return coordinator;
  }

  public CatalogCache catalog() {
    return catalog;
  }

  public EventsTable events() {
    return events;
  }

  public Sender sender() {
    return sender;
  }

  public UserTables userTables() {
    return userTables;
  }

  /** The queue must be as the transaction sees it. */
  public boolean isDrained(OpenTransaction tx, QueueState queue, Group group, KeySet points) {
    return new Drainage(
            new WaitingRoom(tx, queue.id(), group), events.reader(tx, queue, group), points)
        .isComplete();
  }

  /** The workers that are running, and that close with the client. */
  public Set<Worker> workers() {
    return workers;
  }

  @Override
  public void close() {
    List.copyOf(workers).forEach(Worker::close);
    sender.close();
    coordinator.close();
    transactions.close();
  }
}
