package io.lahar.storage.waiting;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.common.math.LongMath;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.cursor.Shelf;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.read.Intake;
import io.lahar.storage.read.RangeReader;
import io.lahar.tx.internal.Snapshot;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that one transaction does to one partition. It takes the events that are due and then those
 * in the stream, sets aside those that must wait, and at the end carries out the fates of those
 * that were not finished.
 */
public final class PartitionTake {
  // Delays are rounded up to this, so that events which are due together share rows.
  private static final long SLOT_MILLIS = 100;
  private static final int KEYS_PER_LOOKUP = 1_000;
  private static final int MOST_EVENTS_PER_SKIP = 20_000;

  private final WaitingRoom room;
  private final int partition;
  private final Progress before;
  private final Timers timers;
  private final Lines lines;
  private final List<Pending> taken = new ArrayList<>();
  private final Map<Integer, Fate> fates = new HashMap<>();
  private final Map<Point, Integer> stoppedAt = new HashMap<>();
  private Progress progress;

  public PartitionTake(WaitingRoom room, int partition, Progress progress) {
    this.room = room;
    this.partition = partition;
    this.progress = progress;
    before = progress;
    timers = new Timers(room, partition, progress.aside().shelves());
    lines = new Lines(room, room.group.partitioning().rangeOf(partition), progress.aside().held());
  }

  public int partition() {
    return partition;
  }

  /** The progress as the transaction found it. */
  public Progress before() {
    return before;
  }

  /** The progress so far. What it has aside is up to date only after {@link #save}. */
  public Progress progress() {
    return progress;
  }

  /** The events to deliver. Their places here name them in the other methods. */
  public List<Pending> taken() {
    return Collections.unmodifiableList(taken);
  }

  /** Takes what is due by the given time, and then new events. */
  public void fill(RangeReader stream, Intake intake, long dueByMillis) {
    if (takeDue(intake, dueByMillis)) {
      takeNew(stream, intake, dueByMillis);
    }
  }

  public Optional<Point> keyOf(int place) {
    return Optional.ofNullable(room.keyOf(taken.get(place)));
  }

  public Optional<Fate> fateOf(int place) {
    return Optional.ofNullable(fates.get(place));
  }

  public boolean hasFates() {
    return !fates.isEmpty();
  }

  public void decide(int place, Fate fate) {
    fates.put(place, fate);
    Point key = keyStoppedBy(fate);
    if (key != null) {
      stoppedAt.merge(key, place, Math::min);
    }
  }

  /** Whether an earlier event of its key will wait, so that it must too. */
  public boolean isHeldBack(int place) {
    return !stoppedAt.isEmpty()
        && stoppedAt.getOrDefault(room.keyOf(taken.get(place)), place) < place;
  }

  /** Whether the commit is going to finish it. */
  public boolean finishes(int place) {
    return fates.isEmpty() || (!fates.containsKey(place) && !isHeldBack(place));
  }

  /** Writes the partition's new state. Call it once, last. */
  public void save() {
    if (hasFates()) {
      carryOutFates();
    }
    progress = progress.withAside(lines.save(before.aside(), timers));
    new Catalog(room.tx).saveProgress(room.group, partition, progress);
  }

  /** Frees the keys that dead letters hold. A replayed letter that held its key goes first. */
  void release(List<Letter> letters, boolean replay) {
    prefetchLines(Lists.transform(letters, Letter::event));
    for (Letter letter : letters) {
      Pending again =
          new Pending(letter.event().event(), room.tx.id(), room.nowMillis(), Attempts.NONE);
      Point key = room.keyOf(again);
      if (key != null && lines.holds(key) && letter.id().equals(lines.open(key).blocker())) {
        lines.open(key).setBlocker(null);
        lines.open(key).putBack(replay ? List.of(again) : List.of());
      } else if (replay) {
        timers.add(Shelf.Kind.RETRIES, again);
      }
    }
  }

  Timers timers() {
    return timers;
  }

  Lines lines() {
    return lines;
  }

  /** Returns whether nothing that is due is left, so that no newer event would overtake one. */
  private boolean takeDue(Intake intake, long dueByMillis) {
    for (List<Timers.Due> page = timers.nextDue(dueByMillis);
        !page.isEmpty();
        page = timers.nextDue(dueByMillis)) {
      KeyRange range = page.get(0).shelf().range();
      lines.prefetch(
          page.stream()
              .map(timer -> timer.content().line())
              .filter(key -> key != null && range.contains(key))
              .limit(intake.eventsLeft()));
      for (Timers.Due timer : page) {
        if (intake.isFull() || room.isWornOut()) {
          return false;
        }
        Point key = timer.content().line();
        if (key != null && range.contains(key)) {
          timers.clear(timer);
          takeFrom(lines.open(key), intake, dueByMillis);
        } else if (!takeFrom(timer, intake)) {
          return false;
        }
      }
    }
    return true;
  }

