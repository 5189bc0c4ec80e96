package io.lahar.storage.read;

import io.lahar.storage.cursor.Cursor;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.IdSet;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the committed events of a cursor's window that come after its position. It travels as an
 * attribute of a scan.
 *
 * @param invalid the invalid transactions in the window, as of now
 * @param keys absent if the reader wants every event of the stored partition
 * @param idsOnly leaves out payloads and metadata, for counting
 */
public record PackQuery(
    Cursor cursor, IdSet invalid, @Nullable KeyFilter keys, Quota quota, boolean idsOnly) {
  public static final String ATTRIBUTE = "lahar.query";

  private static final int VERSION = 1;

  public byte[] encode() {
    Encoder out = Encoder.ofVersion(VERSION);
    cursor.writeTo(out);
    invalid.writeTo(out);
    quota.writeTo(out.optional(keys, KeyFilter::writeTo));
    return out.flag(idsOnly).finish();
  }

  public static PackQuery decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("query for events", VERSION, bytes);
    return new PackQuery(
        Cursor.readFrom(in),
        IdSet.readFrom(in),
        in.optional(KeyFilter::readFrom),
        Quota.readFrom(in),
        in.flag());
  }
}
