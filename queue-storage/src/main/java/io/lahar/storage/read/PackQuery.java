package io.lahar.storage.read;

import io.lahar.storage.cursor.Cursor;
import io.lahar.storage.pack.EventId;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import io.lahar.tx.internal.IdSet;
import org.jspecify.annotations.Nullable;

/**
 * Asks for the committed events of a cursor's window that come after its position. It travels as an
 * attribute of a scan.
 *
 * @param until no later event is wanted
 * @param invalid the invalid transactions in the window, as of now
 * @param keys absent if the reader wants every event of the stored partition
 */
public record PackQuery(
    Cursor cursor,
    EventId until,
    IdSet invalid,
    Shortlist shortlist,
    @Nullable KeyFilter keys,
    Quota quota,
    Detail detail) {
  public static final String ATTRIBUTE = "lahar.query";

  private static final int VERSION = 1;

  @SuppressWarnings("EnumOrdinal")
  public byte[] encode() {
    Encoder out = Encoder.ofVersion(VERSION);
    cursor.writeTo(out);
    until.writeTo(out);
    invalid.writeTo(out);
    shortlist.writeTo(out);
    quota.writeTo(out.optional(keys, KeyFilter::writeTo));
    return out.number(detail.ordinal()).finish();
  }

  public static PackQuery decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("query for events", VERSION, bytes);
    return new PackQuery(
        Cursor.readFrom(in),
        EventId.readFrom(in),
        IdSet.readFrom(in),
        Shortlist.readFrom(in),
        in.optional(KeyFilter::readFrom),
        Quota.readFrom(in),
        in.oneOf(Detail.values()));
  }
}
