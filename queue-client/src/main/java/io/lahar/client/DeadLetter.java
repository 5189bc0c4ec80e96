package io.lahar.client;

import java.time.Instant;

/**
 * An event that a group has given up on.
 *
 * @param error the reason that it was marked with, or what its last attempt threw
 * @param partition the one that it was in when it died
 */
public record DeadLetter<T>(
    ReceivedEvent<T> event, String error, int attempts, int partition, Instant died) {
  /** That of its event. */
  public String id() {
    return event.id();
  }
}
