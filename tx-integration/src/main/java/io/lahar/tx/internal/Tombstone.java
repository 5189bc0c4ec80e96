package io.lahar.tx.internal;

import java.util.Arrays;
import java.util.HexFormat;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CellUtil;

/**
 * The value that marks a column as deleted by a transaction.
 *
 * <p>An HBase Delete cannot be rolled back, so a transaction writes this instead. Tephra uses the
 * empty value; these sixteen random bytes leave the empty value to the user.
 */
public final class Tombstone {
  private static final byte[] VALUE = HexFormat.of().parseHex("e3a94c1f7b02d658906ef1c4a73d85b2");

  private Tombstone() {}

  public static byte[] value() {
    return VALUE.clone();
  }

  public static boolean is(byte[] value) {
    return Arrays.equals(value, VALUE);
  }

  public static boolean is(Cell cell) {
    return cell.getValueLength() == VALUE.length && CellUtil.matchingValue(cell, VALUE);
  }
}
