package io.lahar.tx.internal.client;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.AbstractIterator;
import io.lahar.tx.RowScanner;
import java.io.IOException;
import java.util.Iterator;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.ResultScanner;
import org.apache.hadoop.hbase.client.Scan;
import org.jspecify.annotations.Nullable;

/** A scan of a table in one transaction. */
final class TableScanner implements RowScanner {
  private final OpenTransaction tx;
  private final TableName table;
  private final ResultScanner results;
  private final Consumer<TableScanner> onClose;
  private boolean iterated;
  private boolean closed;

  TableScanner(OpenTransaction tx, TableName table, Scan scan, Consumer<TableScanner> onClose) {
    this.tx = tx;
    this.table = table;
    this.onClose = onClose;
    results = tx.cluster().reader(table).getScanner(scan);
  }

  @Override
  public Iterator<Result> iterator() {
    checkState(!iterated, "A scan can be iterated only once.");
    iterated = true;
    return new AbstractIterator<>() {
      @Override
      protected @Nullable Result computeNext() {
        Result row = nextRow();
        return row == null ? endOfData() : row;
      }
    };
  }

  @Override
  public void close() {
    closed = true;
    results.close();
    onClose.accept(this);
  }

  // A closed HBase scanner just ends, which would look like a table with fewer rows.
  private @Nullable Result nextRow() {
    tx.checkOpen();
    checkState(!closed, "The scan is closed.");
    try {
      return results.next();
    } catch (IOException e) {
      throw tx.cluster().translate(table, e);
    }
  }
}
