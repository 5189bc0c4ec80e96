package io.lahar.tx.internal.client;

import org.apache.hadoop.hbase.HConstants;

/** A cell to write. Its timestamp will be the id of its transaction. */
@SuppressWarnings("ArrayRecordComponent") // Carried, never compared; a copy would cost too much.
public record CellWrite(byte[] row, byte[] family, byte[] qualifier, byte[] value) {
  private static final int OVERHEAD_BYTES = 96;

  /** Roughly the heap that the cell takes. */
  long sizeBytes() {
    return OVERHEAD_BYTES + (long) row.length + family.length + qualifier.length + value.length;
  }

  CellWrite withoutValue() {
    return new CellWrite(row, family, qualifier, HConstants.EMPTY_BYTE_ARRAY);
  }
}
