package io.lahar.storage.keyspace;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.math.IntMath;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.math.RoundingMode;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A routing rule, and its key space cut into ranges.
 *
 * @param cuts where each partition but the first starts; none if the ranges are equal
 */
public record Partitioning(RoutingRule rule, int count, List<Point> cuts) {
  public static final int MAX_COUNT = 4096;

  /** What a queue with no group is written in. */
  public static final Partitioning DEFAULT = new Partitioning(new SpreadRule(), 16);

  private static final int LEAST_SALTS = 4;

  public Partitioning {
    int most = rule instanceof TimeRule ? TimeRule.SLICES : MAX_COUNT;
    checkArgument(
        count >= 1 && count <= most,
        "A group %shas from 1 to %s partitions, not %s.",
        most == MAX_COUNT ? "" : "that is routed by time ",
        most,
        count);
    checkArgument(
        cuts.isEmpty()
            || (cuts.size() == count - 1
                && Point.FIRST.compareTo(cuts.get(0)) < 0
                && Comparators.isInStrictOrder(cuts, Comparator.naturalOrder())),
        "The bounds are not in order.");
  }

  public Partitioning(RoutingRule rule, int count) {
    this(rule, count, List.of());
  }

  /** Cuts at the given points, which may come in any order and repeat. */
  public static Partitioning at(RoutingRule rule, Collection<Point> bounds) {
    List<Point> cuts = ImmutableSortedSet.copyOf(bounds).tailSet(Point.FIRST, false).asList();
    Partitioning even = new Partitioning(rule, cuts.size() + 1);
    return even.bounds().equals(cuts)
        ? even
        : new Partitioning(rule, even.count, List.copyOf(cuts));
  }

  /** Where each partition but the first starts. */
  public List<Point> bounds() {
    return IntStream.range(1, count).mapToObj(this::startOf).toList();
  }

  /** The bounds that a resize or a rebalance must leave where they are. */
  public List<Point> fixedBounds() {
    return rule instanceof TenantRule
        ? cuts.stream().filter(cut -> TenantRule.isolatedBy(cut).isPresent()).toList()
        : List.of();
  }

  /** Whether equal ranges of its key space mean anything. */
  public boolean mayBeEven() {
    return !(rule instanceof ValueRule || rule.regionMap().isPresent());
  }

  /** Whether the same values fall in the same partitions of both. */
  public boolean isAlike(Partitioning other) {
    return rule.isAlike(other.rule) && count == other.count && cuts.equals(other.cuts);
  }

  public int partitionOf(Point point) {
    if (cuts.isEmpty()) {
      return (int) ((point.leadingBits() * count) >>> Integer.SIZE);
    }
    int found = Collections.binarySearch(cuts, point);
    return found >= 0 ? found + 1 : -found - 1;
  }

  public KeyRange rangeOf(int partition) {
    return new KeyRange(startOf(partition), partition + 1 == count ? null : startOf(partition + 1));
  }

  /** The partitions that share a point with the range. */
  public IntStream overlapping(KeyRange range) {
    int last = range.end() == null ? count - 1 : partitionOf(range.end());
    return IntStream.rangeClosed(partitionOf(range.start()), last)
        .filter(partition -> rangeOf(partition).overlaps(range));
  }

  /**
   * Over how many salts a partition is written. Values that keep rising or falling end up in an
   * outermost one.
   */
  public int stripesOf(int partition) {
    boolean outermost = partition == 0 || partition == count - 1;
    return rule instanceof ValueRule && outermost
        ? LEAST_SALTS
        : IntMath.divide(LEAST_SALTS, count, RoundingMode.CEILING);
  }

  public List<Integer> all() {
    return IntStream.range(0, count).boxed().toList();
  }

  public void writeTo(Encoder out) {
    rule.writeTo(out);
    out.number(count).list(cuts, Point::writeTo);
  }

  public static Partitioning readFrom(Decoder in) {
    try {
      return new Partitioning(
          RoutingRule.readFrom(in), in.numberUpTo(MAX_COUNT), in.list(Point::readFrom));
    } catch (IllegalArgumentException e) {
      throw in.damaged("the partitions do not cover the key space");
    }
  }

  private Point startOf(int partition) {
    if (partition == 0) {
      return Point.FIRST;
    } else if (!cuts.isEmpty()) {
      return cuts.get(partition - 1);
    }
    return Point.ofHash(((((long) partition << Integer.SIZE) + count - 1) / count) << Integer.SIZE);
  }
}
