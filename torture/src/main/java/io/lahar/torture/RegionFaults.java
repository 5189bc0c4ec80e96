package io.lahar.torture;

import com.google.common.collect.ImmutableList;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.client.Table;
import org.apache.hadoop.hbase.filter.KeyOnlyFilter;

/** What an operator, a balancer or HBase itself does to regions. */
final class RegionFaults {
  private static final long WAIT_SECONDS = 60;

  private final Rig rig;
  private final Random random;

  RegionFaults(Rig rig, Random random) {
    this.rig = rig;
    this.random = random;
  }

  /** Cuts at a stored row. That of a pack lies within a partition, among its packs. */
  void split() throws Exception {
    TableName name = anyOf(splittable());
    byte[] from = {(byte) random.nextInt(256)};
    try (Table table = rig.connection.getTable(name)) {
      for (byte[] start : List.of(from, HConstants.EMPTY_START_ROW)) {
        Scan scan =
            new Scan()
                .withStartRow(start)
                .setRaw(true)
                .setLimit(2 + random.nextInt(20))
                .setFilter(new KeyOnlyFilter());
        List<Result> rows = ImmutableList.copyOf(table.getScanner(scan));
        if (!rows.isEmpty()) {
          byte[] row = rows.get(rows.size() - 1).getRow();
          RegionInfo parent =
              rig.connection.getRegionLocator(name).getRegionLocation(row, true).getRegion();
          await(rig.hbase.splitRegionAsync(parent.getRegionName(), row));
          return;
        }
      }
    }
    throw new IOException(name + " is empty.");
  }

  void merge() throws Exception {
    List<RegionInfo> regions = new ArrayList<>();
    for (TableName table : splittable()) {
      List<RegionInfo> ofTable = rig.hbase.getRegions(table);
      if (ofTable.size() > 1 && (regions.isEmpty() || random.nextBoolean())) {
        regions = ofTable;
      }
    }
    int first = random.nextInt(regions.size() - 1);
    byte[][] pair = {regions.get(first).getRegionName(), regions.get(first + 1).getRegionName()};
    await(rig.hbase.mergeRegionsAsync(pair, false));
  }

  void move() throws IOException {
    rig.hbase.move(anyOf(rig.hbase.getRegions(anyOf(rig.tables()))).getEncodedNameAsBytes());
  }

  void flush() throws IOException {
    for (TableName table : rig.tables()) {
      for (RegionInfo region : rig.hbase.getRegions(table)) {
        rig.hbase.flushRegion(region.getRegionName());
      }
    }
  }

  void compact() throws IOException {
    for (TableName table : rig.tables()) {
      rig.hbase.majorCompact(table);
    }
  }

  private List<TableName> splittable() {
    return rig.tables().stream().filter(table -> !table.equals(Rig.HOST_TABLE)).toList();
  }

  private <T> T anyOf(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }

  private static void await(Future<Void> change) throws Exception {
    change.get(WAIT_SECONDS, TimeUnit.SECONDS);
  }
}
