package io.lahar.storage.keyspace;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import org.jspecify.annotations.Nullable;

/** The points from {@code start} up to but not including {@code end}, or on without end. */
public record KeyRange(Point start, @Nullable Point end) {
  public static final KeyRange ALL = new KeyRange(Point.FIRST, null);

  /** Holds the events that do not fit a routing, and no others. */
  public static final KeyRange MISFITS = new KeyRange(Point.FIRST, Point.of(new byte[1]));

  public boolean contains(Point point) {
    return start.compareTo(point) <= 0 && endsAfter(point);
  }

  public boolean overlaps(KeyRange other) {
    return endsAfter(other.start) && other.endsAfter(start);
  }

  public boolean encloses(KeyRange other) {
    return overlaps(other) && intersect(other).equals(other);
  }

  /** The points in both ranges, which must overlap. */
  public KeyRange intersect(KeyRange other) {
    Point laterStart = start.compareTo(other.start) >= 0 ? start : other.start;
    return new KeyRange(laterStart, other.end != null && endsAfter(other.end) ? other.end : end);
  }

  public void writeTo(Encoder out) {
    start.writeTo(out);
    out.optional(end, Point::writeTo);
  }

  public static KeyRange readFrom(Decoder in) {
    KeyRange range = new KeyRange(Point.readFrom(in), in.optional(Point::readFrom));
    if (!range.endsAfter(range.start)) {
      throw in.damaged("a range ends before it starts");
    }
    return range;
  }

  private boolean endsAfter(Point point) {
    return end == null || point.compareTo(end) < 0;
  }
}
