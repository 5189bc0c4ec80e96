package io.lahar.client.internal;

import com.google.common.collect.Comparators;
import com.google.common.hash.HashCode;
import io.lahar.client.Event;
import io.lahar.client.LateEventException;
import io.lahar.client.QueueFullException;
import io.lahar.client.QueueRef;
import io.lahar.storage.catalog.BacklogLimit;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.Layout;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.catalog.Topics;
import io.lahar.storage.keyspace.Misfit;
import io.lahar.storage.keyspace.TimeRule;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.Metadata;
import io.lahar.storage.pack.PackBuffer;
import io.lahar.storage.pack.Placement;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.client.OpenTransaction;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Packs one transaction's events, and sends them once they are many or it commits. */
final class EventWriter {
  private static final long MAX_BUFFERED_BYTES = 4 << 20;
  private static final int MAX_UNCHECKED_EVENTS = 2_000;

  private record Target(
      long queueId, List<Layout> layouts, List<Group> expiring, BacklogLimit limit) {}

  private record Unchecked(
      List<Placement> placements, StoredEvent event, @Nullable HashCode idempotencyKey) {}

  private final CatalogCache catalog;
  private final OpenTransaction tx;
  private final Map<String, Target> targets = new HashMap<>();
  private final PackBuffer packs = new PackBuffer(PackBuffer.DEFAULT_PACK_BYTES);
  private final Set<String> takenFrom = new HashSet<>();
  // Idempotency keys are looked up many at a time. Events behind one wait too, to stay in order.
  private final List<Unchecked> unchecked = new ArrayList<>();
  private long uncheckedBytes;
  private long counter;

  EventWriter(CatalogCache catalog, OpenTransaction tx) {
    this.catalog = catalog;
    this.tx = tx;
    tx.beforeCommit(this::check);
    tx.beforeCommit(this::stage);
  }

  /** A consumer may add to its own queue when that is full, or else it could never drain it. */
  void exemptFromLimit(String queue) {
    takenFrom.add(queue);
  }

  <T> void add(QueueRef<T> queue, Event<T> event) {
    add(queue.name(), event, payloadOf(queue, event));
  }

  /** The payload stands for the event's value. */
  void add(String queue, Event<?> event, ByteBuffer payload) {
    Target target = targets.computeIfAbsent(queue, this::lookUp);
    if (target.limit().reached() && !takenFrom.contains(queue)) {
      throw new QueueFullException(
          "Queue '"
              + queue
              + "' is full: its backlog has reached the limit of "
              + target.limit().events()
              + " events. 'lahar queue describe "
              + queue
              + "' shows which group is behind.");
    }
    ByteBuffer metadata = metadataOf(event);
    StoredEvent stored = new StoredEvent(new EventId(tx.id(), counter + 1), metadata, payload);
    List<Placement> placements = place(queue, target.layouts(), stored);
    target.expiring().forEach(group -> checkNotLate(queue, group, stored));
    counter++;
    HashCode idempotencyKey =
        event.idempotencyKey().map(key -> SentKeys.nameOf(target.queueId(), key)).orElse(null);
    if (idempotencyKey == null && unchecked.isEmpty()) {
      pack(placements, stored);
      return;
    }
    unchecked.add(new Unchecked(placements, stored, idempotencyKey));
    uncheckedBytes += stored.sizeBytes();
    if (uncheckedBytes >= MAX_BUFFERED_BYTES || unchecked.size() == MAX_UNCHECKED_EVENTS) {
      tx.failOnError(this::check);
    }
  }

  /** Adds a group's copies for subscribers, as the last thing before the commit. */
  void relay(QueueState queue, Group group, List<StoredEvent> relays) {
    List<Layout> layouts = queue.layoutsForRelaysOf(group);
    for (StoredEvent relay : relays) {
      StoredEvent stored = relay.withId(new EventId(tx.id(), ++counter));
      pack(place(queue.name(), layouts, stored), stored);
    }
    tx.announce(Topics.ofEvents(queue.id()));
    stage();
  }

  private static List<Placement> place(String queue, List<Layout> layouts, StoredEvent event) {
    try {
      return Layout.place(event, layouts);
    } catch (Misfit e) {
      throw StoredRouting.refusalOf(
          e,
          ", which a group of queue '" + queue + "' routes on.",
          ". A group of queue '" + queue + "' routes on it.");
    }
  }

  private void checkNotLate(String queue, Group group, StoredEvent event) {
    if (group.hasExpired(event, tx.beganMillis())) {
      Instant time =
          Instant.ofEpochMilli(TimeRule.millisOf(group.partitioning().rule().pointOf(event)));
      throw new LateEventException(
          "The event's time "
              + time
              + " is too late: group '"
              + group.name()
              + "' of queue '"
              + queue
              + "' has expired the buckets before "
              + Instant.ofEpochMilli(group.horizonAt(tx.beganMillis()))
              + ".");
    }
  }

  private void check() {
    if (unchecked.isEmpty()) {
      return;
    }
    Set<HashCode> fresh =
        new SentKeys(tx)
            .record(
                unchecked.stream()
                    .map(Unchecked::idempotencyKey)
                    .filter(Objects::nonNull)
                    .collect(Collectors.toSet()));
    for (Unchecked next : unchecked) {
      if (next.idempotencyKey() == null || fresh.remove(next.idempotencyKey())) {
        pack(next.placements(), next.event());
      }
    }
    unchecked.clear();
    uncheckedBytes = 0;
  }

  private void pack(List<Placement> placements, StoredEvent stored) {
    for (Placement placement : placements) {
      packs.add(placement, stored);
      if (packs.heapBytes() >= MAX_BUFFERED_BYTES) {
        stage();
        tx.send();
      }
    }
  }

  private Target lookUp(String name) {
    QueueState queue = catalog.queue(tx, name);

    tx.announce(Topics.ofEvents(queue.id()));
    return new Target(
        queue.id(),
        queue.activeLayouts(),
        queue.groups().stream().filter(Group::mayExpire).toList(),
        queue.limit());
  }

  private void stage() {
    packs
        .partitions()
        .forEach(partition ->
            tx.announce(Topics.ofPartition(partition.layoutId(), partition.partition())));
    tx.stage(tx.namespace().events(), packs.drain());
  }

  private long dueMillisOf(Event<?> event) {
    if (event.delay().isEmpty() && event.deliveryTime().isEmpty()) {
      return 0;
    }
    Instant now = tx.now();
    Instant due =
        Comparators.max(
            event.delay().map(now::plus).orElse(Instant.EPOCH),
            event.deliveryTime().orElse(Instant.EPOCH));
    if (due.isAfter(now.plus(Event.MAX_DELAY))) {
      throw new LimitExceededException("The delivery time " + due + " is over ten years away.");
    }
    return event.delay().equals(Optional.of(Duration.ZERO)) && due.equals(now)
        ? 0
        : due.plusNanos(999_999).toEpochMilli();
  }

  private ByteBuffer metadataOf(Event<?> event) {
    byte[] metadata =
        new Metadata(
                dueMillisOf(event),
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

  static <T> ByteBuffer payloadOf(QueueRef<T> queue, Event<T> event) {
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
