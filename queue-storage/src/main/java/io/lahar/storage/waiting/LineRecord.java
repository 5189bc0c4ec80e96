package io.lahar.storage.waiting;

import io.lahar.storage.pack.EventId;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a line's row holds. The line's older events are in numbered chunks, each a row with the same
 * format.
 *
 * @param blocker the dead letter that the line waits for
 */
public record LineRecord(
    long firstChunk, long nextChunk, @Nullable EventId blocker, List<Pending> events) {
  static final LineRecord EMPTY = new LineRecord(0, 0, null, List.of());

  private static final int VERSION = 1;

  public byte[] encode() {
    return Encoder.ofVersion(VERSION)
        .number(firstChunk)
        .number(nextChunk)
        .optional(blocker, EventId::writeTo)
        .list(events, Pending::writeTo)
        .finish();
  }

  public static LineRecord decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("line of waiting events", VERSION, bytes);
    return new LineRecord(
        in.number(), in.number(), in.optional(EventId::readFrom), in.list(Pending::readFrom));
  }
}
