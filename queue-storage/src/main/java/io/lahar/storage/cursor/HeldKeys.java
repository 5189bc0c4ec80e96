package io.lahar.storage.cursor;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import io.lahar.storage.keyspace.KeyRange;
import io.lahar.storage.keyspace.Point;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a partition whose events wait in a line. While they are few they are listed, so that
 * a batch need not look its keys up.
 *
 * @param count zero for keys that are neither listed nor counted
 */
public record HeldKeys(long count, @Nullable Set<Point> listed) {
  public static final HeldKeys NONE = new HeldKeys(0, Set.of());
  public static final int MOST_LISTED = 128;
  static final HeldKeys UNCOUNTED = new HeldKeys(0, null);

  public static HeldKeys of(Set<Point> keys) {
    return new HeldKeys(
        keys.size(), keys.size() > MOST_LISTED ? null : ImmutableSortedSet.copyOf(keys));
  }

  public boolean mayInclude(Point key) {
    return listed == null || listed.contains(key);
  }

  /** The margin keeps a count that hovers at the limit from being listed again and again. */
  public boolean isWorthListing() {
    return listed == null && count <= MOST_LISTED / 4;
  }

  public HeldKeys with(Set<Point> added, Set<Point> removed) {
    return listed == null
        ? new HeldKeys(count + added.size() - removed.size(), null)
        : of(Sets.difference(Sets.union(listed, added), removed));
  }

  HeldKeys within(KeyRange range) {
    return listed == null ? UNCOUNTED : of(Sets.filter(listed, range::contains));
  }

  HeldKeys plus(HeldKeys other) {
    return listed == null || other.listed == null
        ? UNCOUNTED
        : of(Sets.union(listed, other.listed));
  }

  void writeTo(Encoder out) {
    out.number(count).optional(listed, (keys, list) -> list.list(keys, Point::writeTo));
  }

  static HeldKeys readFrom(Decoder in) {
    return new HeldKeys(
        in.number(), in.optional(keys -> ImmutableSortedSet.copyOf(keys.list(Point::readFrom))));
  }
}
