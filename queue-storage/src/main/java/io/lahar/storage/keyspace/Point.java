package io.lahar.storage.keyspace;

import com.google.common.primitives.Longs;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.Arrays;
import java.util.HexFormat;
import org.apache.hadoop.hbase.util.Bytes;
import org.jspecify.annotations.Nullable;

/** A place in a group's key space: a string of bytes, ordered as HBase orders rows. */
public final class Point implements Comparable<Point> {
  /** The first point, where events go that do not fit the group's routing. */
  public static final Point FIRST = new Point(new byte[0]);

  private final byte[] bytes;

  private Point(byte[] bytes) {
    this.bytes = bytes;
  }

  public static Point of(byte[] bytes) {
    return new Point(bytes.clone());
  }

  static Point ofHash(long hash) {
    return new Point(Longs.toByteArray(hash));
  }

  public Point followedBy(byte[] more) {
    return new Point(Bytes.add(bytes, more));
  }

  /** Adds a number, so that the points are in the order of the numbers. */
  Point followedBy(long number) {
    return followedBy(Longs.toByteArray(number ^ Long.MIN_VALUE));
  }

  /** Reads what {@link #followedBy(long)} added. */
  long numberAt(int offset) {
    return Bytes.toLong(bytes, offset) ^ Long.MIN_VALUE;
  }

  byte[] bytesFrom(int offset) {
    return Arrays.copyOfRange(bytes, offset, bytes.length);
  }

  int length() {
    return bytes.length;
  }

  Point leadingHash() {
    return bytes.length <= Long.BYTES ? this : new Point(Arrays.copyOf(bytes, Long.BYTES));
  }

  /** The first four bytes as an unsigned number, with zeros for any that are missing. */
  long leadingBits() {
    long bits = 0;
    for (int i = 0; i < Integer.BYTES; i++) {
      bits = bits << Byte.SIZE | (i < bytes.length ? Byte.toUnsignedInt(bytes[i]) : 0);
    }
    return bits;
  }

  public byte[] toBytes() {
    return bytes.clone();
  }

  public void writeTo(Encoder out) {
    out.bytes(bytes);
  }

  public static Point readFrom(Decoder in) {
    return new Point(in.bytes());
  }

  @Override
  public int compareTo(Point other) {
    return Arrays.compareUnsigned(bytes, other.bytes);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Point that && Arrays.equals(bytes, that.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }

  @Override
  public String toString() {
    return "0x" + HexFormat.of().formatHex(bytes);
  }
}
