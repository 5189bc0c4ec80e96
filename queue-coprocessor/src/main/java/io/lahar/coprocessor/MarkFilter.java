package io.lahar.coprocessor;

import io.lahar.storage.read.MarkQuery;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.filter.FilterBase;

/**
 * Applies a {@link MarkQuery} to a scan, which then seeks past the other writers in each bucket.
 */
final class MarkFilter extends FilterBase {
  private final MarkQuery query;

  MarkFilter(MarkQuery query) {
    this.query = query;
  }

  @Override
  public ReturnCode filterCell(Cell cell) {
    return query.wants(CellUtil.cloneRow(cell))
        ? ReturnCode.INCLUDE
        : ReturnCode.SEEK_NEXT_USING_HINT;
  }

  @Override
  public Cell getNextCellHint(Cell cell) {
    return KeyValueUtil.createFirstOnRow(query.nextAfter(CellUtil.cloneRow(cell)));
  }
}
