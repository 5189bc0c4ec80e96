package io.lahar.coprocessor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.QueueState;
import io.lahar.tx.internal.client.Activity;
import io.lahar.tx.internal.client.OpenTransaction;
import io.lahar.tx.internal.client.TransactionClient;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells a chore which queues are worth a look. It asks the host what has changed, so an idle queue
 * costs no read.
 */
final class QueueWatch {
  private static final Logger LOG = LoggerFactory.getLogger(QueueWatch.class);
  private static final long NEVER = -1;

  /** A queue, as the transaction that last looked at it left it. */
  private record Watched(long topic, Object shape, long lookedAtBy) {}

  private final Predicate<QueueState> wanted;
  private final ToLongFunction<QueueState> topic;
  private final Function<QueueState, Object> shape;
  private Map<String, Watched> queues = new HashMap<>();
  private long catalogVersion;

  /** A wanted queue is due after a commit on its topic, and when its shape changes. */
  QueueWatch(
      Predicate<QueueState> wanted,
      ToLongFunction<QueueState> topic,
      Function<QueueState, Object> shape) {
    this.wanted = wanted;
    this.topic = topic;
    this.shape = shape;
  }

  List<String> due(TransactionClient client) {
    Activity activity = client.host().activity(queues.values().stream().mapToLong(Watched::topic));
    Set<String> due =
        new HashSet<>(
            Maps.filterValues(
                    queues, queue -> activity.hasNewsFor(queue.lookedAtBy(), queue.topic()))
                .keySet());
    if (activity.catalogVersion() != catalogVersion) {
      reload(client);
      due.retainAll(queues.keySet());
      due.addAll(Maps.filterValues(queues, queue -> queue.lookedAtBy() == NEVER).keySet());
    }
    return List.copyOf(due);
  }

  void lookedAt(QueueState queue, long transactionId) {
    queues.put(
        queue.name(), new Watched(topic.applyAsLong(queue), shape.apply(queue), transactionId));
  }

  /** Leaves a queue out until the catalog changes. */
  void forget(String name) {
    queues.remove(name);
  }

  private void reload(TransactionClient client) {
    Map<String, Watched> found = new HashMap<>();
    try (OpenTransaction tx = client.begin()) {
      Catalog.Listing listing = new Catalog(tx).list();
      listing
          .damaged()
          .forEach(
              name -> LOG.error("Queue {} has a damaged record, so its events are kept", name));
      for (QueueState queue : Iterables.filter(listing.queues(), wanted::test)) {
        Watched known = queues.get(queue.name());
        Watched fresh = new Watched(topic.applyAsLong(queue), shape.apply(queue), NEVER);
        boolean same =
            known != null && known.topic() == fresh.topic() && known.shape().equals(fresh.shape());
        found.put(queue.name(), same ? requireNonNull(known) : fresh);
      }
      tx.commit();
      catalogVersion = tx.catalogVersion();
    }
    queues = found;
  }
}
