package io.lahar.examples.accesslog;

import com.google.common.collect.Multiset;
import io.lahar.client.Transaction;
import io.lahar.tx.RowScanner;
import io.lahar.tx.TransactionalTable;
import java.util.List;
import java.util.function.ObjLongConsumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.util.Bytes;

/** A table with one count in each row. */
record Counts(TableName table) {
  static final byte[] FAMILY = Bytes.toBytes("d");
  private static final byte[] COUNT = Bytes.toBytes("count");

  /** Reads all the rows in one call. For a single row, {@code increment} does the same. */
  void add(Transaction tx, Multiset<String> additions) {
    TransactionalTable counts = tx.table(table);
    List<String> names = List.copyOf(additions.elementSet());
    List<Result> before =
        counts.get(names.stream().map(name -> new Get(Bytes.toBytes(name))).toList());
    for (int i = 0; i < names.size(); i++) {
      long sum = countIn(before.get(i)) + additions.count(names.get(i));
      counts.put(new Put(Bytes.toBytes(names.get(i))).addColumn(FAMILY, COUNT, Bytes.toBytes(sum)));
    }
  }

  void forEach(Transaction tx, ObjLongConsumer<String> visitor) {
    try (RowScanner rows = tx.table(table).scan(new Scan())) {
      rows.forEach(row -> visitor.accept(Bytes.toString(row.getRow()), countIn(row)));
    }
  }

  private static long countIn(Result row) {
    return row.isEmpty() ? 0 : Bytes.toLong(row.getValue(FAMILY, COUNT));
  }
}
