package io.lahar.client.internal.admin;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Comparators;
import io.lahar.client.BackupSummary;
import io.lahar.client.BatchLimits;
import io.lahar.client.Finding;
import io.lahar.client.GroupDescription;
import io.lahar.client.GroupOption;
import io.lahar.client.GroupSummary;
import io.lahar.client.LaharAdmin;
import io.lahar.client.QueueDescription;
import io.lahar.client.QueueRef;
import io.lahar.client.ReceivedEvent;
import io.lahar.client.RetryPolicy;
import io.lahar.client.Routing;
import io.lahar.client.RoutingAdmin;
import io.lahar.client.TimeRange;
import io.lahar.client.TransactionSummary;
import io.lahar.client.Trigger;
import io.lahar.client.internal.Checks;
import io.lahar.client.internal.Policies;
import io.lahar.client.internal.Services;
import io.lahar.client.internal.StoredRouting;
import io.lahar.storage.catalog.BacklogLimit;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.QueueEdit;
import io.lahar.storage.graph.Subscriptions;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.waiting.Rewinder;
import io.lahar.tx.AlreadyExistsException;
import io.lahar.tx.Outcome;
import io.lahar.tx.RefusedException;
import io.lahar.tx.internal.TransactionIds;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.TableName;

/** Checks each administrative call, and passes it to the class whose job it is. */
public final class Administrator implements LaharAdmin {
  private static final int SUBSCRIBERS_PER_READ = 4_000;

  private final Services services;
  private final CatalogEditor editor;
  private final Inspector inspector;
  private final TriggerEditor triggers;

  public Administrator(Services services) {
    this.services = services;
    editor = new CatalogEditor(services.transactions());
    inspector = new Inspector(services);
    triggers = new TriggerEditor(services.transactions());
  }

  @Override
  public void install() {
    new Installer(services.cluster()).install(null);
  }

  @Override
  public void install(Path coprocessorJar, URI folder) {
    new Installer(services.cluster())
        .install(JarStore.upload(services.cluster().configuration(), coprocessorJar, folder));
  }

  @Override
  public void uninstall() {
    new Installer(services.cluster()).uninstall();
  }

  @Override
  public void backup(String name) {
    new Backups(services.transactions()).create(Checks.backupName(name));
  }

  @Override
  public List<BackupSummary> listBackups() {
    return new BackupStore(services.cluster()).list();
  }

  @Override
  public void deleteBackup(String name) {
    new Backups(services.transactions()).delete(Checks.backupName(name));
  }

  @Override
  public void restore(String name) {
    new Restorer(services.transactions(), Checks.backupName(name)).restore(/* replace= */ false);
  }

  @Override
  public void restoreInPlace(String name) {
    new Restorer(services.transactions(), Checks.backupName(name)).restore(/* replace= */ true);
  }

  @Override
  public List<Finding> diagnose() {
    return new Doctor(services, inspector).examine();
  }

  @Override
  public List<TransactionSummary> listTransactions() {
    return inspector.openTransactions();
  }

  @Override
  public Outcome invalidateTransaction(long id) {
    return services.transactions().host().invalidate(id);
  }

  @Override
  public void createQueue(QueueRef<?> queue) {
    if (!editor.createQueue(queue.name())) {
      throw new AlreadyExistsException("There is already a queue '" + queue.name() + "'.");
    }
  }

  @Override
  public void ensureQueue(QueueRef<?> queue) {
    var _ = editor.createQueue(queue.name());
  }

  @Override
  public List<String> listQueues() {
    return inspector.queueNames();
  }

  @Override
  public QueueDescription describeQueue(QueueRef<?> queue) {
    return inspector.describeQueue(queue.name());
  }

  @Override
  public void limitBacklog(QueueRef<?> queue, long events) {
    checkArgument(events >= 1, "A backlog limit must be 1 or more, not %s.", events);
    BacklogLimit limit = new BacklogLimit(events, inspector.backlogReaches(queue.name(), events));
    editor.edit(queue.name(), anyGroup -> false, edit -> edit.setLimit(limit));
  }

  @Override
  public void removeBacklogLimit(QueueRef<?> queue) {
    editor.edit(queue.name(), anyGroup -> false, edit -> edit.setLimit(BacklogLimit.NONE));
  }

