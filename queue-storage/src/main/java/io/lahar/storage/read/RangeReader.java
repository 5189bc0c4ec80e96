package io.lahar.storage.read;

import io.lahar.storage.catalog.Layout;
import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.RoutingRule;
import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.tx.internal.IdSet;
import io.lahar.tx.internal.InvalidList;
import io.lahar.tx.internal.Snapshot;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.IntStream;

/**
 * Reads ranges of one group's key space, in the order of event ids.
 *
 * <p>Usually a range is one partition of the group's own layout, and a read is one scan. Events
 * from before that layout was complete lie in other layouts, perhaps in several; then the read
 * merges every stored partition that can hold them, and takes each event once.
 */
public final class RangeReader {
  private final PackScanner scanner;
  private final List<Layout> layouts;
  private final Layout home;
  private final InvalidList invalid;

  /** The layouts and the invalid list must be those of the reading transaction. */
  public RangeReader(PackScanner scanner, List<Layout> layouts, Layout home, InvalidList invalid) {
    this.scanner = scanner;
    this.layouts = layouts;
    this.home = home;
    this.invalid = invalid;
  }

  /** Fills the intake from a partition, up to the snapshot, and returns the progress after that. */
  public Progress take(Progress progress, Snapshot now, Intake intake) {
    List<Progress.Span> spans = new ArrayList<>(progress.spans());
    // The span that is furthest behind goes first, so that a busy one starves no other.
    spans.sort(Comparator.comparingLong(span -> span.cursor().finished().readPointer()));
    spans.replaceAll(span -> new Progress.Span(span.range(), advance(span, now, intake)));
    spans.sort(Comparator.comparing(span -> span.range().start()));
    return new Progress(spans);
  }

  private Cursor advance(Progress.Span span, Snapshot now, Intake intake) {
    Cursor cursor = read(span.range(), span.cursor(), intake);
    return cursor.isAtRest() && !intake.isFull()
        ? read(span.range(), cursor.towards(now), intake)
        : cursor;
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
    long lastNeeded =
        layout.equals(home)
            ? Layout.UNBOUNDED
            : Math.min(layout.lastWriter(), home.completeAfter());
    long lastWriter = Math.min(lastNeeded, cursor.target().readPointer());
    if (Math.max(cursor.firstWriter(), layout.id()) > lastWriter) {
      return List.of();
    }
    Partitioning stored = layout.partitioning();
    RoutingRule rule = home.partitioning().rule();
    boolean aligned = stored.rule().equals(rule);
    return stored
        .overlapping(aligned ? range : KeyRange.ALL)
        .mapToObj(
            partition -> {
              boolean whole = range.encloses(aligned ? stored.rangeOf(partition) : KeyRange.ALL);
              KeyFilter keys = whole ? null : new KeyFilter(rule, range);
              return new Lane(new StoredPartition(layout.id(), partition), lastWriter, keys);
            })
        .toList();
  }

  private IdSet invalidIn(Cursor cursor) {
    IdSet ids = invalid.ids();
    return IdSet.of(
        IntStream.range(ids.countBelow(cursor.firstWriter()), ids.size())
            .mapToLong(ids::get)
            .filter(cursor::inWindow));
  }
}
