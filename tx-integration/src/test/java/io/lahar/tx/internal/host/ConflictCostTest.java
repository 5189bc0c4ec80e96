package io.lahar.tx.internal.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.lahar.tx.internal.IdSet;
import java.util.List;
import org.junit.Test;

/** T9: an open transaction must not make each commit look at all the commits since. */
public class ConflictCostTest {
  @Test
  public void t9_tephraHoldsNoChangeSetsToGoThrough() {
    Tephra tephra = new Tephra(Checkpoint.after(0), List.of());
    long open = tephra.begin().getTransactionId();
    for (int i = 0; i < 10_000; i++) {
      tephra.end(new Edit(Edit.Kind.COMMIT, tephra.begin().getTransactionId()));
    }
    assertThat(tephra.state().snapshot().inProgress()).isEqualTo(IdSet.of(open));
    assertThat(tephra.changeSetsHeld()).isZero();
  }

  @Test
  public void t9_theIndexGrowsWithRowsAndNotWithCommits() {
    ConflictIndex index = new ConflictIndex(0, ConflictIndex.MAX_ROWS);
    long open = 1;
    for (long stamp = 2; stamp < 70_000; stamp++) {
      index.record(IdSet.of(stamp % 10), stamp);
      index.forgetUpTo(open);
    }
    assertThat(index.size()).isEqualTo(10);
    assertThat(index.changedSince(open, IdSet.of(3))).isTrue();
    assertThat(index.changedSince(open, IdSet.of(11))).isFalse();
    index.forgetUpTo(Long.MAX_VALUE);
    assertThat(index.size()).isZero();
  }

  @Test
  public void aFullIndexErrsTowardsConflict() {
    ConflictIndex index = new ConflictIndex(0, 2);
    index.record(IdSet.of(1), 10);
    index.record(IdSet.of(2, 3), 20);
    assertThat(index.changedSince(9, IdSet.of(1))).isTrue();
    assertThat(index.changedSince(9, IdSet.EMPTY)).isFalse();
    assertThat(index.changedSince(10, IdSet.of(1))).isFalse();
  }
}
