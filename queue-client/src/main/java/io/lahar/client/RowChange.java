package io.lahar.client;

import java.util.List;
import org.apache.hadoop.hbase.TableName;
import org.jspecify.annotations.Nullable;

/**
 * The event of a {@link Trigger}: one Put or Delete.
 *
 * @param columns those that were written or removed; a Delete of a row or a family lists each that
 *     it had
 */
@SuppressWarnings("ArrayRecordComponent") // As HBase's own API has them.
public record RowChange(TableName table, Operation operation, byte[] row, List<Column> columns) {
  /** JSON, in which bytes are written as HBase's shell shows them, such as {@code ab\x00}. */
  public static final Codec<RowChange> CODEC = new RowChangeCodec();

  /** What was done to the row. An increment is a Put. */
  public enum Operation {
    PUT,
    DELETE
  }

  /**
   * One changed column.
   *
   * @param value null in a Delete
   * @param oldValue null if the column had none, or the trigger does not ask for old values
   */
  public record Column(
      byte[] family, byte[] qualifier, byte @Nullable [] value, byte @Nullable [] oldValue) {}
}
