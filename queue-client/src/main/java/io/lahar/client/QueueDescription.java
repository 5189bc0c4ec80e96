package io.lahar.client;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A queue and its groups.
 *
 * @param backlog that of the group which is furthest behind; with no group, the events that are
 *     kept for the first one
 */
public record QueueDescription(
    String name,
    Instant created,
    long backlog,
    OptionalLong backlogLimit,
    Duration retention,
    List<GroupDescription> groups) {

  /** The group with the oldest unfinished event. That event and all later ones stay stored. */
  public Optional<String> spaceHeldBy() {
    return groups.stream()
        .filter(group -> group.oldestAge().isPresent())
        .max(
            Comparator.comparing((GroupDescription group) -> group.oldestAge().orElseThrow())
                .thenComparingLong(GroupDescription::backlog))
        .map(group -> group.summary().name());
  }
}
