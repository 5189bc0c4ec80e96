package io.lahar.storage.read;

import io.lahar.storage.pack.EventId;
import io.lahar.storage.pack.StoredPartition;
import java.nio.ByteBuffer;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;
import org.apache.hadoop.hbase.HConstants;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/**
 * What a query gets of one pack, itself in the form of a pack.
 *
 * @param withheld the event at which the quota ran out, which ends the scan. A scan that withholds
 *     nothing has returned all there is.
 */
public record PackPart(long writer, ByteBuffer pack, @Nullable EventId withheld) {
  /**
   * In a scan's result, the cell's qualifier holds the counter and the copy of the withheld event,
   * if any.
   */
  public byte[] qualifier() {
    return withheld == null
        ? HConstants.EMPTY_BYTE_ARRAY
        : Bytes.add(Bytes.toBytes(withheld.counter()), Bytes.toBytes(withheld.copy()));
  }

  public static PackPart of(Cell cell) {
    long writer = StoredPartition.writerOf(CellUtil.cloneRow(cell));
    byte[] qualifier = CellUtil.cloneQualifier(cell);
    return new PackPart(
        writer,
        ByteBuffer.wrap(cell.getValueArray(), cell.getValueOffset(), cell.getValueLength()),
        qualifier.length == 0
            ? null
            : new EventId(writer, Bytes.toLong(qualifier), Bytes.toInt(qualifier, Long.BYTES)));
  }
}