  @Override
  public void setRetention(QueueRef<?> queue, Duration time) {
    long millis = Checks.delay("A retention", time).toMillis();
    editor.edit(queue.name(), _ -> false, edit -> edit.setRetention(millis));
  }

  @Override
  public void purgeQueue(QueueRef<?> queue) {
    editor.edit(queue.name(), _ -> true, edit -> new Rewinder(edit.tx(), edit.before()).purge());
  }

  @Override
  public <T> List<ReceivedEvent<T>> peek(QueueRef<T> queue, BatchLimits limits) {
    return new Peeker(services).kept(queue, limits);
  }

  @Override
  public <T> List<ReceivedEvent<T>> peek(QueueRef<T> queue, String group, BatchLimits limits) {
    return new Peeker(services).next(queue, Checks.groupName(group), null, limits);
  }

  @Override
  public <T> List<ReceivedEvent<T>> peek(
      QueueRef<T> queue, String group, TimeRange times, BatchLimits limits) {
    return new Peeker(services).next(queue, Checks.groupName(group), times, limits);
  }

  @Override
  public Stream<String> subscribers(QueueRef<?> queue, String object) {
    byte[] name = Checks.name("An object", object).getBytes(UTF_8);
    Function<Point, Subscriptions.Step> read =
        from ->
            services
                .transactions()
                .run(tx ->
                    new Subscriptions(tx, services.catalog().queue(tx, queue.name()).id())
                        .walk(name, from, SUBSCRIBERS_PER_READ, Stream.of()));
    return Stream.iterate(
            Optional.of(read.apply(Subscriptions.START)),
            Optional::isPresent,
            step -> step.map(Subscriptions.Step::next).map(read))
        .flatMap(step -> step.orElseThrow().subscribers().stream());
  }

  @Override
  public void dropQueue(QueueRef<?> queue) {
    editor.edit(queue.name(), group -> true, QueueEdit::dropQueue);
  }

  @Override
  public void createGroup(
      QueueRef<?> queue, String group, Routing routing, GroupOption... options) {
    if (createUnlessExists(queue, group, routing, List.of(options)).isPresent()) {
      throw new AlreadyExistsException(
          "Queue '" + queue.name() + "' already has a group '" + group + "'.");
    }
  }

  @Override
  public void ensureGroup(
      QueueRef<?> queue, String group, Routing routing, GroupOption... options) {
    Optional<Partitioning> existing =
        createUnlessExists(queue, group, routing, List.of(options)).map(Group::partitioning);
    if (existing.isPresent()
        && !existing.get().rule().grewFrom(StoredRouting.partitioningOf(routing).rule())) {
      throw new RefusedException(
          "Group '"
              + group
              + "' exists with another routing: it has "
              + new StoredRouting(existing.get())
              + ", and not "
              + routing
              + ".");
    }
  }

  @Override
  public List<GroupSummary> listGroups(QueueRef<?> queue) {
    return services.catalog().current(queue.name()).groups().stream()
        .map(Inspector::summary)
        .toList();
  }

  @Override
  public GroupDescription describeGroup(QueueRef<?> queue, String group) {
    return inspector.describeGroup(queue.name(), Checks.groupName(group));
  }

  @Override
  public boolean isDrained(QueueRef<?> queue, String group) {
    return inspector.isDrained(queue.name(), Checks.groupName(group));
  }

  @Override
  public RoutingAdmin routing(QueueRef<?> queue, String group) {
    return new RoutingDesk(services, queue.name(), group);
  }

  @Override
  public void dropGroup(QueueRef<?> queue, String group) {
    editor.edit(queue.name(), named(group), edit -> edit.dropGroup(group));
  }

  @Override
  public int resizeGroup(QueueRef<?> queue, String group, int partitions) {
    return new RoutingDesk(services, queue.name(), group).resize(partitions);
  }

  @Override
  public void pauseGroup(QueueRef<?> queue, String group) {
    editor.edit(
        queue.name(), anyGroup -> false, edit -> edit.setPaused(Checks.groupName(group), true));
  }

