package io.lahar.client.internal.admin;

import com.google.common.collect.Comparators;
import io.lahar.client.GroupDescription;
import io.lahar.client.GroupSummary;
import io.lahar.client.LaharAdmin;
import io.lahar.client.QueueDescription;
import io.lahar.client.TransactionSummary;
import io.lahar.client.internal.Policies;
import io.lahar.client.internal.Services;
import io.lahar.coordinator.Shape;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.read.Backlog;
import io.lahar.storage.read.Intake;
import io.lahar.storage.read.RangeReader;
import io.lahar.storage.waiting.Letters;
import io.lahar.storage.waiting.WaitingRoom;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.TransactionIds;
import io.lahar.tx.internal.client.OpenTransaction;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Answers questions about queues and groups, each from one snapshot, and changes nothing. */
final class Inspector {

  private final Services services;

  Inspector(Services services) {
    this.services = services;
  }

  static GroupSummary summary(Group group) {
    return new GroupSummary(
        group.name(),
        Routings.of(group.partitioning()),
        group.paused(),
        Policies.of(group.retries()));
  }

  List<String> queueNames() {
    Catalog.Listing listing = services.transactions().run(tx -> new Catalog(tx).list());
    return Stream.concat(
            listing.queues().stream().map(QueueState::name), listing.damaged().stream())
        .sorted()
        .toList();
  }

  List<TransactionSummary> openTransactions() {
    // A snapshot lists only what is open below the last transaction to end.
    long now = services.transactions().run(OpenTransaction::id);
    Snapshot snapshot = services.transactions().run(OpenTransaction::snapshot);
    return snapshot.inProgress().upTo(now).stream()
        .mapToObj(id -> new TransactionSummary(id, ageAt(now, id)))
        .toList();
  }

  /** For each group with a backlog, as "queue group", how long its oldest event has waited. */
  Map<String, Duration> longestWaits() {
    Map<String, Duration> waits = new TreeMap<>();
    try (OpenTransaction tx = services.transactions().begin()) {
      for (QueueState queue : new Catalog(tx).list().queues()) {
        for (Group group : queue.groups()) {
          RangeReader reader = services.events().reader(tx, queue, group);
          new Catalog(tx)
              .progress(group).stream()
                  .flatMap(progress -> nextEvent(tx, reader, progress).stream())
                  .forEach(event ->
                      waits.merge(
                          queue.name() + " " + group.name(),
                          ageAt(tx.id(), event.writer()),
                          Comparators::max));
        }
      }
    }
    return waits;
  }

  QueueDescription describeQueue(String name) {
    return inspect(
        name,
        (tx, queue) -> {
          List<GroupDescription> groups =
              queue.groups().stream().map(group -> describe(tx, queue, group)).toList();
          long backlog =
              groups.stream()
                  .mapToLong(GroupDescription::backlog)
                  .max()
                  .orElseGet(() -> backlogOf(tx, queue).keptForFirstGroup(Long.MAX_VALUE));
          OptionalLong limit =
              queue.limit().isSet()
                  ? OptionalLong.of(queue.limit().events())
                  : OptionalLong.empty();
          return new QueueDescription(
              name,
              TransactionIds.timeOf(queue.id()),
              backlog,
              limit,
              Duration.ofMillis(queue.retentionMillis()),
              groups);
        });
  }

  GroupDescription describeGroup(String queueName, String group) {
    return inspect(queueName, (tx, queue) -> describe(tx, queue, queue.group(group)));
  }

  boolean backlogReaches(String queueName, long events) {
    return inspect(queueName, (tx, queue) -> backlogOf(tx, queue).reaches(events));
  }

  boolean isDrained(String queueName, String groupName) {
    return inspect(
        queueName,
        (tx, queue) -> {
          Group group = queue.group(groupName);
          RangeReader reader = services.events().reader(tx, queue, group);
          return new Catalog(tx)
              .progress(group).stream()
                  .allMatch(progress ->
                      progress.aside().isIdleAt(TransactionIds.timeOf(tx.id()).toEpochMilli())
                          && nextEvent(tx, reader, progress).isEmpty());
        });
  }

  long backlogBefore(String queueName, String groupName, long firstWriter) {
    return inspect(
        queueName, (tx, queue) -> backlogOf(tx, queue).before(queue.group(groupName), firstWriter));
  }

  /** Reads as a group with that partitioning would, but only where events without its key go. */
  boolean recentEventLacksKey(String queueName, Partitioning partitioning) {
    return partitioning.rule().requiredKey().isPresent()
        && inspect(
            queueName,
            (tx, queue) -> {
              if (queue.activeLayouts().stream()
                  .anyMatch(layout -> layout.partitioning().rule().equals(partitioning.rule()))) {
                return false;
              }
              Group group = Group.imagined(partitioning);
              Instant since = TransactionIds.timeOf(tx.id()).minus(LaharAdmin.RECENT);
              Snapshot older =
                  Snapshot.upTo(TransactionIds.firstAt(since)).intersect(tx.snapshot());
              RangeReader reader =
                  services.events().reader(tx, queue.withGroup(tx.id(), group), group);
              return nextEvent(tx, reader, Progress.at(KeyRange.LACKING_KEY, older)).isPresent();
            });
  }

  private <R> R inspect(String queueName, BiFunction<OpenTransaction, QueueState, R> question) {
    try (OpenTransaction tx = services.transactions().begin()) {
      R answer = question.apply(tx, new Catalog(tx).queue(queueName));
      tx.checkNotExpired();
      return answer;
    }
  }

  private GroupDescription describe(OpenTransaction tx, QueueState queue, Group group) {
    Map<Integer, String> holders =
        services
            .coordinator()
            .holders(group.id(), new Shape(group.generation(), group.partitioning().count()));
    List<GroupDescription.Partition> partitions = new ArrayList<>();
    List<Progress> all = new Catalog(tx).progress(group);
    for (Progress progress : all) {
      int index = partitions.size();
      LongSummaryStatistics writers = backlogOf(tx, queue).writers(group, progress, Long.MAX_VALUE);
      Optional<Duration> age =
          writers.getCount() == 0
              ? Optional.empty()
              : Optional.of(ageAt(tx.id(), writers.getMin()));
      partitions.add(
          new GroupDescription.Partition(
              index, Optional.ofNullable(holders.get(index)), writers.getCount(), age));
    }
    return new GroupDescription(
        summary(group),
        List.copyOf(partitions),
        all.stream().mapToLong(progress -> progress.aside().retrying()).sum(),
        all.stream().mapToLong(progress -> progress.aside().delayed()).sum(),
        new Letters(new WaitingRoom(tx, group)).count());
  }

  private Backlog backlogOf(OpenTransaction tx, QueueState queue) {
    return new Backlog(services.events(), tx, queue);
  }

  private static Duration ageAt(long now, long transactionId) {
    return Duration.between(TransactionIds.timeOf(transactionId), TransactionIds.timeOf(now));
  }

  private static Optional<EventId> nextEvent(
      OpenTransaction tx, RangeReader reader, Progress progress) {
    Intake intake = Intake.ofIds(1);
    var _ = reader.take(progress, tx.snapshot(), intake);
    return intake.events().stream().map(StoredEvent::id).findFirst();
  }
}
