package io.lahar.client;

import io.lahar.client.internal.Checks;

/**
 * How large a batch may be.
 *
 * @param maxBytes counts payloads, keys, types and headers. An event that is larger comes alone.
 */
public record BatchLimits(int maxEvents, int maxBytes) {
  public static final int MOST_EVENTS = 1_000_000;
  public static final int MOST_BYTES = 64 << 20;
  public static final BatchLimits DEFAULT = new BatchLimits(1_000, 4 << 20);

  public BatchLimits {
    Checks.inRange("A batch's most events", maxEvents, MOST_EVENTS);
    Checks.inRange("A batch's most bytes", maxBytes, MOST_BYTES);
  }

  /** So many events, within the default bytes. */
  public static BatchLimits ofEvents(int maxEvents) {
    return DEFAULT.withMaxEvents(maxEvents);
  }

  public BatchLimits withMaxEvents(int events) {
    return new BatchLimits(events, maxBytes);
  }

  public BatchLimits withMaxBytes(int bytes) {
    return new BatchLimits(maxEvents, bytes);
  }
}
