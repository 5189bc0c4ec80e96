package io.lahar.storage.waiting;

import com.google.common.collect.Lists;
import com.google.common.math.LongMath;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.lahar.storage.catalog.Catalog;
import io.lahar.storage.cursor.Meter;
import io.lahar.storage.cursor.Progress;
import io.lahar.storage.cursor.Rota;
import io.lahar.storage.cursor.Shelf;
import io.lahar.storage.keyspace.GraphRule;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.Point;
import io.lahar.storage.keyspace.TenantRule;
import io.lahar.storage.pack.StoredEvent;
import io.lahar.storage.read.Intake;
import io.lahar.storage.read.RangeReader;
import io.lahar.storage.read.Turns;
import io.lahar.storage.traffic.SampleRing;
import io.lahar.tx.internal.Snapshot;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * All that one transaction does to one partition. It takes the events that are due and then those
 * in the stream, sets aside those that must wait, and at the end carries out the fates of those
 * that were not finished.
 */
public final class PartitionTake {
  // Delays are rounded up to this, so that events which are due together share rows.
  private static final long SLOT_MILLIS = 100;
  private static final int KEYS_PER_LOOKUP = 1_000;

  // A flood of events that must wait is noticed after so many.
  private static final int MOST_PASSED_IN_A_TURN = 20_000;

  private final WaitingRoom room;
  private final int partition;
  private final Progress before;
  private final Timers timers;
  private final Lines lines;

  private final Fates fates;
  private final List<Pending> taken = new ArrayList<>();
  private Progress progress;
  private List<StoredEvent> lastArrivals = List.of();

  // The points whose events may be delivered now.
  private KeySet wanted = KeySet.NONE;

  public PartitionTake(WaitingRoom room, int partition, Progress progress) {
    this.room = room;
    this.partition = partition;
    this.progress = progress;
    before = progress;
    timers = new Timers(room, partition, progress.aside().shelves());
    lines = new Lines(room, progress.range(), progress.aside().held());

    fates = new Fates(room, taken);
  }

