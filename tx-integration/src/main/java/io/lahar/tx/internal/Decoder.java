package io.lahar.tx.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import io.lahar.tx.FormatException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads what {@link Encoder} wrote. Every length is checked against the bytes that are left before
 * anything is allocated, and damage gives a {@link FormatException} that names the format.
 */
public final class Decoder {
  private final String format;
  private final ByteBuffer in;

  public Decoder(String format, ByteBuffer in) {
    this.format = format;
    this.in = in.slice();
  }

  public static Decoder ofVersion(String format, int version, byte[] bytes) {
    return ofVersion(format, version, ByteBuffer.wrap(bytes));
  }

  /** Starts to read a format, and refuses any version of it but the given one. */
  public static Decoder ofVersion(String format, int version, ByteBuffer bytes) {
    Decoder decoder = new Decoder(format, bytes);
    long found = decoder.number();
    if (found != version) {
      throw new FormatException(
          "The "
              + format
              + " has format version "
              + found
              + ", but this Lahar knows version "
              + version
              + ".");
    }
    return decoder;
  }

  public long number() {
    long value = 0;
    for (int shift = 0; shift < Long.SIZE && in.hasRemaining(); shift += 7) {
      byte next = in.get();
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
    throw damaged("a number does not end");
  }

  /** Reads a number that must lie from zero to {@code max}. */
  public int numberUpTo(int max) {
    long value = number();
    if (value < 0 || value > max) {
      throw damaged(Long.toUnsignedString(value) + " stands where at most " + max + " fits");
    }
    return (int) value;
  }

  /** Reads how many items follow, where each takes at least a byte. */
  public int count() {
    int count = numberUpTo(Integer.MAX_VALUE);
    require(count);
    return count;
  }

  public boolean flag() {
    return numberUpTo(1) == 1;
  }

  /** Reads an ordinal, and returns the constant that has it. */
  public <E extends Enum<E>> E oneOf(E[] constants) {
    return constants[numberUpTo(constants.length - 1)];
  }

  public byte[] bytes() {
    byte[] value = new byte[count()];
    in.get(value);
    return value;
  }

  public String text() {
    return new String(bytes(), UTF_8);
  }

  public <T> ImmutableList<T> list(Function<Decoder, T> reader) {
    ImmutableList.Builder<T> items = ImmutableList.builder();
    for (int left = count(); left > 0; left--) {
      items.add(reader.apply(this));
    }
    return items.build();
  }

  /** Reads a list of pairs, each a text and its value. */
  public <V> ImmutableMap<String, V> map(Function<Decoder, V> valueReader) {
    return ImmutableMap.<String, V>builder()
        .putAll(list(entry -> Map.entry(entry.text(), valueReader.apply(entry))))
        .buildKeepingLast();
  }

  public <T> @Nullable T optional(Function<Decoder, T> reader) {
    return flag() ? reader.apply(this) : null;
  }

  public void skip(int length) {
    require(length);
    in.position(in.position() + length);
  }

  public boolean hasMore() {
    return in.hasRemaining();
  }

  /** Reads what {@link #bytes} does, without a copy. */
  public ByteBuffer view() {
    int length = count();
    ByteBuffer view = in.slice(in.position(), length);
    skip(length);
    return view;
  }

  public FormatException damaged(String reason) {
    return new FormatException(
        "The " + format + " is damaged at byte " + in.position() + ": " + reason + ".");
  }

  private void require(int length) {
    if (length > in.remaining()) {
      throw damaged(length + " bytes should follow, but " + in.remaining() + " do");
    }
  }
}
