package io.lahar.it.support;

import io.lahar.storage.read.PackQuery;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Query;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.filter.Filter;
import org.apache.hadoop.hbase.filter.FilterBase;
import org.apache.hadoop.hbase.filter.FilterList;

/** Counts the cells that reads of each table look at. It runs after Lahar's coprocessors. */
public final class ReadCounter implements RegionCoprocessor, RegionObserver {
  private static final Map<TableName, LongAdder> CELLS = new ConcurrentHashMap<>();

  /** Starts counting for the table, which lasts until {@link #stopWatching}. */
  public static LongAdder watch(TableName table) {
    return CELLS.computeIfAbsent(table, _ -> new LongAdder());
  }

  public static void stopWatching() {
    CELLS.clear();
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return Optional.of(this);
  }

  @Override
  public void preGetOp(
      ObserverContext<RegionCoprocessorEnvironment> context, Get get, List<Cell> result) {
    count(context, get);
  }

  @Override
  public void preScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan) {
    if (scan.getAttribute(PackQuery.ATTRIBUTE) != null) {
      count(context, scan);
    }
  }

  private static void count(ObserverContext<RegionCoprocessorEnvironment> context, Query read) {
    LongAdder cells = CELLS.get(context.getEnvironment().getRegionInfo().getTable());
    if (cells != null && read.getFilter() != null) {
      Filter counter =
          new FilterBase() {
            @Override
            public ReturnCode filterCell(Cell cell) {
              cells.increment();
              return ReturnCode.INCLUDE;
            }
          };
      read.setFilter(new FilterList(counter, read.getFilter()));
    }
  }
}
