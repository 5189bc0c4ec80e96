package io.lahar.storage.waiting;

import io.lahar.storage.keyspace.Point;
import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a timer's row holds: either the key of a line to wake, or events that are in no line. */
public record TimerRecord(@Nullable Point line, List<Pending> events) {
  private static final int VERSION = 1;

  public byte[] encode() {
    return Encoder.ofVersion(VERSION)
        .optional(line, Point::writeTo)
        .list(events, Pending::writeTo)
        .finish();
  }

  public static TimerRecord decode(byte[] bytes) {
    Decoder in = Decoder.ofVersion("timer", VERSION, bytes);
    return new TimerRecord(in.optional(Point::readFrom), in.list(Pending::readFrom));
  }
}
