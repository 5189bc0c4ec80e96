package io.lahar.coprocessor;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Comparators;
import io.lahar.storage.catalog.BacklogLimit;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.storage.read.Backlog;
import io.lahar.storage.read.EventsTable;
import io.lahar.tx.FormatException;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Closes a queue to producers when its backlog reaches its limit, and opens it again below that.
 * Producers then learn of it with the catalog, so a limit costs them no call.
 */
final class BacklogGate implements Chore.Round {
  static final Duration PAUSE = Duration.ofMillis(100);

  private static final Logger LOG = LoggerFactory.getLogger(BacklogGate.class);
  // Counting reads the backlog, so it gets at most a tenth of the time.
  private static final int REST_PER_COUNT = 9;

  private final LaharObserver.Hook<TransactionClient> link;
  private final QueueWatch limited =
      new QueueWatch(
          queue -> queue.limit().isSet(),
          queue ->
              queue.limit().reached() ? Topics.ofCursors(queue.id()) : Topics.ofEvents(queue.id()),
          QueueState::limit);

  BacklogGate(LaharObserver.Hook<TransactionClient> link) {
    this.link = link;
  }

  @Override
  public Duration run() throws IOException {
    Stopwatch work = Stopwatch.createStarted();
    TransactionClient client = link.run();
    for (String name : limited.due(client)) {
      try {
        check(client, name);
      } catch (FormatException e) {
        LOG.error("Queue {} cannot be counted, so its limit has no effect", name, e);
        limited.forget(name);
      }
    }
    return Comparators.max(PAUSE, work.elapsed().multipliedBy(REST_PER_COUNT));
  }

  private void check(TransactionClient client, String name) {
    QueueState queue;
    BacklogLimit found;
    try (OpenTransaction tx = client.begin(Duration.ofHours(1))) {
      queue = new Catalog(tx).findQueue(name).orElse(null);
      if (queue == null) {
        return;
      }
      long events = queue.limit().events();
      found =
          new BacklogLimit(
              events, new Backlog(new EventsTable(client.cluster()), tx, queue).reaches(events));
      if (found.equals(queue.limit())) {
        limited.lookedAt(queue, tx.id());
        return;
      }
    }
    // In a transaction of its own, because a slow count would lose to every rise of the floor.
    client.run(tx -> {
      Catalog catalog = new Catalog(tx);
      catalog
          .findQueue(name)
          .filter(now -> now.limit().equals(queue.limit()))
          .ifPresent(now -> catalog.save(now.withLimit(found)));
      return found;
    });
  }
}
