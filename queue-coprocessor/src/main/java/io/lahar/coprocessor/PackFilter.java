package io.lahar.coprocessor;

import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.storage.read.PackPart;
import io.lahar.storage.read.PackQuery;
import io.lahar.storage.read.PackSelector;
import io.lahar.tx.FormatException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.hadoop.hbase.ByteBufferExtendedCell;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.DoNotRetryIOException;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.KeyValueUtil;
import org.apache.hadoop.hbase.filter.FilterBase;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** Applies a {@link PackQuery} to a scan, so that only events to deliver go on the wire. */
final class PackFilter extends FilterBase {
  private final PackSelector selector;
  private boolean pastWindow;
  private @Nullable Cell trimmed;

  PackFilter(PackQuery query) {
    selector = new PackSelector(query);
  }

  @Override
  @SuppressWarnings(
      "ReferenceEquality") // The selector hands back the same buffer for a whole pack.
  public ReturnCode filterCell(Cell cell) throws IOException {
    byte[] row = CellUtil.cloneRow(cell);
    long writer = StoredPartition.writerOf(row);
    if (!selector.wants(writer)) {
      pastWindow = selector.nextAfter(writer) == Cursor.NO_WRITER;
      return pastWindow ? ReturnCode.NEXT_ROW : ReturnCode.SEEK_NEXT_USING_HINT;
    }
    ByteBuffer value = valueOf(cell);
    PackPart part;
    try {
      part = selector.select(writer, value);
    } catch (FormatException e) {
      throw new DoNotRetryIOException(
          "Row " + Bytes.toStringBinary(row) + ": " + e.getMessage(), e);
    }
    if (part == null) {
      return ReturnCode.SKIP;
    }
    trimmed = part.pack() == value ? null : toCell(row, cell, part);
    return ReturnCode.INCLUDE;
  }

  @Override
  public Cell transformCell(Cell cell) {
    return trimmed == null ? cell : trimmed;
  }

  @Override
  public Cell getNextCellHint(Cell cell) {
    byte[] row = CellUtil.cloneRow(cell);
    long next = selector.nextAfter(StoredPartition.writerOf(row));
    return KeyValueUtil.createFirstOnRow(StoredPartition.firstRowOf(next, row));
  }

  @Override
  public boolean filterAllRemaining() {
    return pastWindow || selector.isDone();
  }

  private static Cell toCell(byte[] row, Cell stored, PackPart part) {
    return new KeyValue(
        row, CellUtil.cloneFamily(stored), part.qualifier(), part.writer(), part.pack().array());
  }

  // Asking a memstore's cell for its array would copy the whole pack.
  private static ByteBuffer valueOf(Cell cell) {
    return cell instanceof ByteBufferExtendedCell shared
        ? shared
            .getValueByteBuffer()
            .duplicate()
            .clear()
            .slice(shared.getValuePosition(), cell.getValueLength())
        : ByteBuffer.wrap(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength());
  }
}
