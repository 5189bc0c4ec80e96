package io.lahar.client;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A group, how far behind it is, and where its load lies.
 *
 * <p>The load is what the group took in the last minute in which it took anything, and its backlog.
 * It is estimated from samples.
 *
 * @param retrying the events that wait for a retry or a step of their fan-out, or behind another of
 *     their key
 * @param delayed the events that the group has set aside until their delivery time
 * @param expiredBefore where the oldest time bucket that has not expired starts
 * @param expiresAfter how long after its end a bucket expires, or zero for never
 */
public record GroupDescription(
    GroupSummary summary,
    List<Partition> partitions,
    long retrying,
    long delayed,
    long deadLetters,
    Set<String> pausedTenants,
    Optional<Instant> expiredBefore,
    Duration expiresAfter) {
  /**
   * One partition of the group.
   *
   * @param label its range of values, its regions, or the tenant that it isolates
   * @param holder the name of the worker that has it
   * @param backlog how many committed events the group has yet to reach
   * @param oldestAge how long ago the oldest of those was enqueued
   * @param share its part of the group's load, from 0 to 1
   * @param hottestKeys up to three, the hottest first
   */
  public record Partition(
      int index,
      Optional<String> label,
      Optional<String> holder,
      long backlog,
      Optional<Duration> oldestAge,
      double share,
      List<HotKey> hottestKeys) {}

  /** A key's value, and its part of the whole group's load. */
  public record HotKey(String value, double share) {}

  /** All the events that the group has not finished. */
  public long backlog() {
    return retrying + delayed + partitions.stream().mapToLong(Partition::backlog).sum();
  }

  public Optional<Duration> oldestAge() {
    return partitions.stream()
        .flatMap(partition -> partition.oldestAge().stream())
        .max(Comparator.naturalOrder());
  }
}
