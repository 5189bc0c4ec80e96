package io.lahar.client;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A group, and how far behind it is. */
public record GroupDescription(GroupSummary summary, List<Partition> partitions) {
  /**
   * One partition of the group.
   *
   * @param holder the name of the worker that has it
   * @param backlog how many committed events the group has not finished
   * @param oldestAge how long ago the oldest of those was enqueued
   */
  public record Partition(
      int index, Optional<String> holder, long backlog, Optional<Duration> oldestAge) {}

  public long backlog() {
    return partitions.stream().mapToLong(Partition::backlog).sum();
  }

  public Optional<Duration> oldestAge() {
    return partitions.stream()
        .flatMap(partition -> partition.oldestAge().stream())
        .max(Comparator.naturalOrder());
  }
}
