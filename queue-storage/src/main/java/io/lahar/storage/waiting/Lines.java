package io.lahar.storage.waiting;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.lahar.storage.catalog.Records;
import io.lahar.storage.cursor.Aside;
import io.lahar.storage.cursor.HeldKeys;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Point;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.util.Bytes;

/** One partition's lines, in one transaction. It reads those that are asked for. */
final class Lines {
  private final WaitingRoom room;
  private final HeldKeys held;
  private final Map<Point, LineRecord> read = new HashMap<>();
  private final Map<Point, Line> opened = new LinkedHashMap<>();

  Lines(WaitingRoom room, KeyRange range, HeldKeys held) {
    this.room = room;
    this.held = held.isWorthListing() ? list(room, range) : held;
  }

  boolean mayHoldAnyKey() {
    return held.count() > 0 || !opened.isEmpty();
  }

  /** Reads the lines of many keys in one call. */
  void prefetch(Stream<Point> keys) {
    List<Point> missing =
        keys.filter(key -> held.mayInclude(key) && !read.containsKey(key)).distinct().toList();
    List<Result> rows =
        missing.isEmpty()
            ? List.of()
            : room.rows.get(
                Lists.transform(
                    missing, key -> room.row(WaitingRoom.Section.LINES, key.toBytes())));
    for (int i = 0; i < rows.size(); i++) {
      read.put(
          missing.get(i),
          rows.get(i).isEmpty() ? LineRecord.EMPTY : LineRecord.decode(rows.get(i).value()));
    }
  }

  boolean holds(Point key) {
    Line line = opened.get(key);
    return line == null ? !recordOf(key).equals(LineRecord.EMPTY) : line.holdsItsKey();
  }

  /** The key's line, which is empty if it has none. */
  Line open(Point key) {
    Line line = opened.get(key);
    if (line == null) {
      line = new Line(room, key, recordOf(key));
      opened.put(key, line);
      room.useRow();
    }
    return line;
  }

  Aside save(Aside before, Timers timers) {
    HeldKeys now =
        held.with(
            Maps.filterValues(opened, line -> line.holdsItsKey() && !line.wasStored()).keySet(),
            Maps.filterValues(opened, line -> !line.holdsItsKey() && line.wasStored()).keySet());
    opened.values().forEach(line -> line.save(timers));
    return timers.save(before, now, opened.values().stream().mapToLong(Line::added).sum());
  }

  private LineRecord recordOf(Point key) {
    if (held.mayInclude(key) && !read.containsKey(key)) {
      prefetch(Stream.of(key));
    }
    return read.getOrDefault(key, LineRecord.EMPTY);
  }

  static void forEachKey(WaitingRoom room, KeyRange range, Consumer<Point> visitor) {
    byte[] prefix = room.row(WaitingRoom.Section.LINES);
    byte[] end =
        range.end() == null ? Records.endOf(prefix) : Bytes.add(prefix, range.end().toBytes());
    room.rows.forEachKey(
        Bytes.add(prefix, range.start().toBytes()),
        end,
        row -> visitor.accept(Point.of(Bytes.tail(row, row.length - prefix.length))));
  }

  private static HeldKeys list(WaitingRoom room, KeyRange range) {
    Set<Point> first = new HashSet<>();
    LongAdder count = new LongAdder();
    forEachKey(
        room,
        range,
        key -> {
          count.increment();
          if (first.size() <= HeldKeys.MOST_LISTED) {
            first.add(key);
          }
        });
    return new HeldKeys(count.sum(), HeldKeys.of(first).listed());
  }
}
