package io.lahar.coprocessor;

import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Layout;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.tx.ConflictException;
import io.lahar.tx.FormatException;
import io.lahar.tx.internal.client.Activity;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Raises the queues' floors and retires their old layouts, from inside the cluster.
 *
 * <p>Each round asks the host what has changed, so an idle queue costs no read. The question also
 * gives the host its chance to expire leases.
 */
final class Housekeeper implements Chore.Round {
  static final Duration PAUSE = Duration.ofMillis(200);
  private static final Logger LOG = LoggerFactory.getLogger(Housekeeper.class);

  /** A queue, and the id of the transaction that last looked at its cursors. */
  private record Watched(long queueId, long tidiedBy, List<Layout> layouts) {}

  private final LaharObserver.Hook<TransactionClient> link;

  private Map<String, Watched> queues = new HashMap<>();
  private long catalogVersion;

  Housekeeper(LaharObserver.Hook<TransactionClient> link) {
    this.link = link;
  }

  @Override
  public Duration run() throws IOException {
    TransactionClient client = link.run();
    Activity activity =
        client
            .host()
            .activity(queues.values().stream().mapToLong(q -> Topics.ofCursors(q.queueId())));
    List<String> due = new ArrayList<>();
    queues.forEach(
        (name, queue) -> {
          if (activity.hasNewsFor(queue.tidiedBy(), Topics.ofCursors(queue.queueId()))) {
            due.add(name);
          }
        });
    due.forEach(name -> tidy(client, name));
    if (activity.catalogVersion() != catalogVersion) {
      reload(client);
    }
    return PAUSE;
  }

  // A queue whose layouts differ from those last seen is due, as if it had never been tidied.
  private void reload(TransactionClient client) {
    Map<String, Watched> found = new HashMap<>();
    try (OpenTransaction tx = client.begin()) {
      Catalog.Listing listing = new Catalog(tx).list();
      listing
          .damaged()
          .forEach(
              name -> LOG.error("Queue {} has a damaged record, so its events are kept", name));
      for (QueueState queue : listing.queues()) {
        Watched known = queues.get(queue.name());
        boolean same = known != null && known.layouts().equals(queue.layouts());
        found.put(queue.name(), same ? known : new Watched(queue.id(), -1, queue.layouts()));
      }
      tx.commit();
      catalogVersion = tx.catalogVersion();
    }
    queues = found;
  }

  private void tidy(TransactionClient client, String name) {
    try (OpenTransaction tx = client.begin()) {
      Catalog catalog = new Catalog(tx);
      Optional<QueueState> queue = catalog.findQueue(name);
      if (queue.isPresent() && queue.get().heldUntil() <= tx.id()) {
        QueueState tidied = catalog.tidy(queue.get());
        tx.commit();
        queues.put(name, new Watched(tidied.id(), tx.id(), tidied.layouts()));
      }
    } catch (ConflictException e) {
      LOG.debug("Queue {} changed meanwhile; the next round tries again", name, e);
    } catch (FormatException e) {
      // One damaged queue must not keep the others from being evicted.
      LOG.error("Queue {} cannot be tidied, so its events are kept", name, e);
      queues.remove(name);
    }
  }
}
