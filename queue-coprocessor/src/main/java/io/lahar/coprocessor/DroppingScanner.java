package io.lahar.coprocessor;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.ScannerContext;

/** Leaves cells out of a flush or a compaction. The test sees every cell once, in order. */
final class DroppingScanner implements InternalScanner {
  private final InternalScanner source;
  private final Predicate<Cell> drop;
  private final List<Cell> read = new ArrayList<>();

  DroppingScanner(InternalScanner source, Predicate<Cell> drop) {
    this.source = source;
    this.drop = drop;
  }

  @Override
  public boolean next(List<Cell> result, ScannerContext context) throws IOException {
    boolean more = source.next(read, context);
    for (Cell cell : read) {
      if (!drop.test(cell)) {
        result.add(cell);
      }
    }
    read.clear();
    return more;
  }

  @Override
  public void close() throws IOException {
    source.close();
  }
}
