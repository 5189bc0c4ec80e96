package io.lahar.client.internal.admin;

import io.lahar.client.BatchLimits;
import io.lahar.client.QueueRef;
import io.lahar.client.ReceivedEvent;
import io.lahar.client.internal.GroupReader;
import io.lahar.client.internal.Services;
import io.lahar.client.internal.StoredView;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.read.Intake;
import io.lahar.storage.read.RangeReader;
import io.lahar.tx.internal.TransactionIds;
import io.lahar.tx.internal.client.OpenTransaction;
import java.util.List;

/** Reads events in a transaction that never commits. */
final class Peeker {
  private static final Partitioning IN_ORDER = new Partitioning(new RoutingRule.Keyless(), 1);
  private static final int MOST_EVENTS_PER_SKIP = 20_000;

  private final Services services;

  Peeker(Services services) {
    this.services = services;
  }

  <T> List<ReceivedEvent<T>> kept(QueueRef<T> queue, BatchLimits limits) {
    try (OpenTransaction tx = services.transactions().begin()) {
      Catalog catalog = new Catalog(tx);
      Group anyone = Group.imagined(IN_ORDER);
      QueueState state = catalog.asTidied(catalog.queue(queue.name()));
      RangeReader reader = services.events().reader(tx, state.withGroup(tx.id(), anyone), anyone);
      long nowMillis = TransactionIds.timeOf(tx.id()).toEpochMilli();
      Intake shown = Intake.of(limits.maxEvents(), limits.maxBytes());
      Progress progress = Progress.at(KeyRange.ALL, state.floor());
      for (int step = limits.maxEvents();
          !shown.isFull() && !progress.hasReached(tx.snapshot());
          step = Math.min(8 * step, MOST_EVENTS_PER_SKIP)) {
        Intake read = shown.lookingAhead(step);
        progress = reader.take(progress, tx.snapshot(), read);
        for (StoredEvent event : read.events()) {
          if (event.dueMillis() <= nowMillis && !shown.offer(event)) {
            break;
          }
        }
      }
      tx.checkNotExpired();
      return shown.events().stream()
          .<ReceivedEvent<T>>map(event -> new StoredView<>(event, queue.codec()))
          .toList();
    }
  }

  <T> List<ReceivedEvent<T>> next(QueueRef<T> queue, String groupName, BatchLimits limits) {
    try (OpenTransaction tx = services.transactions().begin()) {
      QueueState state = services.catalog().queue(tx, queue.name());
      Group group = state.group(groupName);
      GroupReader reader = new GroupReader(services.events(), tx, state, group);
      List<ReceivedEvent<T>> events =
          List.copyOf(
              reader
                  .take(group.partitioning().all(), limits, Long.MAX_VALUE, queue.codec())
                  .batch()
                  .events());
      tx.checkNotExpired();
      return events;
    }
  }
}
