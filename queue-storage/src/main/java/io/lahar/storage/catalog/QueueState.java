package io.lahar.storage.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.tx.LimitExceededException;
import io.lahar.tx.NotFoundException;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.Snapshot;
import io.lahar.tx.internal.TransactionIds;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * All that the catalog knows of one queue. It is one row, so any two changes to it conflict: a new
 * group that starts at the floor cannot overlap with the raising of that floor.
 *
 * @param id the id of the transaction that created it
 * @param floor the transactions whose events every group has finished, and which may be evicted
 * @param heldUntil transactions with a smaller id do not raise the floor, so that a slow change to
 *     the queue is not starved by housekeeping
 * @param retentionMillis how long after their transactions began finished events are kept
 */
public record QueueState(
    long id,
    String name,
    List<Layout> layouts,
    List<Group> groups,
    Snapshot floor,
    long heldUntil,
    BacklogLimit limit,
    long retentionMillis) {
  public static final int MAX_GROUPS = 1_000;

  /** Over all groups, so that one transaction can delete every cursor. */
  public static final int MAX_PARTITIONS = 65_536;

  private static final int VERSION = 1;

  public static QueueState create(long transactionId, String name, Snapshot now) {
    // Whoever sees the queue sees its first layout, so that one needs no stamp.
    Layout first = Layout.create(transactionId, Partitioning.DEFAULT, List.of()).stamped(0);
    return new QueueState(
        transactionId, name, List.of(first), List.of(), now, 0, BacklogLimit.NONE, 0);
  }

  public Optional<Group> findGroup(String groupName) {
    return groups.stream().filter(group -> group.name().equals(groupName)).findAny();
  }

  public Group group(String groupName) {
    return findGroup(groupName)
        .orElseThrow(
            () -> new NotFoundException("Queue '" + name + "' has no group '" + groupName + "'."));
  }

  public List<Layout> activeLayouts() {
    return layouts.stream().filter(Layout::active).toList();
  }

  /** The layout that producers write for the group. Groups that are partitioned alike share one. */
  public Layout layoutOf(Group group) {
    return activeLayouts().stream()
        .filter(layout -> layout.partitioning().equals(group.partitioning()))
        .findAny()
        .orElseThrow();
  }

  /**
   * The layouts in which a graph group may ever look for its subscribers' copies: a resize can move
   * it to one that exists.
   */
  public List<Layout> layoutsForRelaysOf(Group group) {
    return activeLayouts().stream()
        .filter(layout -> layout.partitioning().rule().equals(group.partitioning().rule()))
        .toList();
  }

  /** Adds a group, or replaces the one of the same name. */
  public QueueState withGroup(long transactionId, Group group) {
    List<Group> changed = new ArrayList<>(groupsExcept(group.name()));
    changed.add(group);
    changed.sort(Comparator.comparing(Group::name));
    if (changed.size() > MAX_GROUPS
        || changed.stream().mapToInt(g -> g.partitioning().count()).sum() > MAX_PARTITIONS) {
      throw new LimitExceededException(
          "A queue may have at most "
              + MAX_GROUPS
              + " groups, with "
              + MAX_PARTITIONS
              + " partitions in all.");
    }
    return withGroups(transactionId, changed);
  }

  public QueueState withoutGroup(long transactionId, String groupName) {
    return withGroups(transactionId, groupsExcept(groupName));
  }

  /** Holds off housekeeping, and the consumers of the chosen groups, until the given id. */
  public QueueState withHold(long until, Predicate<Group> chosen) {
    List<Group> held = groups.stream().map(g -> chosen.test(g) ? g.withHold(until) : g).toList();
    return new QueueState(id, name, layouts, held, floor, until, limit, retentionMillis);
  }

  public QueueState withLimit(BacklogLimit changed) {
    return new QueueState(id, name, layouts, groups, floor, heldUntil, changed, retentionMillis);
  }

  public QueueState withRetention(long millis) {
    return new QueueState(id, name, layouts, groups, floor, heldUntil, limit, millis);
  }

  public QueueState withFloor(Snapshot changed) {
    return new QueueState(id, name, layouts, groups, changed, heldUntil, limit, retentionMillis);
  }

  /** The transactions that are older than the retention, at the time of the given one. */
  public Snapshot expiredAt(long transactionId) {
    return Snapshot.upTo(
        transactionId - TransactionIds.firstAt(Instant.ofEpochMilli(retentionMillis)));
  }

  /**
   * Raises the floor, stamps the layouts that have changed, and retires those that are used up.
   *
   * @param witness a transaction that read this state as committed
   * @param progress that of every partition of every group; with none, the floor stays
   */
  public QueueState tidied(long witness, List<Progress> progress) {
    Snapshot raised =
        progress.stream()
            .map(Progress::finished)
            .reduce(Snapshot::intersect)
            .map(finished -> finished.intersect(expiredAt(witness)).union(floor))
            .orElse(floor);
    List<Layout> live =
        layouts.stream()
            .map(layout -> layout.stamped(witness))
            .filter(layout -> !layout.isWhollyBelow(raised))
            .toList();
    return new QueueState(id, name, live, groups, raised, heldUntil, limit, retentionMillis);
  }

  public byte[] encode() {
    Encoder out = Encoder.ofVersion(VERSION).number(id).text(name);
    floor.writeTo(out.list(layouts, Layout::writeTo).list(groups, Group::writeTo));
    limit.writeTo(out.number(heldUntil));
    return out.number(retentionMillis).finish();
  }

  public static QueueState decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("record of a queue", VERSION, bytes);
    return new QueueState(
        in.number(),
        in.text(),
        in.list(Layout::readFrom),
        in.list(Group::readFrom),
        Snapshot.readFrom(in),
        in.number(),
        BacklogLimit.readFrom(in),
        in.number());
  }

  private List<Group> groupsExcept(String groupName) {
    return groups.stream().filter(group -> !group.name().equals(groupName)).toList();
  }

  // A layout that has been left is never used again, so that it has no gaps.
  private QueueState withGroups(long transactionId, List<Group> changed) {
    Set<Partitioning> needed = new HashSet<>(Lists.transform(changed, Group::partitioning));
    if (needed.isEmpty()) {
      needed.add(Partitioning.DEFAULT);
    }
    List<Layout> arranged = new ArrayList<>();
    for (Layout layout : layouts) {
      boolean kept = layout.active() && needed.remove(layout.partitioning());
      arranged.add(kept ? layout : layout.deactivated());
    }
    if (!needed.isEmpty()) {
      arranged.add(
          Layout.create(
              transactionId, requireNonNull(Iterables.getOnlyElement(needed)), activeLayouts()));
    }
    return new QueueState(
        id,
        name,
        List.copyOf(arranged),
        List.copyOf(changed),
        floor,
        heldUntil,
        limit,
        retentionMillis);
  }
}
