package io.lahar.coprocessor;

import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.tx.ConflictException;
import io.lahar.tx.FormatException;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Raises the queues' floors and retires their old layouts, from inside the cluster. Each round
 * calls the host, which gives that its chance to expire leases.
 */
final class Housekeeper implements Chore.Round {
  static final Duration PAUSE = Duration.ofMillis(200);

  private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);

  private final LaharObserver.Hook<TransactionClient> link;
  private final QueueWatch queues =
      new QueueWatch(queue -> true, queue -> Topics.ofCursors(queue.id()), QueueState::layouts);

  Housekeeper(LaharObserver.Hook<TransactionClient> link) {
    this.link = link;
  }

  @Override
  public Duration run() throws IOException {
    TransactionClient client = link.run();
    queues.due(client).forEach(name -> tidy(client, name));
    return PAUSE;
  }

  private void tidy(TransactionClient client, String name) {
    try (OpenTransaction tx = client.begin()) {
      Catalog catalog = new Catalog(tx);
      Optional<QueueState> queue = catalog.findQueue(name);
      if (queue.isPresent() && queue.get().heldUntil() <= tx.id()) {
        QueueState tidied = catalog.tidy(queue.get());
        tx.commit();
        queues.lookedAt(tidied, tx.id());
      }
    } catch (ConflictException e) {
      LOG.debug("Queue {} changed meanwhile; the next round tries again", name, e);
    } catch (FormatException e) {
      // One damaged queue must not keep the others from being evicted.
      LOG.error("Queue {} cannot be tidied, so its events are kept", name, e);
      queues.forget(name);
    }
  }
}
