package io.lahar.client;

import java.time.Instant;

/**
 * An event that a group has given up on.
 *
 * @param id names the letter. It is its event's id, unless the group gets that event for several
 *     places or subscribers.
 * @param error the reason that it was marked with, or what its last attempt threw
 * @param partition the one that it was in when it died
 */
public record DeadLetter<T>(
    String id, ReceivedEvent<T> event, String error, int attempts, int partition, Instant died) {}
