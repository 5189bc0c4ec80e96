package io.lahar.storage.read;

import io.lahar.storage.pack.StoredEvent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A batch that is being filled. Its first event may be of any size, so that none blocks a queue.
 */
public final class Intake {
  private static final int MOST_EVENTS_PER_LOOK = 20_000;

  private final List<StoredEvent> events = new ArrayList<>();
  private final int maxEvents;
  private final int maxBytes;
  private final Detail detail;

  private long bytes;
  private boolean refused;
  private boolean takesNothing;

  private Intake(int maxEvents, int maxBytes, Detail detail) {
    this.maxEvents = maxEvents;
    this.maxBytes = maxBytes;
    this.detail = detail;
  }

  public static Intake of(int maxEvents, int maxBytes) {
    return new Intake(maxEvents, maxBytes, Detail.WHOLE);
  }

  /** Takes events without their payloads and metadata. */
  public static Intake ofIds(int maxEvents) {
    return new Intake(maxEvents, Integer.MAX_VALUE, Detail.IDS);
  }

  /** Refuses the first event, so that a take only moves up to that. */
  static Intake ofNothing() {
    Intake intake = ofIds(1);
    intake.takesNothing = true;
    return intake;
  }

  /** Takes events without their payloads. */
  public static Intake ofMetadata(int maxEvents, int maxBytes) {
    return new Intake(maxEvents, maxBytes, Detail.METADATA);
  }

  public int maxEvents() {
    return maxEvents;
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
  public Intake lookingAhead() {
    return new Intake(eventsLeft(), (int) (maxBytes - bytes), detail);
  }

  /**
   * The next look after one that was not enough. So a long stretch of events that are passed over
   * takes few reads.
   */
  public Intake lookingFurtherThan(Intake last) {
    return new Intake(
        Math.min(8 * last.maxEvents, MOST_EVENTS_PER_LOOK), (int) (maxBytes - bytes), detail);
  }

  /** Whether the event fits. If it does not, the intake is full from then on. */
  public boolean checkRoomFor(StoredEvent event) {
    refused = takesNothing || isFull() || event.sizeBytes() > largestNextEvent();
    return !refused;
  }

  /** Adds the event if {@linkplain #checkRoomFor there is room}. */
  public boolean offer(StoredEvent event) {
    if (!checkRoomFor(event)) {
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

  Detail detail() {
    return detail;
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
