package io.lahar.client;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A group, and how far behind it is.
 *
 * @param retrying the events that wait for a retry, or behind another of their key
 * @param delayed the events that the group has set aside until their delivery time
 */
public record GroupDescription(
    GroupSummary summary,
    List<Partition> partitions,
    long retrying,
    long delayed,
    long deadLetters) {
  /**
   * One partition of the group.
   *
   * @param holder the name of the worker that has it
   * @param backlog how many committed events the group has yet to reach
   * @param oldestAge how long ago the oldest of those was enqueued
   */
  public record Partition(
      int index, Optional<String> holder, long backlog, Optional<Duration> oldestAge) {}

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
