package io.lahar.client.internal.admin;

import io.lahar.client.BatchLimits;
import io.lahar.client.QueueRef;
import io.lahar.client.ReceivedEvent;
import io.lahar.client.TimeRange;
import io.lahar.client.internal.GroupReader;
import io.lahar.client.internal.Services;
import io.lahar.client.internal.StoredRouting;
import io.lahar.client.internal.StoredView;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.SpreadRule;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.read.Intake;
import io.lahar.storage.read.RangeReader;
import io.lahar.tx.internal.client.OpenTransaction;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads events in a transaction that never commits. */
final class Peeker {
  private static final Partitioning IN_ORDER = new Partitioning(new SpreadRule(), 1);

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

      Intake shown = Intake.of(limits.maxEvents(), limits.maxBytes());
      Progress progress = Progress.at(KeyRange.ALL, state.floor());
      for (Intake read = shown.lookingAhead();
          !shown.isFull() && !progress.hasReached(tx.snapshot());
          read = shown.lookingFurtherThan(read)) {
        progress = reader.take(progress, tx.snapshot(), read);
        for (StoredEvent event : read.events()) {
          if (event.dueMillis() <= tx.beganMillis() && !shown.offer(event)) {
            break;
          }
        }
      }
      tx.checkNotExpired();
      return shown.events().stream()
          .<ReceivedEvent<T>>map(event -> new StoredView<>(event, IN_ORDER.rule(), queue.codec()))
          .toList();
    }
  }

  <T> List<ReceivedEvent<T>> next(
      QueueRef<T> queue, String groupName, @Nullable TimeRange times, BatchLimits limits) {
    try (OpenTransaction tx = services.transactions().begin()) {
      QueueState state = services.catalog().queue(tx, queue.name());
      Group group = state.group(groupName);
      GroupReader reader = GroupReader.toPeek(services.events(), tx, state, group);
      List<ReceivedEvent<T>> events =
          List.copyOf(
              reader
                  .<T>take(
                      group.partitioning().all(),
                      StoredRouting.pointsOf(group, times),
                      limits,
                      Long.MAX_VALUE,
                      queue.codec())
                  .batch()
                  .events());
      tx.checkNotExpired();
      return events;
    }
  }
}
