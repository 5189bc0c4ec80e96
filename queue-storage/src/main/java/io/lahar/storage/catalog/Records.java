package io.lahar.storage.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Streams;
import io.lahar.storage.keyspace.StableHash;
import io.lahar.tx.RowScanner;
import io.lahar.tx.TransactionalTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;
import org.apache.hadoop.hbase.util.Bytes;

/** One of Lahar's transactional tables, each of whose rows is one value. */
public final class Records {
  public static final String FAMILY = "c";

  private static final byte[] FAMILY_BYTES = FAMILY.getBytes(UTF_8);
  // Not empty: HBase steps through every version of an empty qualifier, and seeks past others.
  private static final byte[] COLUMN = {'v'};

  /** Some rows of a range, and whether the range surely has no more. */
  public record Page(List<Result> rows, boolean isLast) {}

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

  /** The first rows of a range: up to so many, and no more once they have so many bytes. */
  public Page page(byte[] start, byte[] end, int mostRows, int mostBytes) {
    List<Result> found = new ArrayList<>();
    long bytes = 0;
    try (RowScanner rows =
        table.scan(range(start, end).setLimit(mostRows).setMaxResultSize(mostBytes))) {
      for (Result row : rows) {
        found.add(row);
        bytes += row.rawCells()[0].getValueLength();
        if (found.size() == mostRows || bytes >= mostBytes) {
          return new Page(found, false);
        }
      }
    }
    return new Page(found, true);
  }

  public void forEachKey(byte[] start, byte[] end, Consumer<byte[]> visitor) {
    try (RowScanner rows = table.scan(range(start, end).setFilter(new KeyOnlyFilter()))) {
      rows.forEach(row -> visitor.accept(row.getRow()));
    }
  }

  public List<byte[]> keys(byte[] start, byte[] end, int most) {
    try (RowScanner rows =
        table.scan(range(start, end).setFilter(new KeyOnlyFilter()).setLimit(most))) {
      return Streams.stream(rows).map(Result::getRow).toList();
    }
  }

  /** What the rows of a queue or a group start with. */
  public static byte[] prefixOf(long id) {
    return Bytes.add(new byte[] {(byte) StableHash.of(id)}, Bytes.toBytes(id));
  }

  /** The first row after all that have the prefix. */
  public static byte[] endOf(byte[] prefix) {
    return new Scan().setStartStopRowForPrefixScan(prefix).getStopRow();
  }

  public void put(byte[] row, byte[] value) {
    table.put(new Put(row).addColumn(FAMILY_BYTES, COLUMN, value));
  }

  public void delete(byte[] row) {
    table.delete(new Delete(row).addColumns(FAMILY_BYTES, COLUMN));
  }

  private static Scan range(byte[] start, byte[] end) {
    return new Scan().withStartRow(start).withStopRow(end);
  }
}
