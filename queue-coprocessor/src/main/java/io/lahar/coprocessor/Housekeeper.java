package io.lahar.coprocessor;

import com.google.common.collect.Maps;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.tx.ConflictException;
import io.lahar.tx.FormatException;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Raises the queues' floors and retires their old layouts, from inside the cluster. Each round
 * calls the host, which gives that its chance to expire leases.
 */
final class Housekeeper implements Chore.Round {
  static final Duration PAUSE = Duration.ofMillis(200);

  private static final int VISITS_PER_RETENTION = 20;
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);

  private final LaharObserver.Hook<TransactionClient> link;
  private final QueueWatch queues =
      new QueueWatch(
          queue -> true,
          queue -> Topics.ofCursors(queue.id()),
          queue -> List.of(queue.layouts(), queue.retentionMillis()));
  // Floors that only the retention holds down rise with no commit to tell of it.
  private final Map<String, Instant> revisits = new HashMap<>();

  Housekeeper(LaharObserver.Hook<TransactionClient> link) {
    this.link = link;
  }

  @Override
  public Duration run() throws IOException {
    TransactionClient client = link.run();
    Set<String> due = new HashSet<>(queues.due(client));
    due.addAll(Maps.filterValues(revisits, Instant.now()::isAfter).keySet());
    due.forEach(name -> tidy(client, name));
    return PAUSE;
  }

  private void tidy(TransactionClient client, String name) {
    try (OpenTransaction tx = client.begin()) {
      Catalog catalog = new Catalog(tx);
      Optional<QueueState> queue = catalog.findQueue(name);
      if (queue.isEmpty()) {
        revisits.remove(name);
      } else if (queue.get().heldUntil() <= tx.id()) {
        QueueState tidied = catalog.tidy(queue.get());
        tx.commit();
        queues.lookedAt(tidied, tx.id());
        planRevisit(tidied, tx.id());
      }
    } catch (ConflictException e) {
      LOG.debug("Queue {} changed meanwhile; the next round tries again", name, e);
    } catch (FormatException e) {
      // One damaged queue must not keep the others from being evicted.
      LOG.error("Queue {} cannot be tidied, so its events are kept", name, e);
      queues.forget(name);
      revisits.remove(name);
    }
  }

  private void planRevisit(QueueState queue, long transactionId) {
    revisits.remove(queue.name());
    if (queue.retentionMillis() > 0
        && queue.floor().readPointer() >= queue.expiredAt(transactionId).readPointer()) {
      revisits.put(
          queue.name(),
          Instant.now()
              .plusMillis(
                  Math.max(PAUSE.toMillis(), queue.retentionMillis() / VISITS_PER_RETENTION)));
    }
  }
}
