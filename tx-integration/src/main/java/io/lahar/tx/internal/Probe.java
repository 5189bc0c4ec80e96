package io.lahar.tx.internal;

import java.util.Optional;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.KeyValue;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.filter.ColumnCountGetFilter;

/**
 * What a region's coprocessor says of itself, in answer to a Get that asks.
 *
 * @param jar where the region's descriptor says that it was loaded from; empty for the class path
 */
public record Probe(String namespace, String jar, long clockMillis) {
  public static final String ATTRIBUTE = "lahar.probe";
  private static final int VERSION = 1;

  /** Asks the region that starts at this key. */
  public static Get of(byte[] startKey) {
    byte[] row = startKey.length == 0 ? new byte[1] : startKey;
    return new Get(row)
        .setAttribute(ATTRIBUTE, new byte[] {VERSION})
        .setFilter(new ColumnCountGetFilter(0));
  }

  public Cell toCell(byte[] row) {
    return new KeyValue(
        row,
        Guard.FAMILY,
        Guard.FAMILY,
        0L,
        Encoder.ofVersion(VERSION).text(namespace).text(jar).number(clockMillis).finish());
  }

  /** Returns nothing if the region has no coprocessor. */
  public static Optional<Probe> from(Result answer) {
    return Optional.ofNullable(answer.getValue(Guard.FAMILY, Guard.FAMILY))
        .map(value -> Decoder.ofVersion("coprocessor", VERSION, value))
        .map(in -> new Probe(in.text(), in.text(), in.number()));
  }
}
