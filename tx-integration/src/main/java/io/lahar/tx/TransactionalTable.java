package io.lahar.tx;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.List;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;

/**
 * An HBase table, as one transaction sees it: the rows that were committed when the transaction
 * began, with the transaction's own writes on top.
 *
 * <p>Of two overlapping transactions that write the same row, only the first to commit succeeds.
 * Rows that were only read do not conflict, unless they were read with {@link #getForUpdate}.
 *
 * <p>Cell timestamps hold transaction ids. So a write may not set a timestamp or an attribute, and
 * a read may not ask for a time range or for several versions; each gets an {@link
 * IllegalArgumentException}. Writes always use the WAL, whatever durability they ask for.
 */
public interface TransactionalTable {
  /** The most rows that one transaction may change or read for update, over all tables. */
  int MAX_CHANGED_ROWS = 100_000;

  default Result get(Get get) {
    return get(List.of(get)).get(0);
  }

  /** Reads many rows with one call to each server. The results are in the order of the list. */
  List<Result> get(List<Get> gets);

  /**
   * Reads a row and makes it conflict as if it had been written, even if it does not exist. Use it
   * where a write to one row depends on another row staying as it is.
   */
  @CanIgnoreReturnValue
  Result getForUpdate(Get get);

  /** Opens a scan. It sees the writes made before this call, and may or may not see later ones. */
  RowScanner scan(Scan scan);

  void put(Put put);

  /** Deletes the named columns, the named families, or else the whole row. */
  void delete(Delete delete);

  /**
   * Adds to a cell that holds an eight-byte number, as {@code Bytes.toBytes(long)} writes it. A
   * missing cell counts as zero.
   *
   * @return the new value
   */
  @CanIgnoreReturnValue
  long increment(byte[] row, byte[] family, byte[] qualifier, long amount);
}
