package io.lahar.storage.waiting;

/**
 * What becomes of a taken event that is not finished: it waits until it is due again, or it dies.
 */
public record Fate(Pending event, boolean dies) {
  public static Fate waits(Pending event, long dueMillis, Attempts attempts) {
    return new Fate(event.with(dueMillis, attempts), false);
  }

  public static Fate dies(Pending event, Attempts attempts) {
    return new Fate(event.with(0, attempts), true);
  }
}
