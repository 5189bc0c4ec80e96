package io.lahar.cli.advice;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A key's events in each partition. Partitions are equal ranges of a hash, so one count at the
 * finest size gives the count at each smaller power of two.
 */
final class Load {
  static final int FINEST = 256;

  private final long[] counts = new long[FINEST];

  void add(int finestPartition) {
    counts[finestPartition]++;
  }

  List<Long> over(int partitions) {
    int step = FINEST / partitions;
    return IntStream.range(0, partitions)
        .mapToObj(i -> Arrays.stream(counts, i * step, (i + 1) * step).sum())
        .toList();
  }

  /** The most partitions of which the busiest gets at most twice an even share. */
  int mostEvenPartitions() {
    long total = Arrays.stream(counts).sum();
    int partitions = FINEST;
    while (busiest(partitions) * partitions > 2 * total) {
      partitions /= 2;
    }
    return partitions;
  }

  long busiest(int partitions) {
    return over(partitions).stream().mapToLong(Long::longValue).max().orElseThrow();
  }
}
