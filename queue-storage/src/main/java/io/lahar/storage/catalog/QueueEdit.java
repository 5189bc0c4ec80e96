package io.lahar.storage.catalog;

import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.TenantRule;
import io.lahar.tx.internal.client.TransactionScope;
import java.util.List;
import java.util.stream.Stream;

/** One change to a queue and its cursors, within a transaction. */
public final class QueueEdit {
  private final TransactionScope tx;
  private final Catalog catalog;
  private final QueueState queue;

  /** The queue must be as the transaction sees it. */
  public QueueEdit(TransactionScope tx, QueueState queue) {
    this.tx = tx;
    this.queue = queue;
    catalog = new Catalog(tx);
  }

  public QueueState before() {
    return queue;
  }

  public TransactionScope tx() {
    return tx;
  }

  public void dropQueue() {
    queue.groups().forEach(this::discardRows);
    Triggers triggers = Triggers.read(tx);
    // Always written, so that a trigger which is made meanwhile conflicts.
    triggers.where(trigger -> !trigger.queue().equals(queue.name())).save(tx);
    new Leftovers(tx, Leftovers.Place.ROUTING).add(Records.prefixOf(queue.id()));
    catalog.delete(queue);
  }

  public void createGroup(String name, Partitioning partitioning, boolean atEnd) {
    // With the floor raised, what the group gets does not depend on when housekeeping last ran.
    QueueState tidied = catalog.tidy(queue);
    Group group = Group.create(tx.id(), name, partitioning);
    catalog.save(tidied.withGroup(tx.id(), group));
    Progress start = Progress.at(KeyRange.ALL, atEnd ? tx.snapshot() : tidied.floor());
    catalog.saveProgress(group, Progress.recut(List.of(start), partitioning));
    tx.announce(Topics.ofCursors(queue.id()));
  }

  public void dropGroup(String name) {
    // If this is the last group, what it has finished must not be kept for the next.
    QueueState tidied = catalog.tidy(queue);
    discardRows(queue.group(name));
    catalog.save(tidied.withoutGroup(tx.id(), name));
    tx.announce(Topics.ofCursors(queue.id()));
  }

  /**
   * Gives a group new bounds, and perhaps a rule that refines its own. Returns the group as it then
   * is.
   */
  @CanIgnoreReturnValue
  public Group repartition(String name, Partitioning partitioning) {
    Group before = queue.group(name);
    Group after = before.repartitioned(tx.id(), partitioning);
    catalog.save(queue.withGroup(tx.id(), after));
    List<Progress> progress = Progress.recut(catalog.progress(before), after.partitioning());
    catalog.deleteProgress(before);
    catalog.saveProgress(after, progress);
    return after;
  }

  public void setLimit(BacklogLimit limit) {
    catalog.save(queue.withLimit(limit));
  }

  public void setPaused(String name, boolean paused) {
    catalog.save(queue.withGroup(tx.id(), queue.group(name).withPaused(paused)));
  }

  public void setRetention(long millis) {
    catalog.save(catalog.tidy(queue).withRetention(millis));
  }

  public void setRetries(String name, RetryRule rule) {
    catalog.save(queue.withGroup(tx.id(), queue.group(name).withRetries(rule)));
  }

  public void setExclusions(String name, Exclusions exclusions) {
    Group group = queue.group(name);
    catalog.save(queue.withGroup(tx.id(), group.withExclusions(exclusions)));
    // A tenant that is resumed has events which no commit will tell the workers of.
    for (String tenant :
        Sets.difference(group.exclusions().pausedTenants(), exclusions.pausedTenants())) {
      tx.announce(Topics.ofEvents(queue.id()));
      group
          .partitioning()
          .overlapping(TenantRule.rangeOf(tenant))
          .forEach(
              partition -> tx.announce(Topics.ofPartition(queue.layoutOf(group).id(), partition)));
    }
  }

  private void discardRows(Group group) {
    catalog.deleteProgress(group);
    Stream.of(Leftovers.Place.values())
        .forEach(place -> new Leftovers(tx, place).add(group.rowPrefix()));
  }
}
