package io.lahar.storage.read;

import io.lahar.storage.pack.StoredEvent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A batch that is being filled. Its first event may be of any size, so that none blocks a queue.
 */
public final class Intake {
  private final List<StoredEvent> events = new ArrayList<>();
  private final int maxEvents;
  private final int maxBytes;
  private final boolean idsOnly;
  private long bytes;
  private boolean refused;

  private Intake(int maxEvents, int maxBytes, boolean idsOnly) {
    this.maxEvents = maxEvents;
    this.maxBytes = maxBytes;
    this.idsOnly = idsOnly;
  }

  public static Intake of(int maxEvents, int maxBytes) {
    return new Intake(maxEvents, maxBytes, false);
  }

  /** Takes events without their payloads and metadata. */
  public static Intake ofIds(int maxEvents) {
    return new Intake(maxEvents, Integer.MAX_VALUE, true);
  }

  public List<StoredEvent> events() {
    return Collections.unmodifiableList(events);
  }

  /** Whether a limit was reached, or the next event did not fit. */
  public boolean isFull() {
    return refused || events.size() == maxEvents || bytes >= maxBytes;
  }

  public int eventsLeft() {
    return maxEvents - events.size();
  }

  /** An empty intake for events of which only some may end up in this one. */
  public Intake lookingAhead(int count) {
    return new Intake(count, (int) (maxBytes - bytes), idsOnly);
  }

  /** Adds the event if it fits, and is full from then on if it does not. */
  public boolean offer(StoredEvent event) {
    if (isFull() || event.sizeBytes() > largestNextEvent()) {
      refuse();
      return false;
    }
    events.add(event);
    bytes += event.sizeBytes();
    return true;
  }

  /** Makes it full. */
  public void refuse() {
    refused = true;
  }

  boolean idsOnly() {
    return idsOnly;
  }

  /**
   * What one of several scans that are merged may fetch. Twice an even share makes second scans
   * rare, and still bounds what all of them hold.
   *
   * @param isNext whether the scan's first event is known to be the next of the batch
   */
  Quota quota(int scans, boolean isNext) {

    int bytesLeft = (int) (maxBytes - bytes);
    return new Quota(
        (int) Math.min(eventsLeft(), 2L * maxEvents / scans + 1),
        (int) Math.min(bytesLeft, 2L * maxBytes / scans),
        isNext || scans == 1 ? largestNextEvent() : 0);
  }

  private int largestNextEvent() {
    return events.isEmpty() ? Integer.MAX_VALUE : (int) (maxBytes - bytes);
  }
}
