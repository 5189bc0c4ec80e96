package io.lahar.tx.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Iterables;
import io.lahar.tx.RefusedException;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Mutation;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.jspecify.annotations.Nullable;

/**
 * Makes a call fail where the region has opened without Lahar's coprocessor.
 *
 * <p>Writes, scans and calls to the host name a column family that no table has. The coprocessor
 * takes it out; without the coprocessor, HBase refuses the call. HBase checks a Get's families
 * before any coprocessor runs, so there the coprocessor adds a cell to the result as proof.
 */
public final class Guard {
  public static final String FAMILY_NAME = "lahar-guard";
  public static final byte[] FAMILY = FAMILY_NAME.getBytes(UTF_8);

  /** How a region words its refusal of a write whose transaction has ended. */
  public static final String TRANSACTION_ENDED = "the write's transaction has ended";

  private static final byte[] NONE = {};

  private Guard() {}

  public static Put add(Put put) {
    return put.addColumn(FAMILY, NONE, NONE);
  }

  public static Delete add(Delete delete) {
    return delete.addColumns(FAMILY, NONE);
  }

  public static Scan add(Scan scan) {
    return scan.addFamily(FAMILY);
  }

  /** Takes the guard off a write, and returns whether it had one. */
  public static boolean remove(Mutation mutation) {
    return mutation.getFamilyCellMap().remove(FAMILY) != null;
  }

  /** Takes the guard off a scan. If that leaves no family, the scan was for all of them. */
  public static void remove(Scan scan, TableDescriptor table) {
    scan.getFamilyMap().remove(FAMILY);
    if (!scan.hasFamilies()) {
      table.getColumnFamilyNames().forEach(scan::addFamily);
    }
  }

  public static Cell proof(byte[] row) {
    return new KeyValue(row, FAMILY, NONE, 0L, NONE);
  }

  /** Returns the cells of a Get's result without the proof, which must be the last of them. */
  public static List<Cell> withoutProof(TableName table, Result result) {
    List<Cell> cells = result.isEmpty() ? List.of() : result.listCells();
    if (cells.isEmpty() || !CellUtil.matchingFamily(Iterables.getLast(cells), FAMILY)) {
      throw missingCoprocessor(table, null);
    }
    return cells.subList(0, cells.size() - 1);
  }

  public static RefusedException missingCoprocessor(TableName table, @Nullable Throwable cause) {
    return new RefusedException(
        "A region of table "
            + table
            + " is running without Lahar's coprocessor. Unless the table was disabled for transactions, run 'lahar doctor'.",
        cause);
  }
}