  @Override
  public void resumeGroup(QueueRef<?> queue, String group) {
    editor.edit(
        queue.name(), anyGroup -> false, edit -> edit.setPaused(Checks.groupName(group), false));
  }

  @Override
  public void setRetryPolicy(QueueRef<?> queue, String group, RetryPolicy policy) {
    editor.edit(
        queue.name(),
        _ -> false,
        edit -> edit.setRetries(Checks.groupName(group), Policies.ruleOf(policy)));
  }

  @Override
  public Optional<Instant> rewindGroup(QueueRef<?> queue, String group, Instant time) {
    long firstWriter = firstWriterAt(time);
    return editor.call(
        queue.name(),
        named(group),
        edit -> {
          Rewinder rewinder = new Rewinder(edit.tx(), edit.before());
          rewinder.rewind(group, firstWriter);
          long lastGone = rewinder.floor().readPointer();
          return Optional.of(TransactionIds.timeOf(lastGone))
              .filter(_ -> lastGone >= Math.max(firstWriter, edit.before().id()));
        });
  }

  @Override
  public long countSkippedBy(QueueRef<?> queue, String group, Instant time) {
    return inspector.backlogBefore(queue.name(), Checks.groupName(group), firstWriterAt(time));
  }

  @Override
  public void skipToEnd(QueueRef<?> queue, String group) {
    editor.edit(
        queue.name(), named(group), edit -> new Rewinder(edit.tx(), edit.before()).skipAll(group));
  }

  @Override
  public void createTrigger(Trigger trigger) {
    services.userTables().checkEnabled(trigger.table());
    triggers.create(trigger);
  }

  @Override
  public void dropTrigger(TableName table, QueueRef<?> queue) {
    triggers.drop(table, queue.name());
  }

  @Override
  public List<Trigger> listTriggers() {
    return triggers.list();
  }

  @Override
  public void enableTable(TableName table) {
    services.userTables().enable(table);
  }

  @Override
  public void disableTable(TableName table) {
    for (Trigger trigger : triggers.list()) {
      if (trigger.table().equals(table)) {
        throw new RefusedException(
            "Table "
                + table
                + " has a trigger to queue '"
                + trigger.queue()
                + "', which plain writes would bypass. Drop that first.");
      }
    }
    services.userTables().disable(table);
  }

  @Override
  public List<TableName> listTables() {
    return services.userTables().list();
  }

  /** Returns the group if there was one already. */
  private Optional<Group> createUnlessExists(
      QueueRef<?> queue, String group, Routing routing, List<GroupOption> options) {
    Optional<Group> existing =
        services.catalog().current(queue.name()).findGroup(Checks.groupName(group));
    if (existing.isPresent()) {
      return existing;
    }
    Partitioning asked = StoredRouting.partitioningOf(routing);
    if (triggers.list().stream().anyMatch(trigger -> trigger.queue().equals(queue.name()))) {
      TriggerEditor.checkRoutable(asked, queue.name());
    }
    Partitioning whole = new Partitioning(asked.rule(), 1);
    if (!options.contains(GroupOption.FORCE)) {
      inspector
          .recentMisfit(queue.name(), whole)
          .ifPresent(misfit -> {
            String ending =
                ". That is a recent event of queue '"
                    + queue.name()
                    + "', so its producer would start to fail. Mend that, or force the group.";
            throw StoredRouting.refusalOf(misfit, ending, ending);
          });
    }
    Partitioning partitioning =
        StoredRouting.lacksBounds(asked)
            ? StoredRouting.levelled(
                whole, asked.count(), inspector.loadOfKept(queue.name(), whole))
            : asked;
    Consumer<QueueEdit> create =
        edit -> {
          if (edit.before().findGroup(group).isEmpty()) {
            edit.createGroup(group, partitioning, options.contains(GroupOption.START_AT_END));
          }
        };
    return editor.edit(queue.name(), anyGroup -> false, create).findGroup(group);
  }

  private long firstWriterAt(Instant time) {
    return Math.max(
        1, TransactionIds.firstAt(Comparators.max(inspector.checkPast(time), Instant.EPOCH)));
  }

  private static Predicate<Group> named(String name) {
    Checks.groupName(name);
    return group -> group.name().equals(name);
  }
}
