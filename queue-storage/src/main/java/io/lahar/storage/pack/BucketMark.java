package io.lahar.storage.pack;

import java.nio.ByteBuffer;

/**
 * Says that a transaction wrote events of one time bucket to a partition. So a read of a time range
 * can pass over the other transactions.
 *
 * <pre>
 * row = salt (1), layout id (8), partition with its top bit set (2), bucket (8), writer (8), counter (8)
 * </pre>
 */
public record BucketMark(StoredPartition partition, long bucket) {
  public static final int ROW_BYTES = StoredPartition.ROW_BYTES + Long.BYTES;

  private static final int TOP_BIT = 0x8000;

  public byte[] rowOf(EventId id) {
    return ByteBuffer.allocate(ROW_BYTES)
        .put(partition.rowOf(id), 0, StoredPartition.PARTITION_OFFSET)
        .putShort((short) (partition.partition() | TOP_BIT))
        .putLong(bucket ^ Long.MIN_VALUE)
        .putLong(id.writer())
        .putLong(id.counter())
        .array();
  }
}
