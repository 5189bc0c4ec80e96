package io.lahar.storage.keyspace;

import static com.google.common.base.Preconditions.checkArgument;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import java.util.stream.IntStream;

/** A routing rule, and its key space cut into equal ranges. */
public record Partitioning(RoutingRule rule, int count) {
  public static final int MAX_COUNT = 4096;

  /** What a queue with no group is written in. */
  public static final Partitioning DEFAULT = new Partitioning(new RoutingRule.Keyless(), 16);

  public Partitioning {
    checkArgument(
        count >= 1 && count <= MAX_COUNT,
        "A group has from 1 to %s partitions, not %s.",
        MAX_COUNT,
        count);
  }

  public int partitionOf(Point point) {
    return (int) ((point.leadingBits() * count) >>> Integer.SIZE);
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

  public List<Integer> all() {
    return IntStream.range(0, count).boxed().toList();
  }

  public void writeTo(Encoder out) {
    rule.writeTo(out);
    out.number(count);
  }

  public static Partitioning readFrom(Decoder in) {
    RoutingRule rule = RoutingRule.readFrom(in);
    int count = in.numberUpTo(MAX_COUNT);
    if (count == 0) {
      throw in.damaged("there are no partitions");
    }
    return new Partitioning(rule, count);
  }

  private Point startOf(int partition) {
    long leadingBits = (((long) partition << Integer.SIZE) + count - 1) / count;
    return partition == 0 ? Point.FIRST : Point.ofHash(leadingBits << Integer.SIZE);
  }
}
