package io.lahar.storage.read;

import io.lahar.storage.catalog.Layout;
import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.Snapshot;
import java.util.Comparator;
import java.util.List;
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
  private final InvalidList invalid;

  /** The layouts and the invalid list must be those of the reading transaction. */
  public RangeReader(
      PackScanner scanner,
      Occupancy occupancy,
      List<Layout> layouts,
      Layout home,
      InvalidList invalid) {
    this.occupancy = occupancy;
    this.scanner = scanner;
    this.layouts = layouts;
    this.home = home;
    this.invalid = invalid;
  }

  /** Fills the intake from a partition, up to the snapshot, and returns the progress after that. */
  public Progress take(Progress from, Snapshot now, Intake intake) {
    Progress progress = from;
    while (!intake.isFull() && !progress.hasReached(now)) {
      // All spans go to one goal before any takes the next, and so they join.
      Snapshot goal = goalOf(progress, now);
      Progress.Span span =
          progress.spans().stream()
              .filter(next -> !next.cursor().equals(Cursor.at(goal)))
              .findFirst()
              .orElseThrow();
      Cursor cursor = span.cursor().isAtRest() ? span.cursor().towards(goal) : span.cursor();
      KeyRange piece = firstPieceOf(span.range(), cursor);
      progress = progress.with(piece, read(piece, cursor, intake));
    }
    return progress;
  }

  /**
   * What may lie in other layouts gets a window of its own, so that later ones are a plain scan.
   */
  private Snapshot goalOf(Progress progress, Snapshot now) {
    Snapshot target = progress.furthestTarget();
    if (!progress.hasReached(target)) {
      return target;
    }
    Snapshot older = target.union(now.intersect(Snapshot.upTo(home.completeAfter())));
    return older.equals(target) ? now : older;
  }

  private KeyRange firstPieceOf(KeyRange range, Cursor cursor) {
    KeyRange piece = range;
    for (Layout layout : layouts) {
      Partitioning stored = layout.partitioning();
      int beyond = stored.partitionOf(range.start()) + MOST_PARTITIONS_MERGED;
      if (beyond < stored.count() && isAligned(layout) && isNeeded(layout, cursor)) {
        piece = piece.intersect(new KeyRange(Point.FIRST, stored.rangeOf(beyond).start()));
      }
    }
    return piece;
  }

  private Cursor read(KeyRange range, Cursor from, Intake intake) {
    PriorityQueue<Lane> lanes = new PriorityQueue<>(Comparator.comparing(Lane::head));
    layouts.forEach(layout -> lanes.addAll(lanesOf(layout, range, from)));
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
            lane.fetch(scanner, from.after(position), invalidInWindow, quota, intake.idsOnly());
        if (!fetched && isNext && lane.hasMore() && lane.head().equals(head)) {
          intake.refuse();
        }
      } else if (head.isAfter(position)) {
        if (!intake.offer(event)) {
          return from.after(position);
        }
        position = head;
      }
      if (lane.hasMore()) {
        lanes.add(lane);
      }
    }
    return from.arrived();
  }

  private List<Lane> lanesOf(Layout layout, KeyRange range, Cursor cursor) {
    if (!isNeeded(layout, cursor)) {
      return List.of();
    }
    Partitioning stored = layout.partitioning();
    boolean aligned = isAligned(layout);
    long lastWriter = lastWriterIn(layout, cursor);
    Stream<Integer> partitions =
        aligned
            ? stored.overlapping(range).boxed()
            : occupancy.of(layout, cursor, lastWriter, scanner).stream();
    return partitions
        .map(partition -> {
          boolean whole = range.encloses(aligned ? stored.rangeOf(partition) : KeyRange.ALL);
          KeyFilter keys = whole ? null : new KeyFilter(home.partitioning().rule(), range);
          return new Lane(new StoredPartition(layout.id(), partition), lastWriter, keys);
        })
        .toList();
  }

  private boolean isAligned(Layout layout) {
    return layout.partitioning().rule().equals(home.partitioning().rule());
  }

  private boolean isNeeded(Layout layout, Cursor cursor) {
    return Math.max(cursor.firstWriter(), layout.id()) <= lastWriterIn(layout, cursor);
  }

  /**
   * Later writers' events are past the window, or are found in a layout that is cheaper to read.
   */
  private long lastWriterIn(Layout layout, Cursor cursor) {
    long last = Math.min(layout.lastWriter(), cursor.target().readPointer());
    return layout.equals(home)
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
