package io.lahar.client.internal.admin;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.client.LaharAdmin;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.tx.ConflictException;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.internal.Backoff;
import io.lahar.tx.internal.TransactionIds;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Makes each change to queues and groups, in one transaction. */
final class CatalogEditor {
  private static final Duration HOLD = Duration.ofSeconds(5);

  private interface Change<R> {
    R apply(OpenTransaction tx, Catalog catalog, QueueState queue);
  }

  private final TransactionClient transactions;

  CatalogEditor(TransactionClient transactions) {
    this.transactions = transactions;
  }

  /** Returns false if there is such a queue. */
  boolean createQueue(String name) {
    return transactions.run(
        tx -> {
          Catalog catalog = new Catalog(tx);
          boolean missing = catalog.findQueue(name).isEmpty();
          if (missing) {
            catalog.save(QueueState.create(tx.id(), name, tx.snapshot()));
          }
          return missing;
        });
  }

  void dropQueue(String name) {
    change(
        name,
        group -> true,
        (tx, catalog, queue) -> {
          queue.groups().forEach(catalog::deleteProgress);
          catalog.delete(queue);
          return queue;
        });
  }

  /** Returns the group, and changes nothing, if there is one of that name. */
  Optional<Group> createGroup(
      String queueName, String name, Partitioning partitioning, boolean atEnd) {
    return change(
        queueName,
        group -> false,
        (tx, catalog, found) -> {
          // With the floor raised, what the group gets does not depend on when housekeeping last
          // ran.
          QueueState queue = catalog.tidy(found);
          Optional<Group> existing = queue.findGroup(name);
          if (existing.isEmpty()) {
            Group group = Group.create(tx.id(), name, partitioning);
            checkLimits(queue, group);
            Progress start = Progress.at(KeyRange.ALL, atEnd ? tx.snapshot() : queue.floor());
            catalog.saveProgress(group, Progress.recut(List.of(start), partitioning));
            catalog.save(queue.withGroup(tx.id(), group));
          }
          return existing;
        });
  }

  void dropGroup(String queueName, String name) {
    change(
        queueName,
        named(name),
        (tx, catalog, found) -> {
          // If this is the last group, what it has finished must not be kept for the next.
          QueueState queue = catalog.tidy(found);
          catalog.deleteProgress(queue.group(name));
          catalog.save(queue.withoutGroup(tx.id(), name));
          tx.announce(Topics.ofCursors(queue.id()));
          return queue;
        });
  }

  /** Returns the number of partitions before. */
  int resize(String queueName, String name, int partitions) {
    return change(
        queueName,
        named(name),
        (tx, catalog, queue) -> {
          Group before = queue.group(name);
          Group after = before.resized(tx.id(), partitions);
          checkLimits(queue, after);
          List<Progress> progress = Progress.recut(catalog.progress(before), after.partitioning());
          catalog.deleteProgress(before);
          catalog.saveProgress(after, progress);
          catalog.save(queue.withGroup(tx.id(), after));
          return before.partitioning().count();
        });
  }

  void setPaused(String queueName, String name, boolean paused) {
    change(
        queueName,
        group -> false,
        (tx, catalog, queue) -> {
          catalog.save(queue.withGroup(tx.id(), queue.group(name).withPaused(paused)));
          return queue;
        });
  }

  static void checkLimits(QueueState queue, Group changed) {
    List<Group> groups = queue.withGroup(changed.generation(), changed).groups();
    if (groups.size() > LaharAdmin.MAX_GROUPS_PER_QUEUE
        || groups.stream().mapToInt(group -> group.partitioning().count()).sum()
            > LaharAdmin.MAX_PARTITIONS_PER_QUEUE) {
      throw new LimitExceededException(
          "A queue may have at most "
              + LaharAdmin.MAX_GROUPS_PER_QUEUE
              + " groups, with "
              + LaharAdmin.MAX_PARTITIONS_PER_QUEUE
              + " partitions in all.");
    }
  }

  /**
   * Busy consumers and housekeeping could beat a large change every time. So after a conflict it
   * puts them on hold, which ends with the change or, if this process dies, by itself.
   */
  @CanIgnoreReturnValue
  private <R> R change(String queueName, Predicate<Group> rivals, Change<R> change) {
    Backoff backoff = new Backoff(transactions.cluster().settings().timeout());
    while (true) {
      try (OpenTransaction tx = transactions.begin()) {
        Catalog catalog = new Catalog(tx);
        R result = change.apply(tx, catalog, catalog.queue(queueName).withHold(0, rivals));
        tx.commit();
        return result;
      } catch (ConflictException e) {
        if (!backoff.pause()) {
          throw e;
        }
        hold(queueName, rivals);
      }
    }
  }

  private void hold(String queueName, Predicate<Group> rivals) {
    transactions.run(
        tx -> {
          Catalog catalog = new Catalog(tx);
          long until = TransactionIds.firstAt(TransactionIds.timeOf(tx.id()).plus(HOLD));
          catalog.save(catalog.queue(queueName).withHold(until, rivals));
          return until;
        });
  }

  private static Predicate<Group> named(String name) {
    return group -> group.name().equals(name);
  }
}
