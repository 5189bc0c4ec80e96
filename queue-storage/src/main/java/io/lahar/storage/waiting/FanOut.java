package io.lahar.storage.waiting;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import io.lahar.storage.graph.Subscriptions;
import io.lahar.storage.keyspace.GraphRule;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.pack.Relay;
import io.lahar.storage.pack.StoredEvent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes one transaction's events on to their objects' subscribers, a bounded step at a time. */
final class FanOut {
  private static final int MOST_SUBSCRIBERS_PER_STEP = 4_000;
  private static final int MOST_SUBSCRIBERS_PER_TAKE = 32_000;
  private static final long MOST_BYTES_PER_TAKE = 32 << 20;
  private static final int MOST_SUBSCRIBERS_PER_RELAY = 64;

  private final WaitingRoom room;
  private final List<StoredEvent> relays = new ArrayList<>();
  private @Nullable Subscriptions subscriptions;
  private boolean skipped;
  private int subscribersServed;
  private long bytes;

  FanOut(WaitingRoom room) {
    this.room = room;
  }

  /** Where a new event's fan-out starts, or null if it has none. */
  @Nullable Point startOf(StoredEvent event) {
    return room.rule() instanceof GraphRule graph
            && event.relay() == null
            && graph.orderKeyOf(event) != null
        ? Subscriptions.START
        : null;
  }

  void skip() {
    skipped = true;
  }

  boolean isWornOut() {
    return subscribersServed >= MOST_SUBSCRIBERS_PER_TAKE || bytes >= MOST_BYTES_PER_TAKE;
  }

  /** The events to add to the stream. */
  List<StoredEvent> relays() {
    return Collections.unmodifiableList(relays);
  }

  /**
   * Makes one step, and returns the event with what is left of its fan-out. A step is about one
   * batch, so that it does not outrun the deliveries.
   *
   * @param upcoming the events that are likely to come next
   */
  Pending advance(Pending pending, int batchSize, List<Pending> upcoming) {
    if (pending.fanOutFrom() == null) {
      return pending;
    }
    if (skipped) {
      return pending.withFanOutFrom(null);
    }
    StoredEvent event = pending.event();
    subscriptions =
        subscriptions == null ? new Subscriptions(room.tx, room.queueId) : subscriptions;
    int affordable =
        (int) Math.min(MOST_SUBSCRIBERS_PER_STEP, MOST_BYTES_PER_TAKE / (event.sizeBytes() + 1));
    Subscriptions.Step step =
        subscriptions.walk(
            objectOf(pending),
            pending.fanOutFrom(),
            Math.min(batchSize, affordable),
            upcoming.stream()
                .filter(next -> Subscriptions.START.equals(next.fanOutFrom()))
                .map(this::objectOf));
    // Subscribers in one partition share a stored copy of the payload.
    Partitioning partitioning = room.group.partitioning();
    for (List<String> neighbours :
        Multimaps.asMap(
                Multimaps.index(
                    step.subscribers(), name -> partitioning.partitionOf(GraphRule.inboxOf(name))))
            .values()) {
      for (List<String> some : Lists.partition(neighbours, MOST_SUBSCRIBERS_PER_RELAY)) {
        relays.add(event.relayed(new Relay(room.group.readership().audience(), event.id(), some)));
        bytes += event.sizeBytes();
      }
    }
    subscribersServed += step.subscribers().size();
    return pending.withFanOutFrom(step.next());
  }

  private byte[] objectOf(Pending pending) {
    return requireNonNull(pending.event().key(room.rule().keys().get(0)));
  }
}
