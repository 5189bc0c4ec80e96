package io.lahar.storage.read;

import io.lahar.storage.catalog.Group;
import io.lahar.storage.catalog.Layout;
import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.keyspace.TimeRule;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.Readership;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads ranges of one group's key space, in the order of event ids.
 *
 * <p>Usually a range is one partition of the group's own layout, and a read is one scan. Events
 * from before that layout was complete lie in other layouts, perhaps in several; then the read
 * merges every stored partition that can hold them, and takes each event once.
 */
public final class RangeReader {
  // A range that covers more partitions of an old layout is read a piece at a time, or each batch
  // would scan them all. Up to the usual number, a group of one partition keeps the order of ids.
  private static final int MOST_PARTITIONS_MERGED = Partitioning.DEFAULT.count();

  private final PackScanner scanner;
  private final Occupancy occupancy;
  private final List<Layout> layouts;
  private final Layout home;
  private final Readership readership;
  private final KeySet expired;
  private final InvalidList invalid;

  /**
   * The layouts, the group, the time and the invalid list must be those of the reading transaction.
   */
  public RangeReader(
      PackScanner scanner,
      Occupancy occupancy,
      List<Layout> layouts,
      Layout home,
      Group group,
      long nowMillis,
      InvalidList invalid) {
    this.occupancy = occupancy;
    this.scanner = scanner;
    this.layouts = layouts;
    this.home = home;
    this.invalid = invalid;
    readership = group.readership();
    expired = group.expiredAt(nowMillis);
  }

  /** Fills the intake from a partition, up to the snapshot, and returns the progress after that. */
  public Progress take(Progress from, Snapshot now, Intake intake) {
    return take(from, KeySet.ALL, now, intake);
  }

  /**
   * As {@link #take(Progress, Snapshot, Intake)}, but leaves the cursors of other points where they
   * are.
   */
  public Progress take(Progress from, KeySet points, Snapshot now, Intake intake) {
    Progress progress = from;
    while (!intake.isFull() && !progress.hasReached(now, points)) {
      // All cursors go to one goal before any takes the next, and so they join.
      List<Cursor> cursors = progress.cursorsOf(points);
      Snapshot goal = goalOf(cursors, now);
      Cursor lagging =
          cursors.stream().filter(next -> !next.equals(Cursor.at(goal))).findFirst().orElseThrow();
      progress =
          advance(
              progress,
              progress.pointsAt(lagging, points),
              lagging.isAtRest() ? lagging.towards(goal) : lagging,
              EventId.END,
              intake);
    }
    return progress;
  }

  /** Moves each cursor of the points up to its next event, and so past those that have expired. */
  public Progress skip(Progress from, KeySet points, Snapshot now) {
    Progress progress = from;
    for (Cursor cursor : from.cursorsOf(points)) {
      progress = take(progress, from.pointsAt(cursor, points), now, Intake.ofNothing());
    }
    return progress;
  }

  /** The events that a take would get. */
  public List<StoredEvent> next(Progress from, KeySet points, Snapshot now, Intake intake) {
    var unused = take(from, points, now, intake);
    return intake.events();
  }

  /**
   * Reads what the points have left behind the leader, and no further. So they end up at its
   * cursor.
   */
  Progress follow(Progress from, KeySet points, Cursor leader, Intake intake) {
    Progress progress = from;
    while (!intake.isFull()) {
      Cursor lagging =
          progress.cursorsOf(points).stream()
              .filter(next -> next.isBehind(leader))
              .findFirst()
              .orElse(null);
      if (lagging == null) {
        break;
      }
      Cursor cursor =
          lagging.isAtRest()
              ? lagging.towards(
                  lagging.done().equals(leader.done()) ? leader.target() : leader.done())
              : lagging;
      progress =
          advance(
              progress,
              progress.pointsAt(lagging, points),
              cursor,
              cursor.sharesWindowWith(leader) ? leader.position() : EventId.END,
              intake);
    }
    return progress;
  }

  /**
   * What may lie in other layouts gets a window of its own, so that later ones are a plain scan.
   */
  private Snapshot goalOf(List<Cursor> cursors, Snapshot now) {
    Snapshot target = cursors.stream().map(Cursor::target).reduce(Snapshot::union).orElseThrow();
    if (!cursors.equals(List.of(Cursor.at(target)))) {
      return target;
    }
    Snapshot older = target.union(now.intersect(Snapshot.upTo(home.completeAfter())));
    return older.equals(target) ? now : older;
  }

