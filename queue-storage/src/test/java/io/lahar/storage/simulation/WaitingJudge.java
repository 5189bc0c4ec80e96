package io.lahar.storage.simulation;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Checks one group whose events wait, die and are replayed. It knows nothing of timers or lines.
 */
final class WaitingJudge {
  private final Judge sent;
  private final Optional<String> orderedBy;
  private final Set<Judge.Sent> finished = new HashSet<>();
  private final Set<Judge.Sent> dead = new HashSet<>();
  // Replays and marks that make a dead letter leave the order of keys.
  private final Set<Judge.Sent> unordered = new HashSet<>();
  private final Set<Judge.Sent> maybeSkipped = new HashSet<>();
  private final Map<Judge.Sent, Long> retryAt = new HashMap<>();

  WaitingJudge(Judge sent, Optional<String> orderedBy) {
    this.sent = sent;
    this.orderedBy = orderedBy;
  }

  boolean hasDeadLetters() {
    return !dead.isEmpty();
  }

  void delivered(int serial, long nowMillis) {
    Judge.Sent event = sent.event(serial);
    sent.seen(List.of(serial));
    if (finished.contains(event) || dead.contains(event)) {
      throw new Violation(Violation.Kind.DOUBLE, "event " + serial);
    } else if (nowMillis < Math.max(event.dueMillis, retryAt.getOrDefault(event, 0L))) {
      throw new Violation(Violation.Kind.EARLY, "event " + serial);
    }
  }

  void finished(int serial) {
    Judge.Sent event = sent.event(serial);
    Optional<String> key =
        orderedBy.map(event.keys::get).filter(unused -> !unordered.contains(event));
    for (Judge.Sent earlier : finished) {
      if (key.isPresent()
          && key.equals(orderedBy.map(earlier.keys::get))
          && event.mustPrecede(earlier)
          && !unordered.contains(earlier)) {
        throw new Violation(Violation.Kind.DISORDER, serial + " after " + earlier.serial);
      }
    }
    finished.add(event);
  }

  void retried(int serial, long dueMillis) {
    retryAt.put(sent.event(serial), dueMillis);
  }

  void buried(int serial, boolean holdsItsKey) {
    dead.add(sent.event(serial));
    retryAt.remove(sent.event(serial));
    if (!holdsItsKey) {
      unordered.add(sent.event(serial));
    }
  }

  void released(int serial, boolean replayed) {
    if (!dead.remove(sent.event(serial))) {
      throw new Violation(Violation.Kind.DOUBLE, "dead letter " + serial);
    } else if (!replayed) {
      finished.add(sent.event(serial));
      unordered.add(sent.event(serial));
    }
  }

  /** The rewind began at one time, and went to the transactions that began after another. */
  void rewound(long began, long place) {
    for (Judge.Sent event : sent.committedEvents()) {
      if (event.committed > began || event.began > place) {
        finished.remove(event);
        retryAt.remove(event);
        maybeSkipped.remove(event);
      } else if (!retryAt.containsKey(event)) {
        maybeSkipped.add(event);
      }
    }
  }

  /** Call it when the group has nothing left. Returns how many events it finished. */
  int checkNothingIsOwed() {
    for (Judge.Sent event : sent.committedEvents()) {
      if (!finished.contains(event) && !maybeSkipped.contains(event)) {
        throw new Violation(Violation.Kind.LOSS, "event " + event.serial);
      }
    }
    return finished.size();
  }
}
