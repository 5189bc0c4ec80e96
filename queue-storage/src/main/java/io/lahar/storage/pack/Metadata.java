package io.lahar.storage.pack;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.Map;
import org.apache.hadoop.hbase.HConstants;
import org.jspecify.annotations.Nullable;

/**
 * All of an event but its payload. With nothing set it is stored as no bytes at all.
 *
 * @param dueMillis the time before which it is not delivered, or zero
 */
public record Metadata(
    long dueMillis,
    Map<String, byte[]> keys,
    Map<String, String> headers,
    @Nullable String type,
    @Nullable Instant eventTime) {
  public static final Metadata NONE = new Metadata(0, Map.of(), Map.of(), null, null);

  private static final String FORMAT = "metadata of an event";

  /** The due time and the keys come first, so that a take reads no further. */
  public byte[] encode() {
    if (dueMillis == 0
        && keys.isEmpty()
        && headers.isEmpty()
        && type == null
        && eventTime == null) {
      return HConstants.EMPTY_BYTE_ARRAY;
    }
    return new Encoder(32)
        .number(dueMillis)
        .list(keys.entrySet(), (key, out) -> out.text(key.getKey()).bytes(key.getValue()))
        .list(
            headers.entrySet(), (header, out) -> out.text(header.getKey()).text(header.getValue()))
        .optional(type, (text, out) -> out.text(text))
        .optional(
            eventTime, (time, out) -> out.number(time.getEpochSecond()).number(time.getNano()))
        .finish();
  }

  public static Metadata decode(ByteBuffer bytes) {
    if (!bytes.hasRemaining()) {
      return NONE;
    }
    Decoder in = new Decoder(FORMAT, bytes);
    return new Metadata(
        readDue(in),
        in.map(Decoder::bytes),
        in.map(Decoder::text),
        in.optional(Decoder::text),
        in.optional(Metadata::readTime));
  }

  static long findDueMillis(ByteBuffer bytes) {
    return bytes.hasRemaining() && bytes.get(bytes.position()) != 0
        ? readDue(new Decoder(FORMAT, bytes))
        : 0;
  }

  /** Finds one key without decoding the rest. */
  static byte @Nullable [] findKey(ByteBuffer bytes, String name) {
    Decoder in = new Decoder(FORMAT, bytes);
    if (!in.hasMore()) {
      return null;
    }
    var unused = readDue(in);
    for (int left = in.count(); left > 0; left--) {
      if (in.text().equals(name)) {
        return in.bytes();
      }
      in.skip(in.count());
    }
    return null;
  }

  private static long readDue(Decoder in) {
    long millis = in.number();
    if (millis < 0 || millis > Long.MAX_VALUE / 2) {
      throw in.damaged("the delivery time is out of range");
    }
    return millis;
  }

  private static Instant readTime(Decoder in) {
    long seconds = in.number();
    if (seconds < Instant.MIN.getEpochSecond() || seconds > Instant.MAX.getEpochSecond()) {
      throw in.damaged("the event time is out of range");
    }
    return Instant.ofEpochSecond(seconds, in.numberUpTo(999_999_999));
  }
}
