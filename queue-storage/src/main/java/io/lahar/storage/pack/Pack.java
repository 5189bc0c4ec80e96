package io.lahar.storage.pack;

import io.lahar.tx.internal.Decoder;
import io.lahar.tx.internal.Encoder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The value of one row: events that one transaction wrote to one partition, in order.
 *
 * <pre>
 * pack  = version, codec, count of events, sum of their sizes, event...
 * event = counter, copy, relay, length, metadata, length, payload
 * </pre>
 */
public final class Pack {
  private static final int VERSION = 1;
  private static final int UNCOMPRESSED = 0;

  private final long writer;
  private final Decoder in;
  private final int count;
  private final int eventBytes;

  /** Reads only the header. The events can then be read once. */
  public Pack(long writer, ByteBuffer value) {
    this.writer = writer;
    in = Decoder.ofVersion("pack", VERSION, value);
    long codec = in.number();
    if (codec != UNCOMPRESSED) {
      throw in.damaged("no compression has the id " + codec);
    }
    count = in.count();
    eventBytes = in.count();
  }

  public static byte[] encode(List<StoredEvent> events) {
    int eventBytes = 0;
    int encodedBytes = 0;
    for (StoredEvent event : events) {
      eventBytes += event.sizeBytes();
      encodedBytes += event.encodedBytes();
    }
    int headerBytes = 2 + Encoder.sizeOf(events.size()) + Encoder.sizeOf(eventBytes);
    Encoder out = new Encoder(headerBytes + encodedBytes);
    out.number(VERSION).number(UNCOMPRESSED).number(events.size()).number(eventBytes);
    events.forEach(event -> event.writeTo(out));
    return out.finish();
  }

  public int count() {
    return count;
  }

  public int eventBytes() {
    return eventBytes;
  }

  /** The events, as views of the pack's own bytes. */
  public List<StoredEvent> events() {
    List<StoredEvent> events = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      events.add(StoredEvent.readFrom(writer, in));
    }
    if (in.hasMore()) {
      throw in.damaged("bytes follow the last event");
    }
    return events;
  }
}
