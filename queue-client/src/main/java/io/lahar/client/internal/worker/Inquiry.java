package io.lahar.client.internal.worker;

import io.lahar.client.BatchLimits;
import io.lahar.storage.waiting.Fate;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Finds the event that makes one partition's batches fail, by choosing where the next ones end. An
 * event is guilty only when it fails alone. Thread-safe.
 */
final class Inquiry {
  private static final int NOWHERE = -1;

  /**
   * What to take.
   *
   * @param dueByMillis the waiting events to take first; zero for none
   * @param fates by delivery id, for events that failed in batches which rolled back
   */
  record Plan(int maxEvents, long dueByMillis, boolean isProbe, Map<String, Fate> fates) {}

  private int size = BatchLimits.MOST_EVENTS;
  // The failure lies among so many of the next events, perhaps at this place.
  private int suspects;
  private int pointedAt = NOWHERE;
  // Events that fall due during a search would shift its places.
  private long dueByMillis = Long.MAX_VALUE;
  private @Nullable Plan repeat;
  private Map<String, Fate> fates = Map.of();
  private boolean probeTakesDue = true;

  synchronized Plan plan(int mostEvents) {
    int cut = suspects == 0 ? size : pointedAt == NOWHERE ? suspects / 2 : pointedAt;
    if (repeat == null) {
      return new Plan(Math.clamp(cut, 1, mostEvents), dueByMillis, false, fates);
    }
    return repeat.isProbe()
        ? repeat
        : new Plan(
            Math.min(repeat.maxEvents(), mostEvents), repeat.dueByMillis(), false, repeat.fates());
  }

  /** Probes go by turns to new events and to those that wait. */
  synchronized Plan probe(int stride) {
    if (repeat != null) {
      return repeat;
    }
    if (!fates.isEmpty()) {
      return new Plan(1, dueByMillis, true, fates);
    }
    probeTakesDue = !probeTakesDue;
    return new Plan(stride, probeTakesDue ? Long.MAX_VALUE : 0, true, Map.of());
  }

  synchronized boolean isSearching() {
    return suspects > 0 || repeat != null || !fates.isEmpty();
  }

  synchronized boolean hasFatesToRecord() {
    return !fates.isEmpty();
  }

  /** So many of the partition's events were in a batch that failed. */
  synchronized void onFailure(int events, OptionalInt suspect, long takenByMillis) {
    size = suspects == 0 ? Math.max(1, events / 2) : size;
    suspects = events;
    pointedAt = suspect.orElse(NOWHERE);
    dueByMillis = takenByMillis;
    repeat = null;
  }

  /** The next take is to start from the same events. */
  synchronized void record(Plan plan) {
    repeat = plan;
    fates = plan.fates();
  }

  /** An event has failed alone. The next batch records that, and goes on to later events. */
  synchronized void onConviction(Map<String, Fate> known, long takenByMillis) {
    fates = known;
    suspects = 0;
    repeat = null;
    dueByMillis = takenByMillis;
  }

  synchronized void onCommitted(int events) {
    fates = Map.of();
    if (!isSearching()) {
      size = events == 0 ? size : Math.min(2 * size, BatchLimits.MOST_EVENTS);
    } else if (repeat != null || events == 0 || pointedAt == 0) {
      suspects = 0;
    } else {
      suspects = Math.max(0, suspects - events);
      pointedAt = Math.max(NOWHERE, pointedAt - events);
    }
    repeat = null;
    dueByMillis = suspects == 0 ? Long.MAX_VALUE : dueByMillis;
  }
}
