package io.lahar.coprocessor;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.regionserver.Region;
import org.apache.hadoop.hbase.regionserver.RegionScanner;

/** Reads a region from inside, past its coprocessors. */
final class Regions {
  private Regions() {}

  /** A cell is valid only until the visitor returns. */
  static void forEachCell(Region region, Scan scan, Consumer<Cell> visitor) throws IOException {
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
