package io.lahar.client;

import java.time.Instant;
import java.util.List;

/**
 * A queue and its groups.
 *
 * @param backlog that of the group which is furthest behind; with no group, the events that are
 *     kept for the first one
 */
public record QueueDescription(
    String name, Instant created, long backlog, List<GroupDescription> groups) {}
