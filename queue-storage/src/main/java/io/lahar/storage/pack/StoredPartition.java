package io.lahar.storage.pack;

import io.lahar.storage.keyspace.StableHash;
import java.nio.ByteBuffer;
import org.apache.hadoop.hbase.util.Bytes;

/**
 * One partition of one layout, which is one prefix of the events table.
 *
 * <pre>
 * row = salt (1 byte), layout id (8), partition (2), writer (8), counter of the last event (8)
 * </pre>
 *
 * <p>A pack is keyed by its last event, so a scan that resumes after an event finds the rest of
 * that event's pack.
 */
public record StoredPartition(long layoutId, int partition) {
  public static final int ROW_BYTES = 27;

  private static final int LAYOUT_OFFSET = 1;
  private static final int WRITER_OFFSET = 11;
  private static final int COUNTER_OFFSET = 19;

  public byte[] rowOf(EventId last) {
    return ByteBuffer.allocate(ROW_BYTES)
        .put(salt())
        .putLong(layoutId)
        .putShort((short) partition)
        .putLong(last.writer())
        .putLong(last.counter())
        .array();
  }

  public static long layoutIdOf(byte[] row) {
    return Bytes.toLong(row, LAYOUT_OFFSET);
  }

  public static long writerOf(byte[] row) {
    return Bytes.toLong(row, WRITER_OFFSET);
  }

  /** The first row that a writer can have in the same partition as the given row. */
  public static byte[] firstRowOf(long writer, byte[] rowInPartition) {
    return ByteBuffer.wrap(rowInPartition.clone())
        .putLong(WRITER_OFFSET, writer)
        .putLong(COUNTER_OFFSET, 0)
        .array();
  }

  // With their bits reversed, consecutive numbers land far apart, however the table is split.
  private byte salt() {
    return (byte) (Integer.reverse((int) StableHash.of(layoutId) + partition) >>> 24);
  }
}
