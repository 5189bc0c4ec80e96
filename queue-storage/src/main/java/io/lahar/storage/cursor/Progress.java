package io.lahar.storage.cursor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.KeySet;
import io.lahar.storage.keyspace.Partitioning;
import io.lahar.storage.keyspace.Point;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.Snapshot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;

/**
 * The cursors of one partition, in key order. There is one, unless a resize has merged ranges or
 * some points are read apart from the others. Neighbours that become equal join.
 *
 * @param aside what the cursors have passed, and is not finished
 */
public record Progress(List<Span> spans, Aside aside, Rota rota, Meter meter) {
  private static final int VERSION = 1;

  /** A range and its cursor. */
  public record Span(KeyRange range, Cursor cursor) {}

  public Progress {
    spans = joinEqualNeighbours(spans);
  }

  public Progress(List<Span> spans, Aside aside) {
    this(spans, aside, Rota.NONE, Meter.NEW);
  }

  public static Progress at(KeyRange range, Snapshot done) {
    return new Progress(List.of(new Span(range, Cursor.at(done))), Aside.NOTHING);
  }

  /** Cuts a group's progress along new bounds. Every point keeps its cursor. */
  public static List<Progress> recut(List<Progress> old, Partitioning bounds) {
    List<List<Span>> pieces = new ArrayList<>();
    bounds.all().forEach(unused -> pieces.add(new ArrayList<>()));
    for (Span span : Iterables.concat(Lists.transform(old, Progress::spans))) {
      for (int partition : bounds.overlapping(span.range()).toArray()) {
        KeyRange piece = span.range().intersect(bounds.rangeOf(partition));
        pieces.get(partition).add(new Span(piece, span.cursor()));
      }
    }
    List<Aside> asides = new ArrayList<>(Collections.nCopies(bounds.count(), Aside.NOTHING));
    for (Progress progress : old) {
      int[] heirs = bounds.overlapping(progress.range()).toArray();
      for (int heir : heirs) {
        asides.set(
            heir,
            asides.get(heir).plus(progress.aside.within(bounds.rangeOf(heir), heir == heirs[0])));
      }
    }
    return Streams.zip(pieces.stream(), asides.stream(), Progress::new).toList();
  }

  public Progress with(Aside changed) {
    return new Progress(spans, changed, rota, meter);
  }

  public Progress with(Rota changed) {
    return new Progress(spans, aside, changed, meter);
  }

  public Progress with(Meter changed) {
    return new Progress(spans, aside, rota, changed);
  }

  /** Gives a new cursor to those of the points that are in this partition. */
  public Progress with(KeySet points, Cursor cursor) {
    List<Span> changed = new ArrayList<>();
    for (Span span : spans) {
      Point rest = span.range().start();
      for (KeyRange piece : points.within(span.range()).ranges()) {
        if (!piece.start().equals(rest)) {
          changed.add(new Span(new KeyRange(requireNonNull(rest), piece.start()), span.cursor()));
        }
        changed.add(new Span(piece, cursor));
        rest = piece.end();
      }
      if (rest != null && !rest.equals(span.range().end())) {
        changed.add(new Span(new KeyRange(rest, span.range().end()), span.cursor()));
      }
    }
    return new Progress(changed, aside, rota, meter);
  }

  /** The different cursors that the points have, in key order. */
  public List<Cursor> cursorsOf(KeySet points) {
    return spans.stream()
        .filter(span -> points.overlaps(span.range()))
        .map(Span::cursor)
        .distinct()
        .toList();
  }

  /** Those of the points that have the cursor. */
  public KeySet pointsAt(Cursor cursor, KeySet points) {
    return KeySet.of(
        spans.stream()
            .filter(span -> span.cursor().equals(cursor))
            .flatMap(span -> points.within(span.range()).ranges().stream())
            .toList());
  }

  /** The transactions that are finished in every span. */
  public Snapshot finished() {
    return spans.stream()
        .map(span -> span.cursor().finished())
        .reduce(Snapshot::intersect)
        .orElseThrow();
  }

  /** Whether the points have nothing left that the snapshot can see. */
  public boolean hasReached(Snapshot snapshot, KeySet points) {
    Cursor there = Cursor.at(snapshot);
    return spans.stream()
        .allMatch(span -> span.cursor().equals(there) || !points.overlaps(span.range()));
  }

  public boolean hasReached(Snapshot snapshot) {
    return hasReached(snapshot, KeySet.ALL);
  }

  public KeyRange range() {
    return new KeyRange(spans.get(0).range().start(), spans.get(spans.size() - 1).range().end());
  }

  public byte[] encode() {
    Encoder out =
        Encoder.ofVersion(VERSION)
            .list(
                spans,
                (span, item) -> {
                  span.range().writeTo(item);
                  span.cursor().writeTo(item);
                });
    aside.writeTo(out);
    rota.writeTo(out);
    meter.writeTo(out);
    return out.finish();
  }

  public static Progress decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("progress of a partition", VERSION, bytes);
    List<Span> spans = in.list(span -> new Span(KeyRange.readFrom(span), Cursor.readFrom(span)));
    if (spans.isEmpty()) {
      throw in.damaged("it has no cursor");
    }
    return new Progress(spans, Aside.readFrom(in), Rota.readFrom(in), Meter.readFrom(in));
  }

  private static List<Span> joinEqualNeighbours(List<Span> spans) {
    Deque<Span> joined = new ArrayDeque<>();
    for (Span span : spans) {
      boolean joins = !joined.isEmpty() && joined.getLast().cursor().equals(span.cursor());
      Point start = joins ? joined.removeLast().range().start() : span.range().start();
      joined.add(new Span(new KeyRange(start, span.range().end()), span.cursor()));
    }
    return List.copyOf(joined);
  }
}
