package io.lahar.tx.internal.client;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.lahar.tx.internal.Guard;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;

/** Deletes single versions of cells from a transactional table. */
public final class Eraser {
  private static final int DELETES_PER_CALL = 1_000;

  private Eraser() {}

  /** Deletes those cells that the scan finds and the predicate picks. */
  public static void erase(Cluster cluster, TableName table, Scan scan, Predicate<Cell> picked) {
    scan.readAllVersions().setAllowPartialResults(true).setCacheBlocks(false);
    try (ResultScanner rows = cluster.reader(table).getScanner(scan)) {
      Iterable<Cell> cells =
          FluentIterable.from(rows).transformAndConcat(Result::listCells).filter(picked::test);
      for (List<Cell> some : Iterables.partition(cells, DELETES_PER_CALL)) {
        cluster.join(
            table, cluster.reader(table).deleteAll(Lists.transform(some, Eraser::deleteOf)));
      }
    } catch (UncheckedIOException e) {
      throw cluster.translate(table, requireNonNull(e.getCause()));
    }
  }

  private static Delete deleteOf(Cell cell) {
    return Guard.add(new Delete(CellUtil.cloneRow(cell)))
        .addColumn(CellUtil.cloneFamily(cell), CellUtil.cloneQualifier(cell), cell.getTimestamp());
  }
}
