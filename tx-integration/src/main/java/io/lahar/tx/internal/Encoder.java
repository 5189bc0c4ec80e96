package io.lahar.tx.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes the primitives of Lahar's formats. {@link Decoder} reads them back. */
public final class Encoder {
  private byte[] bytes;
  private int size;

  public Encoder(int expectedBytes) {
    bytes = new byte[expectedBytes];
  }

  /** Starts a format, each of which opens with its version. */
  public static Encoder ofVersion(int version) {
    return new Encoder(64).number(version);
  }

  /** How many bytes {@link #number} writes for the value. */
  public static int sizeOf(long value) {
    return (Long.SIZE - Long.numberOfLeadingZeros(value | 1) + 6) / 7;
  }

  /** Writes seven bits a byte, low bits first, so small values stay small. */
  @CanIgnoreReturnValue
  public Encoder number(long value) {
    reserve(sizeOf(value));
    long rest = value;
    while ((rest & ~0x7FL) != 0) {
      bytes[size++] = (byte) (rest | 0x80);
      rest >>>= 7;
    }
    bytes[size++] = (byte) rest;
    return this;
  }

  @CanIgnoreReturnValue
  public Encoder flag(boolean value) {
    return number(value ? 1 : 0);
  }

  @CanIgnoreReturnValue
  public Encoder bytes(byte[] value) {
    return number(value.length).raw(value);
  }

  @CanIgnoreReturnValue
  public Encoder text(String value) {
    return bytes(value.getBytes(UTF_8));
  }

  /** Writes the bytes with no length before them. */
  @CanIgnoreReturnValue
  public Encoder raw(byte[] value) {
    return raw(ByteBuffer.wrap(value));
  }

  @CanIgnoreReturnValue
  public Encoder raw(ByteBuffer value) {
    int length = value.remaining();
    reserve(length);
    value.get(value.position(), bytes, size, length);
    size += length;
    return this;
  }

  @CanIgnoreReturnValue
  public <T> Encoder list(Collection<T> items, BiConsumer<T, Encoder> writer) {
    number(items.size());
    items.forEach(item -> writer.accept(item, this));
    return this;
  }

  @CanIgnoreReturnValue
  public <T> Encoder optional(@Nullable T item, BiConsumer<T, Encoder> writer) {
    flag(item != null);
    if (item != null) {
      writer.accept(item, this);
    }
    return this;
  }

  /** Returns what was written, without a copy if the expected size was right. Call it last. */
  public byte[] finish() {
    return size == bytes.length ? bytes : Arrays.copyOf(bytes, size);
  }

  private void reserve(int more) {
    if (more > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
    }
  }
}
