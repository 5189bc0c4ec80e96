package io.lahar.coprocessor;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.regionserver.InternalScanner;
import org.apache.hadoop.hbase.regionserver.ScannerContext;
import org.jspecify.annotations.Nullable;

/** Changes what a flush or a compaction writes. */
final class RewritingScanner implements InternalScanner {
  /** Sees every cell once, in order. */
  interface Rule {
    /** Returns what to write in the cell's place, or null to leave it out. */
    @Nullable Cell apply(Cell cell);
  }

  private final InternalScanner source;
  private final Rule rule;
  private final List<Cell> read = new ArrayList<>();

  RewritingScanner(InternalScanner source, Rule rule) {
    this.source = source;
    this.rule = rule;
  }

  @Override
  public boolean next(List<Cell> result, ScannerContext context) throws IOException {
    boolean more = source.next(read, context);
    for (Cell cell : read) {
      Cell written = rule.apply(cell);
      if (written != null) {
        result.add(written);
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