  private void takeFrom(Line line, Intake intake, long dueByMillis) {
    line.onTimerCleared();
    for (Pending next = line.peek();
        next != null && next.dueMillis() <= dueByMillis && deliver(next, intake);
        next = line.peek()) {
      line.remove();
    }
  }

  /** Returns whether it has dealt with all of the timer's events that are this partition's. */
  private boolean takeFrom(Timers.Due timer, Intake intake) {
    prefetchLines(timer.content().events());
    List<Pending> left = new ArrayList<>();
    boolean finished = true;
    for (Pending pending : timer.content().events()) {
      boolean own = timer.shelf().range().contains(room.pointOf(pending));
      if (own && finished) {
        finished = joinsLine(pending) || deliver(pending, intake);
      }
      if (!own || !finished) {
        left.add(pending);
      }
    }
    timers.pass(timer, left, finished);
    return finished;
  }

  // A stretch of events that all have to wait is passed in growing steps.
  private void takeNew(RangeReader stream, Intake intake, long dueByMillis) {
    Snapshot now = room.tx.snapshot();
    int step = intake.eventsLeft();
    while (!intake.isFull() && !room.isWornOut() && !progress.hasReached(now)) {
      Intake read = intake.lookingAhead(step);
      Progress after = stream.take(progress, now, read);
      int used = admit(read.events(), intake, dueByMillis);
      if (used == read.events().size()) {
        progress = after;
      } else if (used > 0) {
        progress = stream.take(progress, now, Intake.ofIds(used));
      }
      if (read.isFull() && !intake.events().isEmpty()) {
        intake.refuse();
      }
      step = Math.min(8 * step, MOST_EVENTS_PER_SKIP);
    }
  }

  /** Delivers or sets aside each event until one does not fit, and returns how many that were. */
  private int admit(List<StoredEvent> events, Intake intake, long dueByMillis) {
    int used = 0;
    for (List<StoredEvent> some : Lists.partition(events, KEYS_PER_LOOKUP)) {
      List<Pending> arrivals = some.stream().map(this::arriving).toList();
      prefetchLines(arrivals);
      for (Pending pending : arrivals) {
        if (room.isWornOut()) {
          return used;
        } else if (pending.dueMillis() > dueByMillis) {
          timers.add(Shelf.Kind.DELAYS, pending);
        } else if (!joinsLine(pending) && !deliver(pending, intake)) {
          return used;
        }
        used++;
      }
    }
    return used;
  }

  private Pending arriving(StoredEvent event) {
    long dueMillis =
        LongMath.divide(event.dueMillis(), SLOT_MILLIS, RoundingMode.CEILING) * SLOT_MILLIS;
    return new Pending(event, room.group.epoch(), dueMillis, Attempts.NONE);
  }

  private void prefetchLines(List<Pending> events) {
    if (lines.mayHoldAnyKey()) {
      lines.prefetch(events.stream().map(room::keyOf).filter(Objects::nonNull));
    }
  }

  private boolean joinsLine(Pending pending) {
    Point key = lines.mayHoldAnyKey() ? room.keyOf(pending) : null;
    if (key == null || !lines.holds(key)) {
      return false;
    }
    lines.open(key).append(pending);
    return true;
  }

  private boolean deliver(Pending pending, Intake intake) {
    boolean fits = intake.offer(pending.event());
    if (fits) {
      taken.add(pending);
    }
    return fits;
  }

  private void carryOutFates() {
    lines.prefetch(stoppedAt.keySet().stream());
    ListMultimap<Point, Pending> returned =
        MultimapBuilder.linkedHashKeys().arrayListValues().build();
    for (int place = 0; place < taken.size(); place++) {
      Fate fate = fates.get(place);
      Point stopped = fate == null ? null : keyStoppedBy(fate);
      if (fate != null && fate.dies()) {
        new Letters(room).add(new Letter(fate.event(), partition, room.tx.id()));
        if (stopped != null && !isHeldBack(place)) {
          lines.open(stopped).setBlocker(fate.event().event().id());
        }
      } else if (stopped != null || isHeldBack(place)) {
        returned.put(keyOf(place).orElseThrow(), fate == null ? taken.get(place) : fate.event());
      } else if (fate != null) {
        timers.add(Shelf.Kind.RETRIES, fate.event());
      }
    }
    Multimaps.asMap(returned).forEach((key, events) -> lines.open(key).putBack(events));
  }

  private @Nullable Point keyStoppedBy(Fate fate) {
    return switch (room.group.retries().laterEvents()) {
      case OVERTAKE -> null;
      case WAIT -> fate.dies() ? null : room.keyOf(fate.event());
      case HOLD -> room.keyOf(fate.event());
    };
  }
}
