package io.lahar.coprocessor;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.jspecify.annotations.Nullable;

/** Handles cells inside a RegionServer, which reuses their memory. */
final class Cells {
  private Cells() {}

  static Cell copyKey(Cell cell) {
    return new KeyValue(
        CellUtil.cloneRow(cell),
        CellUtil.cloneFamily(cell),
        CellUtil.cloneQualifier(cell),
        cell.getTimestamp(),
        KeyValue.Type.Put);
  }

  static boolean isInColumnOf(@Nullable Cell other, Cell cell) {
    return other != null && CellUtil.matchingRowColumn(cell, other);
  }

  /** Reads a region past its coprocessors. A cell is valid only until the visitor returns. */
  static void forEach(Region region, Scan scan, Consumer<Cell> visitor) throws IOException {
    try (RegionScanner scanner = region.getScanner(scan)) {
      List<Cell> cells = new ArrayList<>();
      boolean more = true;
      while (more) {
        more = scanner.next(cells);
        cells.forEach(visitor);
        cells.clear();
      }
    }
  }
}
