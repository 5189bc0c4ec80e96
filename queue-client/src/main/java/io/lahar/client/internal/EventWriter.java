package io.lahar.client.internal;

import io.lahar.client.Event;
import io.lahar.client.MissingKeyException;
import io.lahar.client.QueueFullException;
import io.lahar.client.QueueRef;
import io.lahar.storage.catalog.BacklogLimit;
import io.lahar.storage.catalog.Layout;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.Metadata;
import io.lahar.storage.pack.PackBuffer;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.client.OpenTransaction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Packs one transaction's events, and sends them once they are many or it commits. */
final class EventWriter {
  private static final long MAX_BUFFERED_BYTES = 4 << 20;

  private record Target(List<Layout> layouts, List<String> requiredKeys, BacklogLimit limit) {}

  private final CatalogCache catalog;
  private final OpenTransaction tx;
  private final Map<String, Target> targets = new HashMap<>();
  private final PackBuffer packs = new PackBuffer(PackBuffer.DEFAULT_PACK_BYTES);
  private final Set<String> takenFrom = new HashSet<>();
  private long counter;

  EventWriter(CatalogCache catalog, OpenTransaction tx) {
    this.catalog = catalog;
    this.tx = tx;
    tx.beforeCommit(this::stage);
  }

  /** A consumer may add to its own queue when that is full, or else it could never drain it. */
  void exemptFromLimit(String queue) {
    takenFrom.add(queue);
  }

  <T> void add(QueueRef<T> queue, Event<T> event) {
    Target target = targets.computeIfAbsent(queue.name(), this::lookUp);
    if (target.limit().reached() && !takenFrom.contains(queue.name())) {
      throw new QueueFullException(
          "Queue '"
              + queue.name()
              + "' is full: its backlog has reached the limit of "
              + target.limit().events()
              + " events. 'lahar queue describe "
              + queue.name()
              + "' shows which group is behind.");
    }
    for (String key : target.requiredKeys()) {
      if (!event.keys().containsKey(key)) {
        throw new MissingKeyException(
            "The event lacks the key '"
                + key
                + "', which a group of queue '"
                + queue.name()
                + "' routes on.");
      }
    }
    ByteBuffer metadata = metadataOf(event);
    ByteBuffer payload = payloadOf(queue, event);
    StoredEvent stored = new StoredEvent(new EventId(tx.id(), ++counter), metadata, payload);
    for (Layout layout : target.layouts()) {
      packs.add(layout.partitionOf(stored), stored);
      if (packs.heapBytes() >= MAX_BUFFERED_BYTES) {
        stage();
        tx.send();
      }
    }
  }

  private Target lookUp(String name) {
    QueueState queue = catalog.queue(tx, name);
    List<Layout> layouts = queue.activeLayouts();
    List<String> keys =
        layouts.stream()
            .flatMap(layout -> layout.partitioning().rule().requiredKey().stream())
            .toList();
    tx.announce(Topics.ofEvents(queue.id()));
    return new Target(layouts, keys, queue.limit());
  }

  private void stage() {
    packs.partitions().forEach(partition -> tx.announce(Topics.ofPartition(partition)));
    tx.stage(tx.namespace().events(), packs.drain());
  }

  private static ByteBuffer metadataOf(Event<?> event) {
    byte[] metadata =
        new Metadata(
                event.keys(),
                event.headers(),
                event.type().orElse(null),
                event.eventTime().orElse(null))
            .encode();
    if (metadata.length > Event.MAX_METADATA_BYTES) {
      throw new LimitExceededException(
          "The event's keys, type and headers take "
              + metadata.length
              + " bytes, over the limit of 64 KiB.");
    }
    return ByteBuffer.wrap(metadata);
  }

  private static <T> ByteBuffer payloadOf(QueueRef<T> queue, Event<T> event) {
    byte[] payload;
    try {
      payload = queue.codec().encode(event.value());
    } catch (IOException e) {
      throw new RefusedException(
          "Cannot encode an event for queue '" + queue.name() + "': " + e, e);
    }
    if (payload.length > Event.MAX_PAYLOAD_BYTES) {
      throw new LimitExceededException(
          "The event has " + payload.length + " bytes, over the limit of 8 MiB.");
    }
    // The caller may fill the same array again before the commit.
    return ByteBuffer.wrap(payload.clone());
  }
}