  public WaitingRoom room() {
    return room;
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

  /** The events to deliver. Their places here name them among the fates. */
  public List<Pending> taken() {
    return Collections.unmodifiableList(taken);
  }

  public Fates fates() {
    return fates;
  }

  /** When a waiting event is next due, once it has been {@linkplain #save saved}. */
  public long nextDueMillis() {
    return timers.nextDueMillis();
  }

  /** Whether the stream has nothing more for what was asked. */
  public boolean isCaughtUp() {
    return progress.hasReached(room.tx.snapshot(), wanted);
  }

  /**
   * Takes what is due by the given time, and then new events, at those of the points that are not
   * paused.
   */
  public void fill(RangeReader stream, KeySet points, Intake intake, long dueByMillis) {
    KeySet unpaused = room.group.unpaused(points);
    timers.want(unpaused);
    wanted = unpaused.within(progress.range());
    boolean hasTenants = room.rule() instanceof TenantRule;
    boolean takesTurns = hasTenants || room.rule() instanceof GraphRule;
    // Floods and fan-outs may be in lines. New events cannot overtake a line, but they could a due
    // delay.
    if (takesTurns && !progress.rota().floodIsNext() && !timers.hasDelaysDue(dueByMillis)) {
      takeNew(stream, intake, dueByMillis);
      var unused = takeDue(intake, dueByMillis);
    } else if (takeDue(intake, dueByMillis)) {
      takeNew(stream, intake, dueByMillis);
    }
    if (takesTurns) {
      boolean hasMore = intake.isFull() || room.isWornOut() || !isCaughtUp();
      progress =
          progress.with(
              hasMore
                  ? Turns.next(
                      progress,
                      wanted,
                      hasTenants ? Lists.transform(lastArrivals, room.rule()::pointOf) : List.of())
                  : Rota.NONE);
    }
    // Points that nobody reads would otherwise hold the floor even with no events, and never join
    // again.
    if (isCaughtUp() && !wanted.encloses(progress.range())) {
      progress =
          stream.skip(progress, KeySet.of(progress.range()).minus(wanted), room.tx.snapshot());
    }
  }

  /** Writes the partition's new state. Call it once, last. */
  public void save() {
    fates.carryOut(partition, lines, timers);
    Meter meter =
        new SampleRing(room.tx, room.group)
            .record(partition, progress.meter(), Lists.transform(taken, Pending::event));
    progress = progress.with(lines.save(before.aside(), timers)).with(meter);
    new Catalog(room.tx).saveProgress(room.group, partition, progress);
  }

  /** Frees the keys that dead letters hold. A replayed letter that held its key goes first. */
  void release(List<Letter> letters, boolean replay) {
    prefetchLines(Lists.transform(letters, Letter::event));
    for (Letter letter : letters) {
      Pending again =
          new Pending(
              letter.event().event(), room.tx.id(), room.tx.beganMillis(), Attempts.NONE, null);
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
        next != null && next.dueMillis() <= dueByMillis && !room.isWornOut();
        next = line.peek()) {
      if (room.hasExpired(next)) {
        line.remove();
      } else if (!wanted.contains(room.pointOf(next))) {
        line.park();
        return;
      } else if (intake.checkRoomFor(next.event())) {
        line.remove();
        if (!deliver(next, intake, List.of())) {
          return;
        }
      } else {
        return;
      }
    }
  }

  /** Returns whether it has dealt with all of the timer's events that are this partition's. */
  private boolean takeFrom(Timers.Due timer, Intake intake) {
    List<Pending> events = timer.content().events();
    prefetchLines(events);
    List<Pending> left = new ArrayList<>();
    boolean finished = true;
    for (int i = 0; i < events.size(); i++) {
      Pending pending = events.get(i);
      Point point = room.pointOf(pending);
      boolean own = timer.shelf().range().contains(point);
      if (own && finished && !room.hasExpired(pending) && !joinsLine(pending)) {
        if (wanted.contains(point)) {
          finished = offer(events, i, intake);
        } else {
          park(pending);
        }
      }
      if (!own || !finished) {
        left.add(pending);
      }
    }
    timers.pass(timer, left, finished);
    return finished;
  }

  private void takeNew(RangeReader stream, Intake intake, long dueByMillis) {
    Snapshot now = room.tx.snapshot();
    long left =
        room.rule() instanceof TenantRule
            ? Math.max(MOST_PASSED_IN_A_TURN, intake.eventsLeft())
            : Long.MAX_VALUE;
    for (Intake read = intake.lookingAhead();
        left > 0 && !intake.isFull() && !room.isWornOut() && !isCaughtUp();
        read = intake.lookingFurtherThan(read)) {
      Progress after = Turns.take(stream, progress, wanted, now, read);
      int used = admit(read.events(), intake, dueByMillis);
      left -= used;
      lastArrivals = used == 0 ? lastArrivals : read.events().subList(0, used);
      if (used == read.events().size()) {
        progress = after;
      } else if (used > 0) {
        progress = Turns.take(stream, progress, wanted, now, Intake.ofIds(used));
      }
      if (read.isFull() && !intake.events().isEmpty()) {
        intake.refuse();
      }
    }
  }

  /** Delivers or sets aside each event until one does not fit, and returns how many that were. */
  private int admit(List<StoredEvent> events, Intake intake, long dueByMillis) {
    int used = 0;
    for (List<StoredEvent> some : Lists.partition(events, KEYS_PER_LOOKUP)) {
      List<Pending> arrivals = some.stream().map(this::arriving).toList();
      prefetchLines(arrivals);
      for (int i = 0; i < arrivals.size(); i++) {
        Pending pending = arrivals.get(i);
        if (room.isWornOut()) {
          return used;
        } else if (pending.dueMillis() > dueByMillis) {
          timers.add(Shelf.Kind.DELAYS, pending);
        } else if (!joinsLine(pending) && !offer(arrivals, i, intake)) {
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
    return new Pending(
        event, room.group.epoch(), dueMillis, Attempts.NONE, room.fanOut.startOf(event));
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

  /** For an event that is due, but that this take may not deliver. */
  private void park(Pending pending) {
    Point key = room.keyOf(pending);
    if (key == null) {
      timers.park(pending);
    } else {
      lines.open(key).append(pending);
      lines.open(key).park();
    }
  }

  /** Returns false, and leaves the event alone, if there is no room for it. */
  private boolean offer(List<Pending> events, int index, Intake intake) {
    Pending pending = events.get(index);
    if (room.fanOut.isWornOut() || !intake.checkRoomFor(pending.event())) {
      return false;
    }
    deliver(
        pending,
        intake,
        pending.fanOutFrom() == null ? List.of() : events.subList(index, events.size()));
    return true;
  }

  /**
   * Returns false if its fan-out needs more steps, for which it then waits at the front of its
   * line.
   */
  @CanIgnoreReturnValue
  private boolean deliver(Pending pending, Intake intake, List<Pending> upcoming) {
    Pending next = room.fanOut.advance(pending, intake.maxEvents(), upcoming);
    if (next.fanOutFrom() != null) {
      lines.open(room.pointOf(next)).putBack(List.of(next));
      return false;
    }
    taken.add(next);
    return intake.offer(next.event());
  }
}
