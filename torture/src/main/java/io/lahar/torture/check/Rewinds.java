package io.lahar.torture.check;

import java.util.List;

/** When the witnesses were, or may have been, rewound. */
final class Rewinds {
  private record Attempt(long before, long after, boolean succeeded) {}

  private final List<Attempt> attempts;

  Rewinds(List<Entry> history) {
    attempts =
        history.stream()
            .filter(entry -> entry.kind() == Entry.Kind.REWIND)
            .map(entry -> new Attempt(entry.id(), entry.values()[0], entry.values()[1] == 1))
            .toList();
  }

  boolean mayLieBetween(long first, long second) {
    return attempts.stream()
        .anyMatch(attempt -> first < attempt.after() && attempt.before() < second);
  }

  /**
   * An id from before the last rewind at which an order's events were surely still kept, or zero.
   */
  long lastThatReplays(long order) {
    return attempts.stream()
        .filter(attempt ->
            attempt.succeeded() && attempt.after() - Transfer.RETENTION.toNanos() < order)
        .mapToLong(Attempt::before)
        .max()
        .orElse(0);
  }
}
