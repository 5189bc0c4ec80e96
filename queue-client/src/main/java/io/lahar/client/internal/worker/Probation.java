package io.lahar.client.internal.worker;

import io.lahar.storage.pack.EventId;
import io.lahar.storage.waiting.Pending;
import io.lahar.storage.waiting.Trial;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the event that kills one partition's workers. Thread-safe.
 *
 * <p>Such an event is in the first batch of whoever holds the partition next. So each holder leaves
 * a {@link Trial} before its first batch. One who finds that its forerunner never ended that batch
 * handles those events alone, with a note for each, and the next crash has a culprit.
 */
final class Probation {
  private boolean informed;
  private boolean proven;
  private int suspects;
  private @Nullable EventId culprit;

  /** Whether the forerunner's note has been read. */
  synchronized boolean isInformed() {
    return informed;
  }

  synchronized void inform(Optional<Trial> unended) {
    informed = true;
    unended.ifPresent(trial -> {
      suspects = Math.max(1, trial.suspects());
      culprit = trial.culprit();
    });
  }

  /** How many of the next events must be handled alone in the worker. */
  synchronized int suspects() {
    return suspects;
  }

  synchronized void suspect(int events) {
    suspects = Math.max(suspects, events);
  }

  synchronized boolean needsNote() {
    return !proven || suspects > 0;
  }

  synchronized boolean isCulprit(EventId id) {
    return id.equals(culprit);
  }

  synchronized void onCommitted(List<Pending> taken, boolean caughtUp) {
    proven |= !taken.isEmpty();
    suspects = caughtUp ? 0 : Math.max(0, suspects - taken.size());
    if (caughtUp || taken.stream().anyMatch(pending -> isCulprit(pending.event().id()))) {
      culprit = null;
    }
  }
}
