package io.lahar.storage.keyspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import org.junit.Test;

public class PartitioningTest {
  @Test
  public void rangesCoverTheKeySpaceAndAgreeWithThePartitionOfEachPoint() {
    Random random = new Random(3);
    for (int count : List.of(1, 2, 3, 7, 16, 1_000, 4_095, Partitioning.MAX_COUNT)) {
      Partitioning partitioning = new Partitioning(new SpreadRule(), count);
      Point start = Point.FIRST;
      for (int partition : partitioning.all()) {
        KeyRange range = partitioning.rangeOf(partition);
        assertThat(range.start()).isEqualTo(start);
        assertThat(partitioning.partitionOf(start)).isEqualTo(partition);
        assertThat(partitioning.overlapping(range)).containsExactly(partition);
        start = range.end();
      }
      assertThat(start).isNull();
      random
          .longs(1_000)
          .mapToObj(Point::ofHash)
          .forEach(point ->
              assertThat(partitioning.rangeOf(partitioning.partitionOf(point)).contains(point))
                  .isTrue());
    }
  }

  /** Stored events depend on this value. */
  @Test
  public void theHashNeverChanges() {
    assertThat(StableHash.of("test".getBytes(UTF_8))).isEqualTo(8581389452482819506L);
  }
}
