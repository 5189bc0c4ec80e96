package io.lahar.storage.keyspace;

import io.lahar.storage.pack.StoredEvent;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Places an event in one of 256 slices, and within that by its time. Every slice has all times, so
 * the present is spread over all partitions.
 *
 * @param timeKey the key that holds the time; without one, the event time counts
 * @param orderKey the key that chooses the slice; without one, events are spread by their ids
 */
public record TimeRule(@Nullable String timeKey, long bucketMillis, @Nullable String orderKey)
    implements RoutingRule {
  public static final int SLICES = 256;

  static final int TAG = 7;

  private static final byte[] ORDER_KEYS = {0};
  private static final byte[] TIMES = {1};
  private static final int TIME_OFFSET = Long.BYTES + 1;

  /** The buckets from one to another, both included. */
  public record Buckets(long first, long last) {}

  /** The points of the times from one up to but not including another. */
  public static KeySet between(long fromMillis, long toMillis) {
    return KeySet.of(
        LongStream.range(0, SLICES)
            .mapToObj(slice -> sliceOf(slice << (Long.SIZE - Byte.SIZE)).followedBy(TIMES))
            .map(times -> new KeyRange(times.followedBy(fromMillis), times.followedBy(toMillis)))
            .toList());
  }

  /** The point must not be a misfit's. */
  public static long millisOf(Point point) {
    return point.numberAt(TIME_OFFSET);
  }

  public long bucketOf(long millis) {
    return Math.floorDiv(millis, bucketMillis);
  }

  public long bucketStartOf(long millis) {
    return bucketOf(millis) * bucketMillis;
  }

  /** The buckets that the points lie in, unless they take in a whole slice's past or future. */
  public Optional<Buckets> bucketsOf(KeySet points) {
    LongSummaryStatistics times = new LongSummaryStatistics();
    for (KeyRange range : points.ranges()) {
      Point end = range.end();
      if (end == null
          || !isTime(range.start())
          || !isTime(end)
          || !end.leadingHash().equals(range.start().leadingHash())) {
        return Optional.empty();
      }
      times.accept(millisOf(range.start()));
      times.accept(millisOf(end) - 1);
    }
    return Optional.of(new Buckets(bucketOf(times.getMin()), bucketOf(times.getMax())));
  }

  @Override
  public Point place(StoredEvent event) throws Misfit {
    long millis = EventTimes.millisOf(event, timeKey);
    long hash =
        orderKey == null
            ? SpreadRule.hashOf(event.id())
            : StableHash.of(Keys.require(event, orderKey));
    return sliceOf(hash).followedBy(TIMES).followedBy(millis);
  }

  @Override
  public @Nullable Point orderKeyOf(StoredEvent event) {
    byte[] value = orderKey == null ? null : event.key(orderKey);
    if (value == null || pointOf(event).equals(Point.FIRST)) {
      return null;
    }
    long hash = StableHash.of(value);
    return sliceOf(hash).followedBy(ORDER_KEYS).followedBy(hash);
  }

  @Override
  public Point keyPointOf(StoredEvent event) {
    return cutAt(pointOf(event));
  }

  @Override
  public List<String> keys() {
    return Stream.of(timeKey, orderKey).filter(Objects::nonNull).toList();
  }

  @Override
  public String labelOf(StoredEvent event) {
    if (orderKey != null) {
      return Keys.label(event, List.of(orderKey));
    }
    Point point = pointOf(event);
    return isTime(point) ? Instant.ofEpochMilli(bucketStartOf(millisOf(point))).toString() : "";
  }

  @Override
  public boolean isAlike(RoutingRule other) {
    return other instanceof TimeRule that && (that.orderKey == null) == (orderKey == null);
  }

  @Override
  public void writeTo(Encoder out) {
    out.number(TAG)
        .optional(timeKey, (key, item) -> item.text(key))
        .number(bucketMillis)
        .optional(orderKey, (key, item) -> item.text(key));
  }

  static TimeRule readFrom(Decoder in) {
    TimeRule rule =
        new TimeRule(in.optional(Decoder::text), in.number(), in.optional(Decoder::text));
    if (rule.bucketMillis <= 0) {
      throw in.damaged("a bucket has no length");
    }
    return rule;
  }

  private static Point sliceOf(long hash) {
    return Point.ofHash(hash & (-1L << (Long.SIZE - Byte.SIZE)));
  }

  private static boolean isTime(Point point) {
    return point.length() == TIME_OFFSET + Long.BYTES;
  }
}
