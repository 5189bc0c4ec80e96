package io.lahar.client.internal.admin;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import io.lahar.client.GroupDescription;
import io.lahar.client.GroupSummary;
import io.lahar.client.LaharAdmin;
import io.lahar.client.QueueDescription;
import io.lahar.client.TransactionSummary;
import io.lahar.client.internal.Policies;
import io.lahar.client.internal.Services;
import io.lahar.client.internal.StoredRouting;
import io.lahar.coordinator.Shape;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueState;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.Misfit;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.keyspace.SpreadRule;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.read.Backlog;
import io.lahar.storage.read.Intake;
import io.lahar.storage.read.RangeReader;
import io.lahar.storage.traffic.Load;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.TransactionIds;
import io.lahar.tx.internal.client.OpenTransaction;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Answers questions about queues and groups, each from one snapshot, and changes nothing. */
final class Inspector {

  private static final int EVENTS_TO_CHECK = 1_000;
  private static final int BYTES_TO_CHECK = 1 << 20;

  private final Services services;

  Inspector(Services services) {
    this.services = services;
  }

  static GroupSummary summary(Group group) {
    return new GroupSummary(
        group.name(),
        new StoredRouting(group.partitioning()),
        group.paused(),
        Policies.of(group.retries()));
  }

  Instant checkPast(Instant time) {
    Instant now = services.transactions().run(OpenTransaction::now);
    checkArgument(
        !time.isAfter(now),
        "The time %s is in the future: the cluster's clock says %s.",
        time,
        now);
    return time;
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
                  .flatMap(progress ->
                      reader.next(progress, KeySet.ALL, tx.snapshot(), Intake.ofIds(1)).stream())
                  .forEach(event ->
                      waits.merge(
                          queue.name() + " " + group.name(),
                          ageAt(tx.id(), event.id().writer()),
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

  boolean isDrained(String queueName, String group) {
    return inspect(
        queueName, (tx, queue) -> services.isDrained(tx, queue, queue.group(group), KeySet.ALL));
  }

  long backlogWithin(String queueName, String group, KeySet points) {
    return inspect(
        queueName, (tx, queue) -> backlogOf(tx, queue).within(queue.group(group), points));
  }

  Load loadOf(String queueName, String group) {
    return inspect(
        queueName,
        (tx, queue) -> new GroupSurvey(services.events(), tx, queue, queue.group(group)).load());
  }

  /** The load that a new group of one partition would start with. */
  Load loadOfKept(String queueName, Partitioning whole) {
    return inspect(
        queueName,
        (tx, queue) -> {
          Group group = Group.imagined(whole);
          Load load = new Load();
          var _ =
              backlogOf(tx, queue.withGroup(tx.id(), group))
                  .survey(group, Progress.at(KeyRange.ALL, queue.floor()), load);
          return load;
        });
  }

  /** Whether the group has events left in a range, and none of the next ones has a key. */
  boolean nextEventsAllLack(String queueName, String groupName, KeyRange range, String key) {
    return inspect(
        queueName,
        (tx, queue) -> {
          Group group = queue.group(groupName);
          RangeReader reader = services.events().reader(tx, queue, group);
          List<StoredEvent> events =
              new Catalog(tx)
                      .progress(group, group.partitioning().overlapping(range).boxed().toList())
                      .stream()
                      .flatMap(progress ->
                          reader
                              .next(
                                  progress,
                                  KeySet.of(range),
                                  tx.snapshot(),
                                  Intake.ofMetadata(EVENTS_TO_CHECK, BYTES_TO_CHECK))
                              .stream())
                      .toList();
          return !events.isEmpty() && events.stream().allMatch(event -> event.key(key) == null);
        });
  }

  long backlogBefore(String queueName, String groupName, long firstWriter) {
    return inspect(
        queueName, (tx, queue) -> backlogOf(tx, queue).before(queue.group(groupName), firstWriter));
  }

  /**
   * Reads as a group with that partitioning would, but only where the events go that do not fit it.
   */
  Optional<Misfit> recentMisfit(String queueName, Partitioning partitioning) {
    RoutingRule rule = partitioning.rule();
    return inspect(
        queueName,
        (tx, queue) -> {
          if (rule instanceof SpreadRule
              || queue.activeLayouts().stream()
                  .anyMatch(layout -> layout.partitioning().rule().equals(rule))) {
            return Optional.empty();
          }
          Group group = Group.imagined(partitioning);
          Instant since = TransactionIds.timeOf(tx.id()).minus(LaharAdmin.RECENT);
          Snapshot older = Snapshot.upTo(TransactionIds.firstAt(since)).intersect(tx.snapshot());
          RangeReader reader = services.events().reader(tx, queue.withGroup(tx.id(), group), group);
          try {
            for (StoredEvent event :
                reader.next(
                    Progress.at(KeyRange.MISFITS, older),
                    KeySet.ALL,
                    tx.snapshot(),
                    Intake.ofMetadata(1, BYTES_TO_CHECK))) {
              var _ = rule.place(event);
            }
            return Optional.empty();
          } catch (Misfit e) {
            return Optional.of(e);
          }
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
    return new GroupSurvey(services.events(), tx, queue, group).describe(holders);
  }

  private Backlog backlogOf(OpenTransaction tx, QueueState queue) {
    return new Backlog(services.events(), tx, queue);
  }

  static Duration ageAt(long now, long transactionId) {
    return Duration.between(TransactionIds.timeOf(transactionId), TransactionIds.timeOf(now));
  }
}
