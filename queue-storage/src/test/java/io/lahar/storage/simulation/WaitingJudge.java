package io.lahar.storage.simulation;

import io.lahar.storage.keyspace.RoutingRule;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Checks one group whose events wait, die and are replayed. It knows nothing of timers or lines.
 */
final class WaitingJudge {
  private final Judge sent;
  private final Model model;
  private final Set<Judge.Copy> finished = new HashSet<>();
  private final Set<Judge.Copy> dead = new HashSet<>();

  // Replays and marks that make a dead letter leave the order of keys.
  private final Set<Judge.Copy> unordered = new HashSet<>();
  private final Set<Judge.Copy> maybeSkipped = new HashSet<>();
  private final Map<Judge.Copy, Long> retryAt = new HashMap<>();

  WaitingJudge(Judge sent, Model model) {
    this.sent = sent;
    this.model = model;
  }

  boolean hasDeadLetters() {
    return !dead.isEmpty();
  }

  void delivered(Judge.Copy copy, RoutingRule rule, long nowMillis) {
    sent.seen(List.of(copy));
    if (finished.contains(copy) || dead.contains(copy) || sent.isStray(copy, model, rule)) {
      throw new Violation(Violation.Kind.DOUBLE, copy.toString());
    } else if (nowMillis < Math.max(copy.event().dueMillis, retryAt.getOrDefault(copy, 0L))) {
      throw new Violation(Violation.Kind.EARLY, copy.toString());
    }
  }

  void finished(Judge.Copy copy, Function<Judge.Copy, Optional<List<String>>> streamOf) {
    Judge.checkOrder(
        copy, finished, next -> unordered.contains(next) ? Optional.empty() : streamOf.apply(next));
    finished.add(copy);
  }

  void retried(Judge.Copy copy, long dueMillis) {
    retryAt.put(copy, dueMillis);
  }

  void buried(Judge.Copy copy, boolean holdsItsKey) {
    dead.add(copy);
    retryAt.remove(copy);
    if (!holdsItsKey) {
      unordered.add(copy);
    }
  }

  void released(Judge.Copy copy, boolean replayed) {
    if (!dead.remove(copy)) {
      throw new Violation(Violation.Kind.DOUBLE, "dead letter of " + copy);
    } else if (!replayed) {
      discard(copy);
    }
  }

  void purged(String tenant, long began) {
    sent.committedCopies(model).stream()
        .filter(copy ->
            copy.event().committed < began
                && tenant.equals(copy.event().keys.get("user"))
                && !dead.contains(copy))
        .forEach(this::discard);
  }

  /** The rewind began at one time, and went to the transactions that began after another. */
  void rewound(long began, long place) {
    for (Judge.Copy copy : sent.committedCopies(model)) {
      if (copy.event().committed > began || copy.event().began > place) {
        finished.remove(copy);
        retryAt.remove(copy);
        maybeSkipped.remove(copy);
      } else if (!retryAt.containsKey(copy)) {
        maybeSkipped.add(copy);
      }
    }
  }

  /** With no retention, what was finished may come again, and all the rest still must. */
  void rewoundToWhatIsKept() {
    maybeSkipped.addAll(finished);
    finished.clear();
    retryAt.clear();
  }

  /** Call it when the group has nothing left. Returns how many events it finished. */
  int checkNothingIsOwed(Predicate<Judge.Copy> hasExpired) {
    for (Judge.Copy copy : sent.committedCopies(model)) {
      if (!finished.contains(copy) && !maybeSkipped.contains(copy) && !hasExpired.test(copy)) {
        throw new Violation(Violation.Kind.LOSS, copy.toString());
      }
    }
    return finished.size();
  }

  private void discard(Judge.Copy copy) {
    finished.add(copy);
    unordered.add(copy);
  }
}
