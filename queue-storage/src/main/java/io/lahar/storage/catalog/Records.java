package io.lahar.storage.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lahar.tx.RowScanner;
import io.lahar.tx.TransactionalTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;

/** One of Lahar's transactional tables, each of whose rows is one value. */
public final class Records {
  public static final String FAMILY = "c";

  private static final byte[] FAMILY_BYTES = FAMILY.getBytes(UTF_8);
  // Not empty: HBase steps through every version of an empty qualifier, and seeks past others.
  private static final byte[] COLUMN = {'v'};

  private final TransactionalTable table;

  public Records(TransactionalTable table) {
    this.table = table;
  }

  public Optional<byte[]> get(byte[] row) {
    return Optional.ofNullable(table.get(new Get(row)).value());
  }

  /** One result for each row, in order. That of a missing row is empty. */
  public List<Result> get(List<byte[]> rows) {
    return table.get(rows.stream().map(Get::new).toList());
  }

  public void forEachUnder(byte[] prefix, Consumer<Result> visitor) {
    try (RowScanner rows = table.scan(new Scan().setStartStopRowForPrefixScan(prefix))) {
      rows.forEach(visitor);
    }
  }

  public void put(byte[] row, byte[] value) {
    table.put(new Put(row).addColumn(FAMILY_BYTES, COLUMN, value));
  }

  public void delete(byte[] row) {
    table.delete(new Delete(row).addColumns(FAMILY_BYTES, COLUMN));
  }
}
