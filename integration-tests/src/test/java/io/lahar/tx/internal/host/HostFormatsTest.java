package io.lahar.tx.internal.host;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import io.lahar.it.support.Samples;
import io.lahar.tx.Outcome;
import io.lahar.tx.internal.IdSet;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Scan;
import org.junit.Test;

/** In the package of the host's formats, which nothing else may read. */
public class HostFormatsTest {
  private static final long ID = 1_800_000_000_000_000_000L;
  private static final Marks MARKS = new Marks(ID + 1, ID + 2, ID + 3);
  private static final Edit BEGIN = new Edit(Edit.Kind.BEGIN, ID + 4, ID, "billing");
  private static final Edit COMMIT = new Edit(Edit.Kind.COMMIT, ID + 4);
  private static final Checkpoint CHECKPOINT =
      new Checkpoint(ID + 3, ID + 4, IdSet.of(ID + 2), List.of(BEGIN), IdSet.of(ID + 2));

  /** Values by the first letter of their rows. */
  private static final class Rows implements HostRegion {
    final Map<Character, byte[]> values = new HashMap<>();

    @Override
    public long lastUsedId() {
      return 0;
    }

    @Override
    public void put(List<Put> puts) {
      puts.forEach(put ->
          values.put(
              (char) put.getRow()[0],
              CellUtil.cloneValue(put.getFamilyCellMap().firstEntry().getValue().getFirst())));
    }

    @Override
    public List<byte[]> values(Scan scan) {
      return Stream.ofNullable(values.get((char) scan.getStartRow()[0])).toList();
    }
  }

  private final Rows rows = new Rows();

  @Test
  public void journal() throws IOException {
    Journal journal = new Journal(rows);
    journal.checkpoint(Marks.NONE, CHECKPOINT);
    journal.append(MARKS, List.of(COMMIT));
    assertThat(new Journal(rows).recover())
        .isEqualTo(new Journal.Contents(MARKS, CHECKPOINT, List.of(COMMIT)));

    check("checkpoint", 'c', () -> new Journal(rows).recover());
    check("journal", 'j', () -> new Journal(rows).recover());
  }

  @Test
  public void outcomes() throws IOException {
    Outcomes outcomes = new Outcomes(rows);
    List.of(COMMIT, new Edit(Edit.Kind.ABORT, ID + 5)).forEach(outcomes::record);
    outcomes.archive(1);
    assertThat(List.of(outcomes.of(ID + 4), outcomes.of(ID + 5)))
        .containsExactly(Outcome.COMMITTED, Outcome.NOT_COMMITTED);

    check("outcomes", 'o', () -> outcomes.of(ID + 5));
  }

  private void check(String name, char row, Callable<?> reader) throws IOException {
    byte[] sound = Samples.matching(name, rows.values.get(row));
    Samples.checkDamage(
        sound,
        damaged -> {
          rows.values.put(row, damaged);
          try {
            return reader.call();
          } catch (Exception e) {
            Throwables.throwIfUnchecked(e);
            throw new AssertionError(e);
          }
        });
    rows.values.put(row, sound);
  }
}
