package io.lahar.storage.waiting;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import io.lahar.storage.catalog.Records;
import io.lahar.storage.cursor.Aside;
import io.lahar.storage.cursor.HeldKeys;
import io.lahar.storage.cursor.Shelf;
import io.lahar.storage.cursor.TimerId;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.Point;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Result;
import org.jspecify.annotations.Nullable;

/** One partition's timers, in one transaction. */
final class Timers {
  private static final int PAGE_ROWS = 256;
  private static final int PAGE_BYTES = 1 << 20;
  private static final int MOST_BUFFERED_BYTES = 4 << 20;

  /**
   * A timer that is due.
   *
   * @param next no later timer of its shelf comes before this; null if there is none
   */
  record Due(Shelf shelf, TimerId id, TimerRecord content, @Nullable TimerId next) {}

  private record Slot(Shelf.Kind kind, long dueMillis) {}

  private final WaitingRoom room;
  private final int partition;
  private final List<Shelf> shelves;
  private final Map<Slot, List<Pending>> buffered = new LinkedHashMap<>();
  private long bufferedBytes;
  private Supplier<Long> wanted = () -> 0L;
  private int counter;
  private long retriesAdded;
  private long delaysAdded;

  Timers(WaitingRoom room, int partition, List<Shelf> shelves) {
    this.room = room;
    this.partition = partition;
    this.shelves = new ArrayList<>(shelves);
  }

  void add(Shelf.Kind kind, Pending pending) {
    buffered.computeIfAbsent(new Slot(kind, pending.dueMillis()), this::newSlot).add(pending);
    count(kind, 1);
    bufferedBytes += pending.sizeBytes();
    if (bufferedBytes >= MOST_BUFFERED_BYTES) {
      flush();
    }
  }

  void wake(Point line, long dueMillis) {
    set(new Slot(Shelf.Kind.RETRIES, dueMillis), new TimerRecord(line, List.of()));
  }

  /** Says which points the take wants, and so which parked timers are due for it. */
  void want(KeySet points) {
    wanted = Suppliers.memoize(points::fingerprint);
  }

  void park(Point line) {
    set(new Slot(Shelf.Kind.PARKED, room.tx.beganMillis()), new TimerRecord(line, List.of()));
  }

  void park(Pending pending) {
    add(Shelf.Kind.PARKED, pending.with(room.tx.beganMillis(), pending.attempts()));
  }

  /** No timer is due before this time. */
  long nextDueMillis() {
    return awake().mapToLong(shelf -> shelf.first().dueMillis()).min().orElse(Long.MAX_VALUE);
  }

  boolean hasDelaysDue(long nowMillis) {
    return shelves.stream()
        .anyMatch(shelf ->
            shelf.name().kind() == Shelf.Kind.DELAYS && shelf.first().dueMillis() <= nowMillis);
  }

  /** Takes lines' timers and events off the shelves of the whole group, and counts that here. */
  void discard(Predicate<Point> lines, Predicate<Pending> events) {
    forEachOf(
        room,
        (kind, row) -> {
          TimerRecord timer = TimerRecord.decode(row.value());
          List<Pending> left = timer.events().stream().filter(events.negate()).toList();
          if (timer.line() != null && lines.test(timer.line())) {
            room.rows.delete(row.getRow());
          } else {
            rewrite(row.getRow(), kind, timer, left);
          }
        });
  }

  void forgetEmptyShelves() {
    for (Shelf shelf : List.copyOf(shelves)) {
      move(shelf, read(shelf).stream().map(Due::id).findFirst().orElse(null));
    }
  }

  /** Visits the row of every timer of a group, older shelves first. */
  static void forEachOf(WaitingRoom room, BiConsumer<Shelf.Kind, Result> visitor) {
    byte[] prefix = room.row(WaitingRoom.Section.TIMERS);
    room.rows.forEachUnder(
        prefix, row -> visitor.accept(Shelf.Name.kindAt(row.getRow(), prefix.length), row));
  }

  /**
   * The next timers that are due, or none if none is left. Each must be {@linkplain #pass passed}
   * in turn.
   */
  List<Due> nextDue(long nowMillis) {
    while (true) {
      Shelf shelf = awake().min(Comparator.comparing(Shelf::first)).orElse(null);
      if (shelf == null || shelf.first().dueMillis() > nowMillis) {
        return List.of();
      }
      List<Due> page = read(shelf);
      TimerId last = lastInTurn(shelf, nowMillis);
      if (!page.isEmpty() && page.get(0).id().compareTo(last) <= 0) {
        return page.stream().takeWhile(timer -> timer.id().compareTo(last) <= 0).toList();
      }
      move(shelf, page.isEmpty() ? null : page.get(0).id());
    }
  }

