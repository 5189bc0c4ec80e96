package io.lahar.storage.pack;

import io.lahar.storage.keyspace.StableHash;
import java.nio.ByteBuffer;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * One stripe of one partition of one layout, which is one prefix of the events table. Most
 * partitions have one stripe.
 *
 * <pre>
 * row = salt (1 byte), layout id (8), partition (2), writer (8), counter of the last event (8)
 * </pre>
 *
 * <p>A pack is keyed by its last event, so a scan that resumes after an event finds the rest of
 * that event's pack.
 *
 * @param slot what the salt is made from
 */
public record StoredPartition(long layoutId, int partition, int slot) {
  public static final int ROW_BYTES = 27;

  static final int PARTITION_OFFSET = 9;
  static final int PREFIX_BYTES = 11;

  private static final int LAYOUT_OFFSET = 1;
  private static final int ID_BYTES = 2 * Long.BYTES;

  public byte[] rowOf(EventId last) {
    return ByteBuffer.allocate(ROW_BYTES)
        .put(salt())
        .putLong(layoutId)
        .putShort((short) partition)
        .putLong(last.writer())
        .putLong(last.counter())
        .array();
  }

  /** For the row of a pack or of a {@link BucketMark}, as are the methods below. */
  public static long layoutIdOf(byte[] row) {
    return Bytes.toLong(row, LAYOUT_OFFSET);
  }

  public static long writerOf(byte[] row) {
    return Bytes.toLong(row, row.length - ID_BYTES);
  }

  /** The first row that a writer can have under the same prefix as the given row. */
  public static byte[] firstRowOf(long writer, byte[] row) {
    return ByteBuffer.wrap(row.clone())
        .position(row.length - ID_BYTES)
        .putLong(writer)
        .putLong(0)
        .array();
  }

  // With their bits reversed, consecutive numbers land far apart, however the table is split.
  private byte salt() {
    return (byte) (Integer.reverse((int) StableHash.of(layoutId) + slot) >>> 24);
  }
}
