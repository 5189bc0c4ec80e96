package io.lahar.client.internal.admin;

import io.lahar.client.GroupDescription;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.read.Backlog;
import io.lahar.storage.read.EventsTable;
import io.lahar.storage.traffic.Load;
import io.lahar.storage.traffic.SampleRing;
import io.lahar.storage.waiting.Letters;
import io.lahar.storage.waiting.WaitingRoom;
import io.lahar.tx.internal.client.OpenTransaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;

/** One group's backlog and load, as one transaction sees them. */
final class GroupSurvey {
  private static final int HOT_KEYS = 3;

  private final OpenTransaction tx;
  private final QueueState queue;
  private final Group group;
  private final List<Progress> progress;
  private final List<LongSummaryStatistics> writers;
  private final Load load = new Load();

  GroupSurvey(EventsTable events, OpenTransaction tx, QueueState queue, Group group) {
    this.tx = tx;
    this.queue = queue;
    this.group = group;
    progress = new Catalog(tx).progress(group);
    Backlog backlog = new Backlog(events, tx, queue);
    writers = progress.stream().map(partition -> backlog.survey(group, partition, load)).toList();
    new SampleRing(tx, group).addTo(load, progress);
  }

  Load load() {
    return load;
  }

  GroupDescription describe(Map<Integer, String> holders) {
    Partitioning partitioning = group.partitioning();
    List<Double> shares = load.sharesOf(partitioning);
    double total = load.total();
    List<GroupDescription.Partition> partitions =
        partitioning.all().stream()
            .map(index ->
                new GroupDescription.Partition(
                    index,
                    partitioning.rule().labelOf(partitioning.rangeOf(index)),
                    Optional.ofNullable(holders.get(index)),
                    writers.get(index).getCount(),
                    Optional.of(writers.get(index))
                        .filter(found -> found.getCount() > 0)
                        .map(found -> Inspector.ageAt(tx.id(), found.getMin())),
                    shares.get(index),
                    load.hottestIn(partitioning.rangeOf(index), HOT_KEYS).stream()
                        .map(key ->
                            new GroupDescription.HotKey(key.getKey(), key.getValue() / total))
                        .toList()))
            .toList();
    return new GroupDescription(
        Inspector.summary(group),
        partitions,
        progress.stream().mapToLong(partition -> partition.aside().retrying()).sum(),
        progress.stream().mapToLong(partition -> partition.aside().delayed()).sum(),
        new Letters(new WaitingRoom(tx, queue.id(), group)).count(),
        group.exclusions().pausedTenants(),
        Optional.of(group)
            .filter(Group::mayExpire)
            .map(_ -> Instant.ofEpochMilli(group.horizonAt(tx.beganMillis()))),
        Duration.ofMillis(group.exclusions().lifeMillis()));
  }
}
