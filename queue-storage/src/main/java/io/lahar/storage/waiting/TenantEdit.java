package io.lahar.storage.waiting;

import com.google.common.collect.Multimaps;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.Topics;
import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.TenantRule;
import io.lahar.storage.pack.EventId;
import io.lahar.tx.internal.client.TransactionScope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Changes to one tenant that reach into its waiting events, within a transaction. */
public final class TenantEdit {
  private final TransactionScope tx;
  private final long queueId;
  private final Group group;
  private final WaitingRoom room;
  private final KeyRange tenant;

  /** The group must be as the transaction has it by now. */
  public TenantEdit(TransactionScope tx, long queueId, Group group, String tenant) {
    this.tx = tx;
    this.queueId = queueId;
    this.group = group;
    this.tenant = TenantRule.rangeOf(tenant);
    room = new WaitingRoom(tx, queueId, group);
  }

  /** Discards what the group has not finished of the tenant's events. Its dead letters stay. */
  public void purge() {
    List<PartitionTake> takes =
        open(progress -> progress.with(KeySet.of(tenant), Cursor.at(tx.snapshot())));
    emptyLines(takes, pending -> {});
    save(takes, pending -> tenant.contains(room.pointOf(pending)));
  }

  /** Shares out the one line that the tenant had, now that a second key orders its events. */
  public void splitLine() {
    List<PartitionTake> takes = open(UnaryOperator.identity());
    Function<Pending, Line> lineOf = pending -> lineAt(takes, room.pointOf(pending));
    Line old = lineAt(takes, tenant.start());
    EventId blocker = old.blocker();
    if (blocker != null) {
      lineOf.apply(new Letters(room).find(blocker).orElseThrow().event()).setBlocker(blocker);
      old.setBlocker(null);
    }
    emptyLines(takes, pending -> lineOf.apply(pending).append(pending));
    save(takes, pending -> false);
  }

  private List<PartitionTake> open(UnaryOperator<Progress> change) {
    List<Progress> progress = new Catalog(tx).progress(group);
    return group.partitioning().all().stream()
        .map(p -> new PartitionTake(room, p, change.apply(progress.get(p))))
        .toList();
  }

  private Line lineAt(List<PartitionTake> takes, Point key) {
    return takes.get(group.partitioning().partitionOf(key)).lines().open(key);
  }

  private void emptyLines(List<PartitionTake> takes, Consumer<Pending> heir) {
    List<Point> keys = new ArrayList<>();
    Lines.forEachKey(room, tenant, keys::add);
    Multimaps.index(keys, group.partitioning()::partitionOf)
        .asMap()
        .forEach((partition, some) -> takes.get(partition).lines().prefetch(some.stream()));
    keys.forEach(key -> lineAt(takes, key).drainTo(heir));
  }

  /** Takes the emptied lines' timers, and the chosen events, off the shelves. */
  private void save(List<PartitionTake> takes, Predicate<Pending> discarded) {
    Timers counted = takes.get(group.partitioning().partitionOf(tenant.start())).timers();
    counted.discard(tenant::contains, discarded);
    for (PartitionTake take : takes) {
      take.timers().forgetEmptyShelves();
      take.save();
    }
    tx.announce(Topics.ofCursors(queueId));
  }
}
