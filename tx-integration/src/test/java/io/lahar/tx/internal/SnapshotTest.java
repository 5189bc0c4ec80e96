package io.lahar.tx.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.junit.Test;

public class SnapshotTest {
  private static final int IDS = 12;

  @Test
  public void snapshotsCombineAsTheSetsThatTheyStandFor() {
    Random random = new Random(1);
    for (int i = 0; i < 2_000; i++) {
      Snapshot a = any(random);
      Snapshot b = any(random);
      assertThat(ended(a.union(b))).isEqualTo(Sets.union(ended(a), ended(b)));
      assertThat(ended(a.intersect(b))).isEqualTo(Sets.intersection(ended(a), ended(b)));
      assertThat(ended(a))
          .containsAll(ended(Snapshot.upTo(a.endedThrough())))
          .doesNotContain(a.endedThrough() + 1);
    }
  }

  private static Snapshot any(Random random) {
    return new Snapshot(random.nextInt(IDS), IdSet.of(random.longs(random.nextInt(5), 1, IDS)));
  }

  private static Set<Long> ended(Snapshot snapshot) {
    return LongStream.rangeClosed(0, IDS)
        .filter(snapshot::hasEnded)
        .boxed()
        .collect(Collectors.toSet());
  }
}