  private Progress advance(
      Progress progress, KeySet points, Cursor cursor, EventId until, Intake intake) {
    KeySet piece = firstPieceOf(points, cursor);
    return progress.with(piece, read(piece.minus(expired), cursor, until, intake));
  }

  private KeySet firstPieceOf(KeySet points, Cursor cursor) {
    KeySet piece = points;
    for (Layout layout : layouts) {
      Partitioning stored = layout.partitioning();
      int beyond = stored.partitionOf(points.first()) + MOST_PARTITIONS_MERGED;
      if (beyond < stored.count() && isAligned(layout) && isNeeded(layout, cursor)) {
        piece = piece.within(new KeyRange(Point.FIRST, stored.rangeOf(beyond).start()));
      }
    }
    return piece;
  }

  private Cursor read(KeySet points, Cursor from, EventId until, Intake intake) {
    PriorityQueue<Lane> lanes = new PriorityQueue<>(Comparator.comparing(Lane::head));
    layouts.forEach(layout -> lanes.addAll(lanesOf(layout, points, from)));
    IdSet invalidInWindow = lanes.isEmpty() ? IdSet.EMPTY : invalidIn(from);
    EventId position = from.position();
    while (!lanes.isEmpty()) {
      if (intake.isFull()) {
        return from.after(position);
      }
      Lane lane = lanes.remove();
      EventId head = lane.head();
      StoredEvent event = lane.poll();
      if (event == null) {
        boolean isNext = lane.isStarted() && head.isAfter(position);
        int scans = 1 + (int) lanes.stream().filter(other -> other.mayHold(head.writer())).count();
        Quota quota = intake.quota(scans, isNext);
        boolean fetched =
            lane.fetch(
                scanner, from.after(position), until, invalidInWindow, quota, intake.detail());
        if (!fetched && isNext && lane.hasMore() && lane.head().equals(head)) {
          intake.refuse();
        }
      } else if (head.isAfter(position)) {
        if (!intake.offer(event)) {
          return from.after(head.predecessor());
        }
        position = head;
      }
      if (lane.hasMore()) {
        lanes.add(lane);
      }
    }
    return until.equals(EventId.END) ? from.arrived() : from.after(until);
  }

  private List<Lane> lanesOf(Layout layout, KeySet points, Cursor cursor) {
    if (points.isEmpty() || !isNeeded(layout, cursor)) {
      return List.of();
    }
    Partitioning stored = layout.partitioning();
    boolean aligned = isAligned(layout);
    long lastWriter = lastWriterIn(layout, cursor);
    Stream<StoredPartition> partitions =
        aligned
            ? points.ranges().stream()
                .flatMapToInt(stored::overlapping)
                .distinct()
                .boxed()
                .flatMap(layout::stripesOf)
            : occupancy.partitionsOf(layout, cursor, lastWriter, scanner).stream();
    RoutingRule rule = home.partitioning().rule();
    Optional<TimeRule.Buckets> buckets =
        aligned && rule instanceof TimeRule time ? time.bucketsOf(points) : Optional.empty();
    return partitions
        .map(partition -> {
          boolean asStored =
              !rule.makesCopies()
                  && !stored.rule().makesCopies()
                  && points.encloses(
                      aligned ? stored.rangeOf(partition.partition()) : KeyRange.ALL);
          return new Lane(
              partition,
              lastWriter,
              asStored ? null : new KeyFilter(rule, points, readership),
              from ->
                  buckets
                      .map(wanted -> occupancy.writersOf(partition, wanted, cursor, from, scanner))
                      .orElse(Shortlist.OPEN));
        })
        .toList();
  }

  private boolean isAligned(Layout layout) {
    return layout.id() == home.id()
        || home.partitioning().rule().refines(layout.partitioning().rule());
  }

  private boolean isNeeded(Layout layout, Cursor cursor) {
    return Math.max(cursor.firstWriter(), layout.id()) <= lastWriterIn(layout, cursor);
  }

  /**
   * Later writers' events are past the window, or are found in a layout that is cheaper to read.
   */
  private long lastWriterIn(Layout layout, Cursor cursor) {
    long last = Math.min(layout.lastWriter(), cursor.target().readPointer());
    return layout.id() == home.id()
        ? last
        : Math.min(last, isAligned(layout) ? home.completeAfter() : home.ruleCompleteAfter());
  }

  private IdSet invalidIn(Cursor cursor) {
    IdSet ids = invalid.ids();
    return IdSet.of(
        IntStream.range(ids.countBelow(cursor.firstWriter()), ids.size())
            .mapToLong(ids::get)
            .filter(cursor::inWindow));
  }
}
