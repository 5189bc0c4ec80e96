package io.lahar.storage.read;

import io.lahar.storage.pack.BucketMark;
import io.lahar.storage.pack.StoredPartition;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;

/**
 * Asks for the {@link BucketMark}s of the transactions from one id to another. It travels as an
 * attribute of a scan.
 */
public record MarkQuery(long firstWriter, long lastWriter) {
  public static final String ATTRIBUTE = "lahar.marks";

  private static final int VERSION = 1;

  public boolean wants(byte[] row) {
    long writer = StoredPartition.writerOf(row);
    return writer >= firstWriter && writer <= lastWriter;
  }

  /** Where to go on from a row that is not wanted. */
  public byte[] nextAfter(byte[] row) {
    return StoredPartition.firstRowOf(
        StoredPartition.writerOf(row) < firstWriter ? firstWriter : Long.MAX_VALUE, row);
  }

  public byte[] encode() {
    return Encoder.ofVersion(VERSION).number(firstWriter).number(lastWriter).finish();
  }

  public static MarkQuery decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("query for buckets", VERSION, bytes);
    return new MarkQuery(in.number(), in.number());
  }
}
