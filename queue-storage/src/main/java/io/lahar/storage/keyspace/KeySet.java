package io.lahar.storage.keyspace;

import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.Collection;
import java.util.List;

/** Any number of ranges of the key space. */
public record KeySet(ImmutableRangeSet<Point> points) {
  public static final KeySet NONE = new KeySet(ImmutableRangeSet.of());
  public static final KeySet ALL = of(KeyRange.ALL);

  public static KeySet of(KeyRange range) {
    return new KeySet(ImmutableRangeSet.of(convert(range)));
  }

  public static KeySet of(Collection<KeyRange> ranges) {
    return new KeySet(ImmutableRangeSet.unionOf(Collections2.transform(ranges, KeySet::convert)));
  }

  /** In order. No two touch. */
  public List<KeyRange> ranges() {
    return points.asRanges().stream()
        .map(range ->
            new KeyRange(
                range.lowerEndpoint(), range.hasUpperBound() ? range.upperEndpoint() : null))
        .toList();
  }

  public boolean isEmpty() {
    return points.isEmpty();
  }

  public boolean contains(Point point) {
    return points.contains(point);
  }

  /** It must not be empty. */
  public Point first() {
    return points.span().lowerEndpoint();
  }

  public boolean overlaps(KeyRange range) {
    return points.intersects(convert(range));
  }

  public boolean encloses(KeyRange range) {
    return points.encloses(convert(range));
  }

  public KeySet within(KeyRange range) {
    return new KeySet(points.subRangeSet(convert(range)));
  }

  public KeySet minus(KeySet other) {
    return other.isEmpty() ? this : new KeySet(points.difference(other.points));
  }

  public long fingerprint() {
    Encoder out = new Encoder(64);
    writeTo(out);
    return StableHash.of(out.finish());
  }

  public void writeTo(Encoder out) {
    out.list(ranges(), KeyRange::writeTo);
  }

  public static KeySet readFrom(Decoder in) {
    return of(in.list(KeyRange::readFrom));
  }

  private static Range<Point> convert(KeyRange range) {
    return range.end() == null
        ? Range.atLeast(range.start())
        : Range.closedOpen(range.start(), range.end());
  }
}
