package io.lahar.client.internal.admin;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueEdit;
import io.lahar.storage.catalog.QueueState;
import io.lahar.tx.ConflictException;
import io.lahar.tx.internal.Backoff;
import io.lahar.tx.internal.TransactionIds;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Commits each change to queues and groups, however busy they are. */
final class CatalogEditor {
  private static final Duration SHORTEST_HOLD = Duration.ofSeconds(5);

  private final TransactionClient transactions;

  CatalogEditor(TransactionClient transactions) {
    this.transactions = transactions;
  }

  /** Returns false if there is such a queue. */
  boolean createQueue(String name) {
    return transactions.run(tx -> {
      Catalog catalog = new Catalog(tx);
      boolean missing = catalog.findQueue(name).isEmpty();
      if (missing) {
        catalog.save(QueueState.create(tx.id(), name, tx.snapshot()));
      }
      return missing;
    });
  }

  /**
   * Commits an edit, and returns the queue as it was just before.
   *
   * <p>Busy consumers and housekeeping could beat a large edit every time. So a conflict puts them
   * on hold, which ends with the edit or, if this process dies, by itself.
   *
   * @param rivals the groups whose cursors the edit writes
   */
  @CanIgnoreReturnValue
  QueueState edit(String queueName, Predicate<Group> rivals, Consumer<QueueEdit> edit) {
    return call(
        queueName,
        rivals,
        step -> {
          edit.accept(step);
          return step.before();
        });
  }

  /** As {@link #edit}, and returns what the attempt that committed returned. */
  <R> R call(String queueName, Predicate<Group> rivals, Function<QueueEdit, R> edit) {
    Backoff backoff = new Backoff(transactions.cluster().settings().timeout());
    while (true) {
      Stopwatch attempt = Stopwatch.createStarted();
      try (OpenTransaction tx = transactions.begin()) {
        QueueState stored = new Catalog(tx).queue(queueName);
        QueueState released = stored.withHold(0, rivals);
        if (!released.equals(stored)) {
          new Catalog(tx).save(released);
        }
        R result = edit.apply(new QueueEdit(tx, released));
        tx.commit();
        return result;
      } catch (ConflictException e) {
        if (!backoff.pause()) {
          throw e;
        }
        hold(queueName, rivals, Comparators.max(SHORTEST_HOLD, attempt.elapsed().multipliedBy(3)));
      }
    }
  }

  private void hold(String queueName, Predicate<Group> rivals, Duration time) {
    transactions.run(tx -> {
      Catalog catalog = new Catalog(tx);
      long until = TransactionIds.firstAt(TransactionIds.timeOf(tx.id()).plus(time));
      catalog.save(catalog.queue(queueName).withHold(until, rivals));
      return until;
    });
  }
}