  /** Deletes a line's timer, and moves on. */
  void clear(Due timer) {
    room.rows.delete(rowOf(timer.shelf().name(), timer.id()));
    room.useRow();
    move(timer.shelf(), timer.next());
  }

  /**
   * Leaves only the given events under a timer.
   *
   * @param finished whether they all belong to other partitions, so that this one moves on
   */
  void pass(Due timer, List<Pending> left, boolean finished) {
    rewrite(
        rowOf(timer.shelf().name(), timer.id()),
        timer.shelf().name().kind(),
        timer.content(),
        left);
    room.useRow();
    move(timer.shelf(), finished ? timer.next() : timer.id());
  }

  private void rewrite(byte[] row, Shelf.Kind kind, TimerRecord timer, List<Pending> left) {
    int removed = timer.events().size() - left.size();
    if (removed > 0 && left.isEmpty()) {
      room.rows.delete(row);
    } else if (removed > 0) {
      room.rows.put(row, new TimerRecord(null, left).encode());
    }
    count(kind, -removed);
  }

  /** Writes what is buffered, and adds these changes to the partition's record. */
  Aside save(Aside before, HeldKeys held, long addedToLines) {
    flush();
    return new Aside(
        List.copyOf(shelves),
        held,
        before.retrying() + retriesAdded + addedToLines,
        before.delayed() + delaysAdded);
  }

  private Stream<Shelf> awake() {
    return shelves.stream()
        .filter(shelf ->
            shelf.name().kind() != Shelf.Kind.PARKED || shelf.name().parkedBy() != wanted.get());
  }

  // After a resize, one key can have timers on several shelves, which must be read in step.
  private TimerId lastInTurn(Shelf shelf, long nowMillis) {
    return awake()
        .filter(other ->
            !other.name().equals(shelf.name())
                && other.name().kind() == shelf.name().kind()
                && other.range().overlaps(shelf.range()))
        .map(Shelf::first)
        .reduce(new TimerId(nowMillis, Long.MAX_VALUE, 0), Comparators::min);
  }

  private List<Due> read(Shelf shelf) {
    Records.Page page =
        room.rows.page(
            rowOf(shelf.name(), shelf.first()),
            Records.endOf(room.row(WaitingRoom.Section.TIMERS, shelf.name().toBytes())),
            PAGE_ROWS,
            PAGE_BYTES);
    List<TimerId> ids = page.rows().stream().map(row -> TimerId.endingRow(row.getRow())).toList();
    List<Due> timers = new ArrayList<>();
    for (int i = 0; i < ids.size(); i++) {
      TimerId afterLast = page.isLast() ? null : ids.get(i).successor();
      timers.add(
          new Due(
              shelf,
              ids.get(i),
              TimerRecord.decode(page.rows().get(i).value()),
              i + 1 < ids.size() ? ids.get(i + 1) : afterLast));
    }
    return timers;
  }

  private List<Pending> newSlot(Slot unused) {
    room.useRow();
    return new ArrayList<>();
  }

  void flush() {
    buffered.forEach((slot, events) ->
        Pending.inRows(events).forEach(some -> set(slot, new TimerRecord(null, some))));
    buffered.clear();
    bufferedBytes = 0;
  }

  private void set(Slot slot, TimerRecord content) {
    Shelf.Name name =
        new Shelf.Name(
            slot.kind(),
            room.group.generation(),
            partition,
            slot.kind() == Shelf.Kind.PARKED ? wanted.get() : 0);
    TimerId id = new TimerId(slot.dueMillis(), room.tx.id(), counter++);
    room.rows.put(rowOf(name, id), content.encode());
    room.useRow();
    TimerId first =
        shelves.stream()
            .filter(shelf -> shelf.name().equals(name))
            .map(Shelf::first)
            .reduce(id, Comparators::min);
    move(new Shelf(name, room.group.partitioning().rangeOf(partition), id), first);
  }

  private void move(Shelf shelf, @Nullable TimerId first) {
    shelves.removeIf(
        other -> other.name().equals(shelf.name()) && other.range().equals(shelf.range()));
    if (first != null) {
      shelves.add(shelf.from(first));
    }
  }

  private void count(Shelf.Kind kind, int events) {
    switch (kind) {
      case RETRIES -> retriesAdded += events;
      case DELAYS, PARKED -> delaysAdded += events;
    }
  }

  private byte[] rowOf(Shelf.Name shelf, TimerId id) {
    return room.row(WaitingRoom.Section.TIMERS, shelf.toBytes(), id.toBytes());
  }
}
