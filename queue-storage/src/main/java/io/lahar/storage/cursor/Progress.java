package io.lahar.storage.cursor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.lahar.storage.keyspace.KeyRange;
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
 * The cursors of one partition, in key order. There is one, but for a while after a resize has
 * merged ranges. Neighbours that become equal join.
 *
 * @param aside what the cursors have passed, and is not finished
 */
public record Progress(List<Span> spans, Aside aside) {
  private static final int VERSION = 1;

  /** A range and its cursor. */
  public record Span(KeyRange range, Cursor cursor) {}

  public Progress {
    spans = joinEqualNeighbours(spans);
  }

  public Progress(List<Span> spans) {
    this(spans, Aside.NOTHING);
  }

  public static Progress at(KeyRange range, Snapshot done) {
    return new Progress(List.of(new Span(range, Cursor.at(done))));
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

  public Progress withAside(Aside changed) {
    return new Progress(spans, changed);
  }

  /** The transactions that are finished in every span. */
  public Snapshot finished() {
    return spans.stream()
        .map(span -> span.cursor().finished())
        .reduce(Snapshot::intersect)
        .orElseThrow();
  }

  /** Where the span that is furthest ahead is going. */
  public Snapshot furthestTarget() {
    return spans.stream().map(span -> span.cursor().target()).reduce(Snapshot::union).orElseThrow();
  }

  /** Gives a new cursor to a range that starts where one of the spans does, and lies within it. */
  public Progress with(KeyRange range, Cursor cursor) {
    List<Span> changed = new ArrayList<>();
    for (Span span : spans) {
      if (!span.range().start().equals(range.start())) {
        changed.add(span);
        continue;
      }
      changed.add(new Span(range, cursor));
      if (!range.equals(span.range())) {
        changed.add(
            new Span(new KeyRange(requireNonNull(range.end()), span.range().end()), span.cursor()));
      }
    }
    return new Progress(changed, aside);
  }

  /** Whether nothing that the snapshot can see is left. */
  public boolean hasReached(Snapshot snapshot) {
    return spans.size() == 1 && spans.get(0).cursor().equals(Cursor.at(snapshot));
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
    return out.finish();
  }

  public static Progress decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("progress of a partition", VERSION, bytes);
    List<Span> spans = in.list(span -> new Span(KeyRange.readFrom(span), Cursor.readFrom(span)));
    if (spans.isEmpty()) {
      throw in.damaged("it has no cursor");
    }
    return new Progress(spans, Aside.readFrom(in));
  }

  private KeyRange range() {
    return new KeyRange(spans.get(0).range().start(), spans.get(spans.size() - 1).range().end());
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
